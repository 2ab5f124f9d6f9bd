"""A contrast's tables."""

from boldsift.parts.base import load
from boldsift.report import performance_tables
from boldsift.report.results import Results
from boldsift.report.tables import TableSet
from boldsift.running.job import Running
from boldsift.settings.reporting import Tables


def run(job: Running[Tables]) -> None:
    tables, paper = (
        TableSet(job.output("folder"), job.settings.reported.simulated),
        job.settings.paper,
    )
    assert job.settings.contrast
    results = Results(job.layout, job.settings.reported, job.settings.contrast, paper)
    performance_tables.draw(results, tables)
    if paper:
        load(paper.implementation)(results, tables)
    tables.close()
