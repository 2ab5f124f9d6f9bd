"""A paper's tables that span an analysis's contrasts."""

from boldsift.parts.base import load
from boldsift.report.results import Results
from boldsift.report.tables import TableSet
from boldsift.running.job import Running
from boldsift.settings.reporting import Tables


def run(job: Running[Tables]) -> None:
    tables, paper = (
        TableSet(job.output("folder"), job.settings.reported.simulated),
        job.settings.paper,
    )
    assert paper
    load(paper.implementation)(
        Results.of_analysis(job.layout, job.settings.reported, paper), tables
    )
    tables.close()
