"""Two-class kernel discriminant analysis, then one nearest neighbour on its axis.

With two classes, the eigenproblem of the N2EN paper's Eq. 12 has one solution: the kernel
regression of the centred class indicator. So a fit is one linear solve.
"""

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.solvers.solution import class_weights

RIDGE = 1e-3  # against a kernel whose diagonal is 1


def distances_within(gram: Array) -> Array:
    """Squared distances from (..., n, n) inner products."""
    norms = np.diagonal(gram, axis1=-2, axis2=-1)
    distances = gram * -2
    distances += norms[..., :, None]
    distances += norms[..., None, :]
    return np.maximum(distances, 0, out=distances)


def fit(distances: Array, positive: Array) -> Arrays:
    """From squared distances (..., n, n) between the training people."""
    size = len(positive)
    pairs = np.concatenate([distances[..., row, :row] for row in range(size)], axis=-1)
    middle = pairs.shape[-1] // 2
    pairs.partition(middle)  # several times quicker than np.median, which cuts twice
    width = pairs[..., middle] + pairs[..., : middle + pairs.shape[-1] % 2].max(-1)
    width = np.where(width > 0, width, 1)[..., None, None]
    kernel, ridge = distances * (-1 / width), RIDGE / class_weights(positive)
    np.exp(kernel, out=kernel)
    kernel[..., range(size), range(size)] += ridge
    # Solving for the constant too, and removing its share, is what centres the kernel.
    sides = np.column_stack([np.where(positive, 1.0, -1.0), np.ones(size)])
    solved = np.linalg.solve(np.swapaxes(kernel, -1, -2), sides)  # as LAPACK lays it out
    totals = solved.sum(-2, keepdims=True)
    coefficients = solved[..., :1] - solved[..., 1:] * totals[..., :1] / totals[..., 1:]
    return {
        "width": width,
        "coefficients": coefficients,
        "projections": (kernel @ coefficients)[..., 0] - ridge * coefficients[..., 0],
        "labels": positive,
    }


def decide(model: Arrays, distances: Array) -> Array:
    """From squared distances (..., new, n): how much nearer the nearest positive neighbour is."""
    projected = np.exp(-distances / model["width"]) @ model["coefficients"]
    gaps = np.abs(projected - model["projections"][..., None, :])
    return gaps[..., ~model["labels"]].min(-1) - gaps[..., model["labels"]].min(-1)


def fit_people(people: Array, positive: Array) -> Arrays:
    return fit(distances_within(people @ people.T), positive) | {"people": people}


def decide_people(model: Arrays, new: Array) -> Array:
    known = model["people"]
    return decide(model, (new**2).sum(1)[:, None] + (known**2).sum(1) - 2 * new @ known.T)
