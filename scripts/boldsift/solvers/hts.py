"""One level of the H-TS paper's hierarchy (Eq. 5), and the sum over levels."""

import numpy as np
from numpy.typing import ArrayLike

from boldsift.arrays import Array
from boldsift.solvers import elastic_net
from boldsift.solvers.multitask import Tasks
from boldsift.solvers.solution import Penalties, Solution, finite, penalty_pairs, targets


def solve(X: ArrayLike, y: ArrayLike, penalties: Penalties) -> Solution:
    """Minimise sum_m |y - X_m w_m|^2 / 2 + lambda sum_{p<q} |w_p - w_q|_2 + beta |W|_1.

    X is (tasks, subjects, features) and penalties are (lambda, beta) pairs; weights are
    (penalties, tasks, features). Where beta = 0 leaves a choice, the weights have the least norm.
    """
    data = finite(X, "X", ["tasks", "subjects", "features"])
    y, pairs = targets(y, data.shape[1]), penalty_pairs(penalties) * [len(data) > 1, 1]
    result = Solution.empty(len(pairs), data.shape[::2])
    # Without fusion the tasks are separate lassos, which have an exact solver.
    apart = (pairs[:, 0] == 0) & (pairs[:, 1] > 0)
    if apart.any():
        result.put(apart, elastic_net.solve_each(data, y, pairs[apart, ::-1]))
    if not apart.all():
        result.put(~apart, Tasks(data, y).solve(pairs[~apart]))
    return result


def solve_hierarchies(X: Array, y: Array, hierarchies: list[tuple[float, ...]]) -> Solution:
    """For (lambda, beta, levels, sigma): the sum of the levels' weights.

    Each level has sigma times less fusion and more sparsity. Shared levels are solved once.
    """
    places: dict[tuple[float, float], int] = {}
    members = [
        [
            places.setdefault((lam / sigma**h, beta * sigma**h), len(places))
            for h in range(int(depth))
        ]
        for lam, beta, depth, sigma in hierarchies
    ]
    levels = solve(X, y, list(places))
    return Solution(
        np.array([levels.weights[own].sum(0) for own in members]),
        np.array([levels.iterations[own].sum() for own in members]),
        np.array([levels.converged[own].all() for own in members]),
    )
