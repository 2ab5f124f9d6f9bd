"""A contrast's figures."""

from pathlib import Path
from typing import TYPE_CHECKING

from boldsift.report import performance_figures
from boldsift.report.figures import FigureSet
from boldsift.report.results import Results
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    figures = FigureSet(Path(snakemake.output.folder), settings)
    performance_figures.draw(Results(figures.folder.parent, settings), figures)
    figures.close()
