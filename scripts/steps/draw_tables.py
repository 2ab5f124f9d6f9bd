"""A contrast's tables."""

from pathlib import Path
from typing import TYPE_CHECKING

from boldsift.report import performance_tables
from boldsift.report.results import Results
from boldsift.report.tables import TableSet
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    tables = TableSet(Path(snakemake.output.folder), settings["simulated"])
    performance_tables.draw(Results(tables.folder.parent, settings), tables)
    tables.close()
