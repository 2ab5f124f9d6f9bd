"""A cohort's networks for the SSN paper's pipelines. No label reaches this module."""

import hashlib
from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.solvers import graphs, networks, newcomers
from boldsift.storage import Record, prefixed
from boldsift.study.network_names import network_name


def similarity_chain(correlations: Array) -> Array:
    """An order in which neighbours have similar matrices. It depends on the matrices alone.

    The closest pairs are linked first, unless that would branch the chain or close it.
    """
    count = len(correlations)
    canonical = np.argsort([hashlib.sha256(each.tobytes()).hexdigest() for each in correlations])
    edges = correlations[:, *np.triu_indices(correlations.shape[1], 1)][canonical]
    gram, (first, second) = edges @ edges.T, np.triu_indices(count, 1)
    distances = gram[first, first] + gram[second, second] - 2 * gram[first, second]
    closest = np.argsort(distances, kind="stable")
    links: list[list[int]] = [[] for _ in range(count)]
    other_end = list(range(count))
    for a, b in zip(first[closest].tolist(), second[closest].tolist()):
        if len(links[a]) < 2 and len(links[b]) < 2 and other_end[a] != b:
            links[a].append(b)
            links[b].append(a)
            left, right = other_end[a], other_end[b]
            other_end[left], other_end[right] = right, left
    order = [next(at for at in range(count) if len(links[at]) < 2)]
    while len(order) < count:
        order.append(next(at for at in links[order[-1]] if at not in order[-2:]))
    return canonical[order]


@dataclass(frozen=True)
class JointNetworks:
    correlations: Array
    weights: Array  # (people, regions, regions) in the people's own order; column r predicts r
    chain: Array
    group: float
    smooth: float
    converged: bool

    @classmethod
    def fit(
        cls, correlations: Array, group: float, smooth: float, chain: Array | None = None
    ) -> "JointNetworks":
        chain = similarity_chain(correlations) if chain is None else chain
        solution = networks.solve(correlations[chain], [(group, smooth)])
        weights = solution.weights[0][np.argsort(chain)]
        return cls(correlations, weights, chain, group, smooth, bool(solution.converged[0]))

    def summary(self, members: bool = True) -> Arrays:
        """All that a new person's network depends on. Only smoothing needs the members."""
        correlations, weights = self.correlations[self.chain], self.weights[self.chain]
        scale = networks.lambda_max(correlations)
        summary = {"others": np.linalg.norm(weights, axis=0), "group": self.group * scale}
        summary["smooth"] = self.smooth * scale / np.sqrt(len(weights))
        if members:
            summary |= {"members": _edges(correlations), "anchors": weights.astype(np.float32)}
        return summary

    def extend(self, correlations: Array) -> tuple[Array, bool]:
        return extend(self.summary(), correlations)


def _edges(correlations: Array) -> Array:
    return correlations[:, *np.triu_indices(correlations.shape[1], 1)].astype(np.float32)


def extend(cohort: Arrays, correlations: Array) -> tuple[Array, bool]:
    """New people's weights, each joined to the most similar member, and if they converged."""
    weights, converged = np.zeros(correlations.shape), True
    for found, own, edges in zip(weights, correlations, _edges(correlations)):
        if "members" in cohort:
            distances = ((cohort["members"] - edges) ** 2).sum(1)
            found[:] = cohort["anchors"][distances.argmin()]
            if distances.min() == 0:
                continue
        found[:], settled = newcomers.solve(
            own, cohort["others"], found, cohort["group"], cohort["smooth"]
        )
        converged &= settled
    return weights, converged


def symmetric(weights: Array) -> Array:
    return (weights + np.swapaxes(weights, -1, -2)) / 2


def cohort_networks(features: Arrays, settings: Record) -> tuple[Arrays, Arrays]:
    """The networks to keep, and their features. People in `newcomers` join after the fit."""
    correlations, ids = features["correlations"], features["ids"]
    saved = {"ids": ids, "regions": features["regions"]}
    if settings["group"] is None:
        matrices, converged = graphs.without_diagonal(correlations), True
    else:
        new = np.isin(ids, settings["newcomers"])
        joint = JointNetworks.fit(correlations[~new], settings["group"], settings["smooth"])
        weights = np.empty_like(correlations)
        weights[~new] = joint.weights
        summary = joint.summary(members=bool(settings["smooth"]))
        weights[new], converged = extend(summary, correlations[new])
        matrices, converged = symmetric(weights), converged and joint.converged
        saved["chain"] = ids[~new][joint.chain]
        saved |= {} if new.any() else prefixed("joint/", summary)
    measures = {"clustering": graphs.clustering(matrices), "density": graphs.density(matrices)}
    about = {"about/region": features["regions"], "regions": features["regions"], "ids": ids}
    about["converged"] = np.array(converged)
    return saved | {"networks": matrices.astype(np.float32)}, measures | about


def as_features(name: str, weights: Array) -> Arrays:
    """What a reducer reads of one network."""
    clustering = graphs.clustering(symmetric(weights))
    return {f"{name}/clustering": clustering, f"{name}/converged": np.array(True)}


def new_peoples_features(setting: Record, joint: Arrays, correlations: Array) -> Arrays:
    weights = extend(joint, correlations)[0] if joint else correlations
    return as_features(network_name(setting), weights)
