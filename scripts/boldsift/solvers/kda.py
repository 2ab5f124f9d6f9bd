"""Kernel discriminant analysis, then one nearest neighbour on its axes; and kernel regression.

With two groups, the eigenproblem of the N2EN paper's Eq. 12 has one solution: the kernel
regression of the centred indicator of a group. With several, the regressions of their indicators
span its solutions. So a fit is one linear solve.
"""

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.solvers import ridge
from boldsift.solvers.labels import class_weights, is_number, is_several, members, response

# Against a kernel whose diagonal is 1. A number is not to be interpolated, as groups are.
RIDGE, REGRESSION_RIDGE = 1e-3, 0.1


def distances_within(gram: Array) -> Array:
    """Squared distances from (..., n, n) inner products."""
    norms = np.diagonal(gram, axis1=-2, axis2=-1)
    distances = gram * -2
    distances += norms[..., :, None]
    distances += norms[..., None, :]
    return np.maximum(distances, 0, out=distances)


def distances_to(known: Array, new: Array) -> Array:
    """Squared distances (new, known)."""
    return (new**2).sum(1)[:, None] + (known**2).sum(1) - 2 * new @ known.T


def _width(distances: Array) -> Array:
    """Twice the median."""
    pairs = np.concatenate([distances[..., row, :row] for row in range(distances.shape[-1])], -1)
    middle = pairs.shape[-1] // 2
    pairs.partition(middle)  # several times quicker than np.median, which cuts twice
    width = pairs[..., middle] + pairs[..., : middle + pairs.shape[-1] % 2].max(-1)
    return np.where(width > 0, width, 1)[..., None, None]


def fit(distances: Array, labels: Array) -> Arrays:
    """From squared distances (..., n, n) between the training people."""
    width, diagonal = _width(distances), np.arange(len(labels))
    ridges = (REGRESSION_RIDGE if is_number(labels) else RIDGE) / class_weights(labels)
    system = distances * (-1 / width)
    np.exp(system, out=system, where=diagonal[:, None] <= diagonal)
    system[..., diagonal, diagonal] += ridges
    coefficients, biases = ridge.solve(system, response(labels))
    model = {"width": width, "coefficients": coefficients}
    if is_number(labels):
        return model | {"bias": biases}
    projections = (
        response(labels).T.reshape(len(labels), -1) - biases - ridges[:, None] * coefficients
    )
    projections = projections if is_several(labels) else projections[..., 0]
    return model | {"projections": projections, "labels": labels}


def decide(model: Arrays, distances: Array) -> Array:
    """From squared distances (..., new, n): how much nearer the nearest positive neighbour is.

    With several groups, (..., new, groups): how much nearer each one's is than their mean.
    A regression keeps no labels, and gives its prediction.
    """
    projected = np.exp(-distances / model["width"]) @ model["coefficients"]
    if (labels := model.get("labels")) is None:
        return (projected + model["bias"])[..., 0]
    if not is_several(labels):
        gaps = np.abs(projected - model["projections"][..., None, :])
        return gaps[..., ~labels].min(-1) - gaps[..., labels].min(-1)
    squares = np.zeros(distances.shape)
    for axis in range(projected.shape[-1]):
        squares += (projected[..., axis, None] - model["projections"][..., None, :, axis]) ** 2
    nearest = np.sqrt(np.stack([squares[..., group].min(-1) for group in members(labels)], -1))
    return nearest.mean(-1, keepdims=True) - nearest
