"""The figures of a contrast, or those that span an analysis."""

from pathlib import Path
from typing import TYPE_CHECKING

from boldsift.report import performance_figures
from boldsift.report.figures import FigureSet
from boldsift.report.results import draw_all
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    figures = FigureSet(Path(snakemake.output.folder), settings)
    draw_all(figures, settings, performance_figures.draw)
