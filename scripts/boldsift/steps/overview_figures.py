"""A paper's figures that span an analysis's contrasts."""

from boldsift.report.figures import FigureSet
from boldsift.report.results import Results
from boldsift.running.job import Running
from boldsift.settings.reporting import Figures


def run(job: Running[Figures]) -> None:
    settings = job.settings
    results = Results.of_analysis(job.layout, settings.reported, settings.paper)
    figures = FigureSet(job.output("folder"), settings.look, settings.numbers)
    figures.make(settings.makers, results)
