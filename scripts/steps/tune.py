"""Score every candidate on one block of the inner training sets."""

from typing import TYPE_CHECKING

from boldsift.evaluation.nested import load_loop
from boldsift.storage import write_arrays
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    loop = load_loop(settings, snakemake.input.features, snakemake.input.folds)
    write_arrays(snakemake.output.tuning, loop.tune())
