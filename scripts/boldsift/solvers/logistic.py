"""scikit-learn's ridge logistic regression with balanced classes, by damped Newton steps."""

import numpy as np

from boldsift.arrays import Array
from boldsift.solvers.solution import class_weights

MAX_STEPS = 100


def fit(X: Array, positive: Array, C: float) -> tuple[Array, Array]:
    """Weights and bias."""
    y, cost, narrow = np.where(positive, 1.0, -1.0), C * class_weights(positive), X
    if X.shape[1] > len(X):  # one column per person gives the same inner products
        gram = X @ X.T
        narrow = np.linalg.cholesky(gram + (1e-13 * gram.trace() or 1e-30) * np.eye(len(X)))
    design = np.column_stack([narrow, np.ones(len(X))])
    ridge = np.r_[np.ones(narrow.shape[1]), 0]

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
    weights = point[:-1] if narrow is X else np.linalg.solve(narrow.T, point[:-1]) @ X
    return weights, np.array(point[-1])
