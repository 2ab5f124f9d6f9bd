"""scikit-learn's ridge logistic regression with balanced classes, multinomial for several."""

import numpy as np

from boldsift.arrays import Array
from boldsift.solvers.labels import class_weights, is_several, members

MAX_STEPS = 100


def _two_groups(design: Array, positive: Array, cost: Array) -> Array:
    """By damped Newton steps."""
    y = np.where(positive, 1.0, -1.0)
    ridge = np.r_[np.ones(design.shape[1] - 1), 0]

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
    return point


def _several_groups(design: Array, labels: Array, cost: Array) -> Array:
    """By Newton steps too, each found by conjugate gradients: the Hessian has (groups)^2 blocks."""
    truth, cost = members(labels).T, cost[:, None]
    ridge = np.r_[np.ones(design.shape[1] - 1), 0][:, None]

    def log_chances(point: Array) -> Array:
        scores = design @ point
        scores -= scores.max(1, keepdims=True)
        return scores - np.log(np.exp(scores).sum(1, keepdims=True))

    def objective(point: Array) -> float:
        return (ridge * point**2).sum() / 2 - (cost * log_chances(point))[truth].sum()

    def newton_step(chances: Array, descent: Array) -> Array:
        variance = cost * (chances * (1 - chances)).mean(1, keepdims=True)
        scaled = design * np.sqrt(variance)
        preconditioner = np.linalg.inv(scaled.T @ scaled + np.diag(ridge[:, 0] + 1e-12))
        step, residual = np.zeros_like(descent), descent.copy()
        direction = preconditioner @ residual
        size = first_size = np.vdot(residual, direction)
        for _ in range(MAX_STEPS):
            if size <= 1e-4 * first_size:
                break
            moved = chances * (design @ direction)
            curved = design.T @ (cost * (moved - chances * moved.sum(1, keepdims=True)))
            curved += ridge * direction
            length = size / np.vdot(direction, curved)
            step, residual = step + length * direction, residual - length * curved
            eased, last_size = preconditioner @ residual, size
            size = np.vdot(residual, eased)
            direction = eased + size / last_size * direction
        return step

    point = np.zeros((design.shape[1], truth.shape[1]))
    for _ in range(MAX_STEPS):
        chances, current = np.exp(log_chances(point)), objective(point)
        descent = design.T @ (cost * (truth - chances)) - ridge * point
        # Adding the same to every group's bias changes nothing, so no step may go that way.
        step = newton_step(chances, descent - descent.mean(1, keepdims=True))
        while objective(point + step) > current * (1 + 1e-12):
            step /= 2
        point += step
        if np.abs(design @ step).max() < 1e-6:
            break
    return point


def fit(X: Array, labels: Array, C: float) -> tuple[Array, Array]:
    """Weights and bias. Several groups have a column each."""
    narrow = X
    if X.shape[1] > len(X):  # one column per person gives the same inner products
        gram = X @ X.T
        narrow = np.linalg.cholesky(gram + (1e-13 * gram.trace() or 1e-30) * np.eye(len(X)))
    solve = _several_groups if is_several(labels) else _two_groups
    point = solve(np.column_stack([narrow, np.ones(len(X))]), labels, C * class_weights(labels))
    weights = point[:-1] if narrow is X else X.T @ np.linalg.solve(narrow.T, point[:-1])
    return weights, np.array(point[-1])
