"""A paper's tables that span an analysis's contrasts."""

from boldsift.report.results import Results
from boldsift.report.tables import TableSet
from boldsift.running.job import Running
from boldsift.settings.reporting import Tables


def run(job: Running[Tables]) -> None:
    settings = job.settings
    results = Results.of_analysis(job.layout, settings.reported, settings.paper)
    tables = TableSet(job.output("folder"), settings.reported.simulated, settings.numbers)
    tables.make(settings.makers, results)
