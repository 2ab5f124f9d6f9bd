"""Features ranked without labels, by how smoothly they vary over a graph of people."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from boldsift.arrays import Array
from boldsift.parts.ranking import Ranker, Ranking
from boldsift.parts.table import CHUNK_COLUMNS, Centred
from boldsift.solvers import kda
from boldsift.solvers.labels import centred_response, is_several

NEIGHBOURS = 5


def _by_smoothness(data: Centred, roughness: Array, variance: Array) -> Ranking:
    """The lower a feature's score, the better. A constant feature comes last.

    These scores use no label; the weight takes its sign from the labels only for the report.
    Among several groups it has none.
    """
    score = np.divide(
        roughness, variance, out=np.full(len(variance), np.inf), where=variance > 1e-12
    )
    weights = 1 / (1 + score)
    if not is_several(data.labels):
        weights *= np.where(centred_response(data.labels).astype(data.X.dtype) @ data.X < 0, -1, 1)
    return Ranking(-score, weights)


def _quadratic(X: Array, matrix: Array) -> Array:
    """x' matrix x, for each of X's columns."""
    matrix = matrix.astype(X.dtype)
    chunks = np.array_split(X.T, 1 + X.shape[1] // CHUNK_COLUMNS)
    return np.concatenate([np.einsum("ep,ep->e", chunk @ matrix, chunk) for chunk in chunks])


@dataclass(frozen=True)
class LaplacianScore(Ranker):
    """He, Cai and Niyogi 2005."""

    name = "laplacian"
    words = "ranked by their Laplacian score"
    meaning = "It prefers features that vary little between similar people, and uses no label."
    several_groups = regresses = True
    seconds = 0.03

    @classmethod
    def rank(cls, data: Centred, grid: list[Self]) -> Iterator[Ranking]:
        X, distances = data.X, kda.distances_within(data.gram)
        heat = np.exp(-distances / (distances.mean() or 1))
        np.fill_diagonal(distances, np.inf)
        reach = np.sort(distances)[:, min(NEIGHBOURS, len(X) - 1) - 1]
        graph = heat * ((distances <= reach) | (distances <= reach[:, None]))
        degrees = graph.sum(0).astype(X.dtype)
        variance = np.einsum("pe,pe,p->e", X, X, degrees) - (degrees @ X) ** 2 / degrees.sum()
        yield _by_smoothness(data, _quadratic(X, np.diag(degrees) - graph), variance)


@dataclass(frozen=True)
class SparsityScore(Ranker):
    """Liu and Zhang 2014."""

    name = "sparsity"
    words = "ranked by their sparsity score"
    meaning = (
        "It rebuilds each person from the others, and prefers the features that this rebuilds "
        "well. It uses no label."
    )
    several_groups = regresses = True
    seconds = 0.3

    @classmethod
    def rank(cls, data: Centred, grid: list[Self]) -> Iterator[Ranking]:
        from boldsift.solvers.simplex import reconstruction_graph

        errors = np.eye(len(data.X)) - reconstruction_graph(data.gram)
        variance = np.einsum("pe,pe->e", data.X, data.X)
        yield _by_smoothness(data, _quadratic(data.X, errors.T @ errors), variance)
