"""A cohort's quality figures."""

from pathlib import Path
from typing import TYPE_CHECKING

from boldsift.report import quality
from boldsift.report.figures import FigureSet
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    folder = Path(snakemake.output.folder)
    quality.draw(folder.parent, settings, FigureSet(folder, settings))
