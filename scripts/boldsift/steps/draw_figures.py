"""A contrast's figures, or those of a paper that span an analysis."""

from boldsift.report.figures import FigureSet
from boldsift.report.results import Results
from boldsift.running.job import Running
from boldsift.settings.reporting import Figures


def run(job: Running[Figures]) -> None:
    settings = job.settings
    results = Results.for_job(job.layout, settings)
    figures = FigureSet(job.output("folder"), settings.look, settings.numbers)
    figures.make(settings.makers, results)
