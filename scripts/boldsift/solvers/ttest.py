"""Student's two-sample t-test, from the sums that a fold can add up quickly."""

import numpy as np
from scipy.special import stdtr

from boldsift.arrays import Array


def from_sums(
    means: Array, squares: Array, counts: Array | int, positive: Array
) -> tuple[Array, Array]:
    """t and two-sided p, where each person brings `counts` values with these moments."""
    sizes = positive.sum() * counts, (~positive).sum() * counts
    first, second = means[positive].mean(0), means[~positive].mean(0)
    freedom = sizes[0] + sizes[1] - 2
    total = squares.sum(0)
    within = total - sizes[0] * first**2 - sizes[1] * second**2
    # The floor keeps a constant feature at t = 0, and a perfect one finite.
    variance = np.maximum(within, 1e-12 * total + 1e-300) / np.maximum(freedom, 1)
    t = (first - second) / np.sqrt(variance * (1 / sizes[0] + 1 / sizes[1]))
    return t, 2 * stdtr(np.maximum(freedom, 1), -np.abs(t))


def test(X: Array, positive: Array) -> tuple[Array, Array]:
    """t and two-sided p for each column of (people, ...) data."""
    return from_sums(X, X**2, 1, positive)
