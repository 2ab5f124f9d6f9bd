"""One sparse network, fitted on each outer training set of a contrast."""

from dataclasses import asdict

from boldsift.evaluation.folds import Folds
from boldsift.methods.base import training_key
from boldsift.parts.joint_networks import fold_networks
from boldsift.parts.measures.regional import Clustering
from boldsift.parts.network_names import network_name
from boldsift.progress import progress
from boldsift.running.job import Running
from boldsift.settings.features import Network
from boldsift.storage import prefixed, read_arrays, write_groups


def run(job: Running[Network]) -> None:
    correlations = read_arrays(job.input("correlations"))["correlations"]
    folds, setting, fitted = Folds.load(job.input("folds")), asdict(job.settings), {}
    for fold in progress(range(len(folds.inner)), "training sets"):
        training, held_out = (folds.rows[people] for people in folds.split(fold))
        found = fold_networks(correlations, training, held_out, setting, Clustering())
        fitted[training_key(training)] = prefixed(f"{network_name(setting)}/", found)
    write_groups(job.output("fitted"), fitted)
