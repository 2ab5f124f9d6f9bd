"""A contrast's figures."""

from boldsift.parts.base import load
from boldsift.report import performance_figures
from boldsift.report.figures import FigureSet
from boldsift.report.results import Results
from boldsift.running.job import Running
from boldsift.settings.reporting import Figures


def run(job: Running[Figures]) -> None:
    figures, paper = FigureSet(job.output("folder"), job.settings.look), job.settings.paper
    assert job.settings.contrast
    results = Results(job.layout, job.settings.reported, job.settings.contrast, paper)
    performance_figures.draw(results, figures, job.settings.audited)
    if paper:
        load(paper.implementation)(results, figures)
    figures.close()
