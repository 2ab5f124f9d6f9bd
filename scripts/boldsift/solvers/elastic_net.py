"""The elastic net, signed or non-negative: min |y - Xa|^2 / 2 + l1 |a|_1 + l2 |a|^2 / 2.

Most features never become active. A long grid is solved on the likely ones, and the rest checked.
"""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from boldsift.arrays import Array
from boldsift.solvers.compiled import FAST, compiled
from boldsift.solvers.elastic_net_newton import SMALL_L2, TOLERANCE, path
from boldsift.solvers.solution import Penalties, Solution, finite, penalty_pairs, targets

CLOSE = 4  # the largest ratio between values of l1 over which a start is extrapolated
LONG_GRID = 12  # pairs; with fewer, finding the likely features costs more than it saves
FEWEST_LIKELY = 128  # features
MOST_PRODUCTS = 400  # likely features, whose inner products are then all taken at once


@dataclass(frozen=True)
class PulledSolution(Solution):
    pulls: Array  # X'r for each pair of penalties. A feature is active where it exceeds l1.


def _route(pairs: Array, scale: float, largest: float) -> tuple[Array, Array]:
    """An order that goes down one l1 path and back up the next, and each pair's neighbours.

    Those are the pair before it, the one with its l1 on the last path, and their common neighbour;
    or -1 where they give no good start.
    """
    turn = np.unique(-pairs[:, 1], return_inverse=True)[1]
    order = np.lexsort((pairs[:, 0] * np.where(turn % 2, 1, -1), turn))
    l1, turns = pairs[:, 0].tolist(), turn.tolist()
    is_regular = (pairs[:, 0] > 0) & (pairs[:, 0] < largest) & (pairs[:, 1] >= SMALL_L2 * scale)
    places = {(l1[k], turns[k]): k for k in np.flatnonzero(is_regular).tolist()}
    neighbours = np.full((len(pairs), 3), -1)
    for before, k in itertools.pairwise(order.tolist()):
        across = [places.get((l1[each], turns[k] - 1)) for each in (k, before)]
        is_close = l1[before] / CLOSE <= l1[k] <= l1[before] * CLOSE
        if turns[before] == turns[k] and is_close and None not in across:
            neighbours[k] = before, *across
    return order, neighbours


class _Grid:
    """A problem's pairs of penalties, and their solutions so far."""

    def __init__(self, X: Array, y: Array, pairs: Array, signed: bool) -> None:
        self.X, self.y, self.pairs, self.signed = X, y, pairs, signed
        self.pull = y @ X
        self.largest = float(np.abs(self.pull).max(initial=0))
        self.weights, self.pulls = np.zeros((len(pairs), X.shape[1])), np.empty(0)
        self.steps, self.converged = np.zeros(len(pairs), int), np.zeros(len(pairs), bool)

    def solution(self) -> PulledSolution:
        return PulledSolution(self.weights, self.steps, self.converged, self.pulls)

    def _path(
        self, columns: Array | slice, asked: Array, weights: Array, with_products: bool = False
    ) -> tuple[Array, Array]:
        """Solves some of the pairs, for these features alone. Gives r and those features' X'r."""
        features, pairs = np.ascontiguousarray(self.X.T[columns]), self.pairs[asked]
        products = features @ features.T if with_products else np.empty((0, 0))
        scale = float(np.vdot(features, features)) / max(1, len(features)) or 1.0
        problem = features, products, self.y, self.pull[columns], pairs
        route = _route(pairs, scale, self.largest)
        steps, self.converged[asked], residuals, pulls = path(
            *problem, *route, self.signed, scale, self.largest, weights
        )
        self.steps[asked] += steps
        return residuals, pulls

    def solve_on_all(self) -> None:
        self.weights = np.zeros(self.weights.shape)
        self.pulls = self._path(slice(None), np.arange(len(self.pairs)), self.weights)[1]

    def solve_on_likely(self, asked: Array, merit: Array) -> Array | None:
        """On the features of the highest merit, and on more until no other would be active.

        Gives the merits that follow from the solutions, or nothing if those need many features.
        A feature that has been active has an infinite merit.
        """
        count = 0
        while True:
            count = max(FEWEST_LIKELY, count + count // 8, 2 * np.isinf(merit).sum())
            if count > len(merit) // 3:
                return None
            likely = np.sort(np.argpartition(-merit, count)[:count])
            places = np.ix_(asked, likely)
            weights = self.weights[places]
            with_products = count <= MOST_PRODUCTS and len(asked) > 1
            pulls = self._path(likely, asked, weights, with_products)[0] @ self.X
            self.weights[places] = weights
            if len(asked) == len(self.pairs):
                self.pulls = pulls
            elif len(self.pulls):
                self.pulls[asked] = pulls
            excess, missed = _excesses(pulls, self.pairs[asked, 0], self.signed, likely)
            merit = np.where(np.isinf(merit), np.inf, excess)
            merit[likely[weights.any(0)]] = np.inf
            if not len(asked := asked[missed > TOLERANCE * self.largest]):
                return merit


@compiled(fastmath=FAST)
def _excesses(pulls: Array, l1: Array, signed: bool, likely: Array) -> tuple[Array, Array]:
    """How far pulls exceed l1: each feature's most, and each pair's sum over the unlikely."""
    by_feature, by_pair = np.full(pulls.shape[1], -l1.max()), np.zeros(len(pulls))
    counts = np.ones(pulls.shape[1])
    for j in likely:
        counts[j] = 0
    for k in range(len(pulls)):
        total = 0.0
        for j in range(pulls.shape[1]):
            excess = (abs(pulls[k, j]) if signed else pulls[k, j]) - l1[k]
            by_feature[j] = max(by_feature[j], excess)
            total += counts[j] * max(excess, 0.0)
        by_pair[k] = total
    return by_feature, by_pair


def solve(X: ArrayLike, y: ArrayLike, penalties: Penalties, signed: bool = True) -> PulledSolution:
    """X is (subjects, features), penalties are (l1, l2) pairs; weights (penalties, features)."""
    data = finite(X, "X", ["subjects", "features"])
    y, pairs = targets(y, len(data)), penalty_pairs(penalties)
    grid = _Grid(data, y, pairs, signed)
    if len(pairs) >= LONG_GRID:
        densest = np.lexsort((-pairs[:, 1], pairs[:, 0]))[:1]  # it shows which features are likely
        merit = grid.solve_on_likely(densest, np.abs(grid.pull) if signed else grid.pull)
        if merit is not None and grid.solve_on_likely(np.arange(len(pairs)), merit) is not None:
            return grid.solution()
    grid.solve_on_all()
    return grid.solution()


def solve_each(X: Array, y: Array, penalties: Penalties) -> Solution:
    """Each task of (tasks, subjects, features) data by itself."""
    each = [solve(task, y, penalties) for task in X]
    return Solution(
        np.stack([task.weights for task in each], axis=1),
        np.max([task.iterations for task in each], axis=0),
        np.all([task.converged for task in each], axis=0),
    )
