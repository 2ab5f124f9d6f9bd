"""How far each feature follows the labels, from the sums that a fold can add up quickly.

That is Student's t between two groups, the t of a correlation with a number, and F among several.
"""

import numpy as np

from boldsift.arrays import Array
from boldsift.solvers.labels import centred_response, is_number, is_several, members


def _variance(unexplained: Array, total: Array, freedom: Array | int) -> Array:
    """The floor keeps a constant feature at t = 0, and a perfect one finite."""
    return np.maximum(unexplained, 1e-12 * total + 1e-300) / np.maximum(freedom, 1)


def _t(means: Array, total: Array, counts: Array | int, labels: Array) -> Array:
    """From each person's mean of `counts` values, and everyone's sum of squares."""
    if is_number(labels):  # the sums along two orthogonal axes of length 1
        axes = np.array([centred_response(labels), np.ones(len(labels))]) / np.sqrt(len(labels))
        slope, level = np.tensordot(axes.astype(means.dtype), means, 1) * np.sqrt(counts)
        return slope / np.sqrt(
            _variance(total - level**2 - slope**2, total, len(labels) * counts - 2)
        )
    sides = np.array([labels, ~labels])
    sums = np.tensordot(sides.astype(means.dtype), means, 1) * counts
    sizes = np.multiply.outer(sides.sum(1), counts)
    first, second = sums[0] / sizes[0], sums[1] / sizes[1]
    variance = _variance(total - sums[0] * first - sums[1] * second, total, sizes.sum(0) - 2)
    return (first - second) / np.sqrt(variance * (1 / sizes[0] + 1 / sizes[1]))


def _p(t: Array, values: Array | int) -> Array:
    from scipy.special import stdtr  # slow to load and to run, and ranking needs no p

    return 2 * stdtr(np.maximum(values - 2, 1), -np.abs(t))


def _squares(X: Array) -> Array:
    return np.einsum("i...,i...->...", X, X).astype(float)


def from_sums(means: Array, squares: Array, counts: Array, labels: Array) -> tuple[Array, Array]:
    """t and two-sided p, where each person brings `counts` values with these moments."""
    t = _t(means, squares.sum(0), counts, labels)
    return t, _p(t, len(labels) * counts)


def statistic(X: Array, labels: Array) -> Array:
    """t for each column of (people, ...) data."""
    return _t(X, _squares(X), 1, labels)


def test(X: Array, labels: Array) -> tuple[Array, Array]:
    """t and two-sided p."""
    t = statistic(X, labels)
    return t, _p(t, len(X))


def least_significant(p: float, people: int) -> float:
    """The size of t that has this two-sided p."""
    from scipy.special import stdtrit

    return -stdtrit(max(people - 2, 1), p / 2)


def _f(X: Array, labels: Array) -> Array:
    groups, total = members(labels), _squares(X)
    sums, sizes = (groups.astype(X.dtype) @ X).astype(float), groups.sum(1)
    by_groups = (1 / sizes) @ sums**2
    between = np.maximum(by_groups - sums.sum(0) ** 2 / len(X), 0) / (len(groups) - 1)
    return between / _variance(total - by_groups, total, len(X) - len(groups))


def effect(X: Array, labels: Array) -> Array:
    """For each column of (people, columns) data: t, or F among several groups."""
    return _f(X, labels) if is_several(labels) else statistic(X, labels)
