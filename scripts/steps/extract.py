"""One subject's scans to fALFF maps, region series and quality measures."""

from pathlib import Path
from typing import TYPE_CHECKING

from boldsift.signals.runs import write_runs
from boldsift.signals.scans import extract_subject
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    write_runs(snakemake.output.runs, extract_subject(settings, Path(snakemake.output.folder)))
