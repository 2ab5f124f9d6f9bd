"""A contrast's tables, or those of a paper that span an analysis."""

from boldsift.report.results import Results
from boldsift.report.tables import TableSet
from boldsift.running.job import Running
from boldsift.settings.reporting import Tables


def run(job: Running[Tables]) -> None:
    settings = job.settings
    results = Results.for_job(job.layout, settings)
    tables = TableSet(job.output("folder"), settings.reported.simulated, settings.numbers)
    tables.make(settings.makers, results)
