"""A paper's figures that span an analysis's contrasts."""

from boldsift.parts.base import load
from boldsift.report.figures import FigureSet
from boldsift.report.results import Results
from boldsift.running.job import Running
from boldsift.settings.reporting import Figures


def run(job: Running[Figures]) -> None:
    figures, paper = FigureSet(job.output("folder"), job.settings.look), job.settings.paper
    assert paper
    load(paper.implementation)(
        Results.of_analysis(job.layout, job.settings.reported, paper), figures
    )
    figures.close()
