"""The arrays of a model of format 2, under the names that they have now."""

from boldsift.arrays import Arrays
from boldsift.methods.pipeline import Candidate
from boldsift.storage import prefixed, within

GRAPH_METHODS = ("edges-cnc", "edges-mtnc", "edges-fsgnc")  # these were not made of parts


def only(arrays: Arrays, *names: str) -> Arrays:
    return {name: arrays[name] for name in names if name in arrays}


def adjustment(candidate: Candidate, old: Arrays) -> Arrays:
    """Of a method with one kind of features, whatever name they were adjusted under."""
    arrays = {}
    for name, array in within(old, "adjust/").items():
        vectors, _, entry = name.rpartition("/")
        arrays[f"{candidate.features[0].key}/{entry}" if vectors else name] = array
    return prefixed("adjust/", arrays)


def _graph_method(method: str, candidate: Candidate, old: Arrays) -> Arrays:
    fit = only(old, "weights", "known", "coefficients", "bias")
    if method == "edges-cnc":  # its scaling is part of its weights
        selection = {"kind0/columns/0": old["regions"]} | adjustment(candidate, old)
    else:
        selection = prefixed("kind0/transform/", only(old, "regions", "sets"))
    if method == "edges-fsgnc":
        fit |= {name: old[name][0] for name in ("known", "coefficients")}
    return selection | prefixed("voter0/fit/", fit)


def upgraded(method: str, candidate: Candidate, old: Arrays) -> Arrays:
    if method in GRAPH_METHODS:
        return _graph_method(method, candidate, old)
    return {name.replace("/fit/positive", "/fit/labels"): array for name, array in old.items()}
