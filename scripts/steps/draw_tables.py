"""The tables of a contrast, or those that span an analysis."""

from pathlib import Path
from typing import TYPE_CHECKING

from boldsift.report import performance_tables
from boldsift.report.results import draw_all
from boldsift.report.tables import TableSet
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    tables = TableSet(Path(snakemake.output.folder), settings["simulated"])
    draw_all(tables, settings, performance_tables.draw)
