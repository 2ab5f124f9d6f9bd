"""Student's two-sample t-test, from the sums that a fold can add up quickly."""

import numpy as np

from boldsift.arrays import Array


def _t(sums: Array, total: Array, sizes: Array) -> Array:
    """From each group's sum and size, and everyone's sum of squares."""
    first, second = sums[0] / sizes[0], sums[1] / sizes[1]
    within = total - sums[0] * first - sums[1] * second
    # The floor keeps a constant feature at t = 0, and a perfect one finite.
    variance = np.maximum(within, 1e-12 * total + 1e-300) / np.maximum(sizes.sum(0) - 2, 1)
    return (first - second) / np.sqrt(variance * (1 / sizes[0] + 1 / sizes[1]))


def _p(t: Array, values: Array | int) -> Array:
    from scipy.special import stdtr  # slow to load and to run, and ranking needs no p

    return 2 * stdtr(np.maximum(values - 2, 1), -np.abs(t))


def from_sums(means: Array, squares: Array, counts: Array, positive: Array) -> tuple[Array, Array]:
    """t and two-sided p, where each person brings `counts` values with these moments."""
    sides = 1.0 * np.array([positive, ~positive])
    sizes = np.multiply.outer(sides.sum(1), counts)
    t = _t(np.tensordot(sides, means, 1) * counts, squares.sum(0), sizes)
    return t, _p(t, sizes.sum(0))


def statistic(X: Array, positive: Array) -> Array:
    """t for each column of (people, ...) data."""
    sides = np.array([positive, ~positive])
    sums = (sides.astype(X.dtype) @ X.reshape(len(X), -1)).reshape(2, *X.shape[1:])
    return _t(sums, np.einsum("i...,i...->...", X, X).astype(float), sides.sum(1))


def test(X: Array, positive: Array) -> tuple[Array, Array]:
    """t and two-sided p."""
    t = statistic(X, positive)
    return t, _p(t, len(X))
