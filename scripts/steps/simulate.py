"""One simulated subject's fMRIPrep files."""

from pathlib import Path
from typing import TYPE_CHECKING

from boldsift.signals.simulate import simulate_subject
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    simulate_subject(settings, Path(snakemake.output.folder).parent)
