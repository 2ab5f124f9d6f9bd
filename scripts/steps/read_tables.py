"""The views of a cohort of tables."""

from typing import TYPE_CHECKING

from boldsift.signals.runs import write_runs
from boldsift.signals.tables import read_tables
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    write_runs(snakemake.output.runs, read_tables(settings))
