"""Sparse networks for the SSN paper's pipelines. No label reaches this module."""

import hashlib
from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.feature import Measure
from boldsift.parts.measures.edges import Edges
from boldsift.settings.features import Network
from boldsift.solvers import graphs, network_descent, networks


def upper_edges(correlations: Array) -> Array:
    """(people, edges), in single precision."""
    return Edges().of_each(correlations).astype(np.float32)


def similarity_chain(correlations: Array) -> Array:
    """An order in which neighbours have similar matrices. It depends on the matrices alone.

    The closest pairs are linked first, unless that would branch the chain or close it.
    """
    count = len(correlations)
    canonical = np.argsort([hashlib.sha256(each.tobytes()).hexdigest() for each in correlations])
    edges = upper_edges(correlations)[canonical].astype(float)
    gram, (first, second) = edges @ edges.T, np.triu_indices(count, 1)
    distances = gram[first, first] + gram[second, second] - 2 * gram[first, second]
    closest = np.argsort(distances, kind="stable")
    links: list[list[int]] = [[] for _ in range(count)]
    other_end, missing = list(range(count)), count - 1
    for a, b in zip(first[closest].tolist(), second[closest].tolist()):
        if len(links[a]) < 2 and len(links[b]) < 2 and other_end[a] != b:
            links[a].append(b)
            links[b].append(a)
            left, right = other_end[a], other_end[b]
            other_end[left], other_end[right] = right, left
            missing -= 1
            if not missing:
                break
    order = [next(at for at in range(count) if len(links[at]) < 2)]
    while len(order) < count:
        order.append(next(at for at in links[order[-1]] if at not in order[-2:]))
    return canonical[order]


@dataclass(frozen=True)
class Reference:
    """All that a person's network depends on, besides that person: a fitted cohort, held fixed.

    Members and newcomers are solved against it in the same way, so their networks are comparable.
    """

    norms: Array  # (targets, predictors): each weight's norm over the members
    group: Array  # the penalties, per target
    smooth: Array
    members: Array  # (members, edges): their correlations
    weights: Array  # (members, predictors, targets)

    def arrays(self) -> Arrays:
        """What a saved model holds. Only smoothing needs the members."""
        count = len(self.members) if self.smooth.any() else 0
        return vars(self) | {"members": self.members[:count], "weights": self.weights[:count]}

    def _neighbours(self, correlations: Array) -> tuple[Array, Array]:
        """Which member each person is, and the most similar other member; -1 for none."""
        itself, nearest = np.full((2, len(correlations)), -1)
        if len(self.members):
            places = {edges.tobytes(): at for at, edges in enumerate(self.members)}
            edges, members = upper_edges(correlations), self.members.astype(float)
            itself[:] = [places.get(each.tobytes(), -1) for each in edges]
            distances = (members**2).sum(1) - 2 * edges @ members.T
            distances[itself[:, None] == np.arange(len(members))] = np.inf
            nearest[:] = distances.argmin(1)
        return itself, nearest

    def join(self, correlations: Array) -> tuple[Array, bool]:
        """People's weights, and whether they converged. A member is first taken out."""
        regions = correlations.shape[1:]
        if self.norms.shape != regions or not self.group.shape == self.smooth.shape == regions[:1]:
            raise ValueError(f"The cohort's networks do not have {regions[0]} regions.")
        nobody = np.zeros((1, *self.norms.shape), np.float32)
        weights, converged = network_descent.join(
            network_descent.people_last(correlations),
            self.norms,
            network_descent.people_last(np.concatenate([self.weights, nobody])),
            *self._neighbours(correlations),
            self.group,
            self.smooth,
        )
        return np.ascontiguousarray(weights.T), converged

    def networks(self, correlations: Array) -> tuple[Array, bool]:
        weights, converged = self.join(correlations)
        return symmetric(weights), converged


@dataclass(frozen=True)
class JointNetworks:
    """The paper's fit of a whole cohort at once."""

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

    def reference(self) -> Reference:
        correlations, weights = self.correlations[self.chain], self.weights[self.chain]
        scale = networks.lambda_max(correlations)
        return Reference(
            norms=np.ascontiguousarray(np.sqrt(np.einsum("ndr,ndr->rd", weights, weights))),
            group=self.group * scale,
            smooth=self.smooth * scale / np.sqrt(len(weights)),
            members=upper_edges(correlations),
            weights=weights.astype(np.float32),
        )


def symmetric(weights: Array) -> Array:
    return (weights + np.swapaxes(weights, -1, -2)) / 2


def fit_on(correlations: Array, network: Network, chain: Array | None = None) -> JointNetworks:
    assert network.group is not None
    return JointNetworks.fit(correlations, network.group, network.smooth, chain)


def _for_everyone(measured: Array, rows: Array, people: int, dtype: type) -> Array:
    """Those outside the rows keep 0."""
    values: Array = np.zeros((people, measured.shape[1]), dtype)
    values[rows] = measured
    return values


def fold_networks(
    correlations: Array, training: Array, held_out: Array, network: Network, measure: Measure
) -> Arrays:
    """The measures of a fold's people, in networks fitted on its training rows."""
    joint, rows = fit_on(correlations[training], network), np.r_[training, held_out]
    matrices, converged = joint.reference().networks(correlations[rows])
    values = _for_everyone(measure.of_each(matrices), rows, len(correlations), np.float32)
    return {measure.name: values, "converged": np.array(converged and joint.converged)}


def joint_networks(
    correlations: Array, rows: Array, network: Network, chain: Array | None, measure: Measure
) -> Arrays:
    """The same measures from the paper's one fit of all these rows, which the audit compares."""
    joint = fit_on(correlations[rows], network, chain)
    measured = measure.of_each(symmetric(joint.weights))
    values = _for_everyone(measured, rows, len(correlations), float)
    return {measure.name: values, "converged": np.array(joint.converged)}


def cohort_networks(features: Arrays, network: Network) -> tuple[Arrays, Arrays]:
    """The whole cohort's networks and their measures. They are for the exhibits alone."""
    correlations, ids = features["correlations"], features["ids"]
    saved = {"ids": ids, "regions": features["regions"]}
    if network.group is None:
        matrices, converged = graphs.without_diagonal(correlations), True
    else:
        joint = fit_on(correlations, network)
        matrices, converged = symmetric(joint.weights), joint.converged
        saved["chain"] = ids[joint.chain]
    measures = {"clustering": graphs.clustering(matrices), "density": graphs.density(matrices)}
    about = {"about/region": features["regions"], "regions": features["regions"], "ids": ids}
    about["converged"] = np.array(converged)
    return saved | {"networks": matrices.astype(np.float32)}, measures | about
