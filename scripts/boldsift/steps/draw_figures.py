"""A contrast's figures."""

from boldsift.report.figures import FigureSet
from boldsift.report.results import Results
from boldsift.running.job import Running
from boldsift.settings.reporting import Figures


def run(job: Running[Figures]) -> None:
    settings = job.settings
    assert settings.contrast
    results = Results(job.layout, settings.reported, settings.contrast, settings.paper)
    figures = FigureSet(job.output("folder"), settings.look, settings.numbers)
    figures.make(settings.makers, results)
