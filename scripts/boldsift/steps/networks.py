"""A cohort's networks for one pair of penalties."""

from boldsift.parts.joint_networks import cohort_networks
from boldsift.running.job import Running
from boldsift.settings.features import Network
from boldsift.storage import read_arrays, write_arrays


def run(job: Running[Network]) -> None:
    networks, features = cohort_networks(read_arrays(job.input("correlations")), job.settings)
    write_arrays(job.output("networks"), networks)
    write_arrays(job.output("features"), features)
