"""scikit-learn's ridge logistic regression with balanced classes, multinomial for several."""

import numpy as np

from boldsift.arrays import Array
from boldsift.solvers.labels import class_weights, is_several, members

MAX_STEPS = 100


def _two_groups(X: Array, positive: Array, cost: Array) -> tuple[Array, Array]:
    """Weights and bias, by damped Newton steps."""
    design = np.column_stack([X, np.ones(len(X))])
    y = np.where(positive, 1.0, -1.0)
    ridge = np.r_[np.ones(X.shape[1]), 0]

    def objective(point: Array) -> float:
        return cost @ np.logaddexp(0, -y * (design @ point)) + ridge @ point**2 / 2

    def doubts(point: Array) -> Array:
        return (1 - np.tanh(y * (design @ point) / 2)) / 2

    point = np.zeros(len(ridge))
    for _ in range(MAX_STEPS):
        doubt, current = doubts(point), objective(point)
        scaled = design * np.sqrt(cost * doubt * (1 - doubt))[:, None]
        descent = (cost * y * doubt) @ design - ridge * point
        step = np.linalg.solve(scaled.T @ scaled + np.diag(ridge), descent)
        while objective(point + step) > current * (1 + 1e-12):
            step /= 2
        point += step
        if np.abs(design @ step).max() < 1e-6:
            break
    return point[:-1], np.array(point[-1])


def _newton_step(kernel: Array, chances: Array, cost: Array, descent: Array) -> Array:
    """By conjugate gradients, in the inner product that the kernel gives to coefficients."""
    step, residual, direction = np.zeros_like(descent), descent, descent
    moved = direction @ kernel
    size = first_size = np.vdot(residual, moved)
    for _ in range(MAX_STEPS):
        if size <= max(1e-3 * first_size, 0):
            break
        curved = cost * chances * (moved - (chances * moved).sum(0, keepdims=True))
        curved += direction - direction.mean(1, keepdims=True)
        length = size / np.vdot(moved, curved)
        step, residual = step + length * direction, residual - length * curved
        of_residual, last_size = residual @ kernel, size
        size = np.vdot(residual, of_residual)
        direction = residual + size / last_size * direction
        moved = of_residual + size / last_size * moved
    return step


def _several_groups(gram: Array, labels: Array, cost: Array) -> tuple[Array, Array]:
    """By Newton steps too, on (groups, people) coefficients, without ever forming the Hessian.

    The kernel is centred and then given a constant, so a row's mean stands for its group's bias.
    """
    means, truth = gram.mean(0), members(labels)
    centred = gram - means - (means - means.mean())[:, None]
    constant = centred.trace() / len(gram) ** 2 or 1.0
    kernel = centred + constant

    def log_chances(scores: Array) -> Array:
        scores = scores - scores.max(0)
        return scores - np.log(np.exp(scores).sum(0))

    def objective(point: Array, scores: Array) -> float:
        penalty = np.vdot(point, scores - scores.mean(1, keepdims=True)) / 2
        return penalty - (cost * log_chances(scores))[truth].sum()

    point, scores = np.zeros((2, *truth.shape))
    for _ in range(MAX_STEPS):
        chances, current = np.exp(log_chances(scores)), objective(point, scores)
        descent = cost * (truth - chances) - point + point.mean(1, keepdims=True)
        step = _newton_step(kernel, chances, cost, descent)
        moved = step @ kernel
        while objective(point + step, scores + moved) > current * (1 + 1e-12):
            step, moved = step / 2, moved / 2
        point, scores = point + step, scores + moved
        if np.abs(moved).max() < 1e-6:
            break
    coefficients = point - point.mean(1, keepdims=True)
    return coefficients.T, constant * point.sum(1) - coefficients @ means


def fit_kernel(gram: Array, labels: Array, C: float) -> tuple[Array, Array]:
    """Each person's coefficient, and the bias. Several groups have a column each."""
    cost = C * class_weights(labels)
    if is_several(labels):
        return _several_groups(gram, labels, cost)
    # One column per person gives the same inner products.
    narrow = np.linalg.cholesky(gram + (1e-13 * gram.trace() or 1e-30) * np.eye(len(gram)))
    weights, bias = _two_groups(narrow, labels, cost)
    return np.linalg.solve(narrow.T, weights), bias


def fit(X: Array, labels: Array, C: float) -> tuple[Array, Array]:
    """Weights and bias."""
    if X.shape[1] <= len(X) and not is_several(labels):
        return _two_groups(X, labels, C * class_weights(labels))
    coefficients, bias = fit_kernel(X @ X.T, labels, C)
    return X.T @ coefficients, bias
