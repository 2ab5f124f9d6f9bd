"""A cohort's networks for one pair of penalties."""

from typing import TYPE_CHECKING

from boldsift.methods.networks import cohort_networks
from boldsift.storage import read_arrays, write_arrays
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    networks, features = cohort_networks(read_arrays(snakemake.input.correlations), settings)
    write_arrays(snakemake.output.networks, networks)
    write_arrays(snakemake.output.features, features)
