"""Edges ranked without labels, by how smoothly they vary over a graph of people."""

from collections.abc import Iterator

import numpy as np

from boldsift.arrays import Array
from boldsift.methods.edge_kda import EdgeKDA, Ranking
from boldsift.solvers import elastic_net, kda
from boldsift.storage import Record

NEIGHBOURS = 5


def _by_smoothness(X: Array, positive: Array, roughness: Array, variance: Array) -> Ranking:
    """The lower an edge's score, the better. A constant edge comes last.

    These scores use no label; the weight takes its sign from the groups only for the report.
    """
    score = np.divide(
        roughness, variance, out=np.full(len(variance), np.inf), where=variance > 1e-12
    )
    return Ranking(-score, np.where(positive @ X < 0, -1, 1) / (1 + score))


class LaplacianScore(EdgeKDA):
    """He, Cai and Niyogi 2005: edges that vary little between similar people."""

    def rank(self, X: Array, positive: Array, settings: list[Record]) -> Iterator[Ranking]:
        distances = kda.distances_within(X @ X.T)
        heat = np.exp(-distances / (distances.mean() or 1))
        np.fill_diagonal(distances, np.inf)
        reach = np.sort(distances)[:, min(NEIGHBOURS, len(X) - 1) - 1]
        graph = heat * ((distances <= reach) | (distances <= reach[:, None]))
        degrees = graph.sum(0)
        centred = X - degrees @ X / degrees.sum()
        variance = degrees @ centred**2
        yield _by_smoothness(X, positive, variance - (centred * (graph @ centred)).sum(0), variance)


def reconstruction_graph(gram: Array) -> Array:
    """Each person as a combination of the others whose weights sum to 1 and have the least l1 norm.

    That norm is least when no weight is negative, so this is least squares on the simplex.
    """
    values, vectors = np.linalg.eigh(gram / (gram.trace() or 1) * len(gram))
    # A heavy constant row holds the sum at 1.
    people = np.vstack([(vectors * np.sqrt(values.clip(0))).T, np.full(len(gram), 30.0)])
    graph = np.zeros_like(gram)
    for person in range(len(gram)):
        others = np.arange(len(gram)) != person
        solution = elastic_net.solve(people[:, others], people[:, person], [(0, 0)], signed=False)
        graph[person, others] = solution.weights[0] / solution.weights[0].sum()
    return graph


class SparsityScore(EdgeKDA):
    """Liu and Zhang 2014: edges that respect how people are rebuilt from one another."""

    def rank(self, X: Array, positive: Array, settings: list[Record]) -> Iterator[Ranking]:
        errors = X - reconstruction_graph(X @ X.T) @ X
        yield _by_smoothness(X, positive, (errors**2).sum(0), (X**2).sum(0))
