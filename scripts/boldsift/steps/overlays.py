"""Every preprocessed run of a cohort under the template's outlines, beside its motion."""

from boldsift.formats.derivatives import describe_derivatives
from boldsift.report.alignment import draw_overlays, preprocessed_overlay
from boldsift.report.figures import FigureSet
from boldsift.running.job import Running
from boldsift.settings.overlays import Overlays


def run(job: Running[Overlays]) -> None:
    folder, least = job.layout.cohort(job.settings.cohort).preprocessed, job.settings.min_alignment
    figures = FigureSet(job.output("folder"), job.settings.look)
    overlays = [preprocessed_overlay(folder / stem, least) for stem in job.settings.stems]
    draw_overlays(overlays, None, figures)
    figures.close()
    describe_derivatives(job.output("description"))
