"""What was planted in a simulated cohort, and its participants table."""

from pathlib import Path
from typing import TYPE_CHECKING

from boldsift.signals.simulate import PLANTED
from boldsift.study.simulated import describe
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    spec = settings | {"groups": dict(settings["groups"])}
    describe(spec, PLANTED, Path(snakemake.output.truth).parent)
