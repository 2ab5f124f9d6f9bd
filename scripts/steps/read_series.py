"""One bucket of people's region series."""

from pathlib import Path
from typing import TYPE_CHECKING

from boldsift.signals.runs import write_runs
from boldsift.signals.series import read_bucket
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    write_runs(snakemake.output.runs, read_bucket(settings, Path(snakemake.output.runs).parents[1]))
