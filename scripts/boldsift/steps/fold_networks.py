"""One sparse network, fitted on each outer training set of a contrast."""

from boldsift.evaluation.folds import Folds
from boldsift.methods.base import training_key
from boldsift.parts.joint_networks import fold_networks
from boldsift.parts.measures.regional import Clustering
from boldsift.parts.network_names import name_of
from boldsift.progress import progress
from boldsift.running.job import Running
from boldsift.settings.features import Network
from boldsift.storage import prefixed, read_arrays, write_groups


def run(job: Running[Network]) -> None:
    correlations = read_arrays(job.input("correlations"))["correlations"]
    folds, network, fitted = Folds.load(job.input("folds")), job.settings, {}
    for fold in progress(range(len(folds.inner)), "training sets"):
        training, held_out = (folds.rows[people] for people in folds.split(fold))
        found = fold_networks(correlations, training, held_out, network, Clustering())
        fitted[training_key(training)] = prefixed(f"{name_of(network)}/", found)
    write_groups(job.output("fitted"), fitted)
