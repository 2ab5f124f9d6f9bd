"""A cohort's quality figures."""

from boldsift.report import quality
from boldsift.report.figures import FigureSet
from boldsift.running.job import Running
from boldsift.settings.reporting import Quality


def run(job: Running[Quality]) -> None:
    figures = FigureSet(job.output("folder"), job.settings.look)
    quality.draw(job.layout.cohort(job.settings.cohort), job.inputs("runs"), job.settings, figures)
