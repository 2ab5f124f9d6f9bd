"""scikit-learn's ridge logistic regression with balanced classes, solved in subject space."""

import numpy as np

from boldsift.arrays import Array
from boldsift.solvers.solution import class_weights

MAX_STEPS = 100


def fit_kernel(kernel: Array, positive: Array, C: float) -> tuple[Array, Array]:
    """Coefficients and bias, by damped Newton steps. The weights are coefficients @ X."""
    y, cost, size = np.where(positive, 1.0, -1.0), C * class_weights(positive), len(positive)

    def objective(point: Array) -> float:
        fitted = kernel @ point[:-1]
        return cost @ np.logaddexp(0, -y * (fitted + point[-1])) + point[:-1] @ fitted / 2

    point = np.zeros(size + 1)
    for _ in range(MAX_STEPS):
        doubt = (1 - np.tanh(y * (kernel @ point[:-1] + point[-1]) / 2)) / 2
        curvature = cost * doubt * (1 - doubt)
        # At the optimum each coefficient is its person's weighted doubt, and they sum to zero.
        system = np.block(
            [[np.eye(size) + curvature[:, None] * kernel, curvature[:, None]], [np.ones(size), 0]]
        )
        step = np.linalg.solve(system, np.r_[cost * y * doubt - point[:-1], -point[:-1].sum()])
        current = objective(point)
        while objective(point + step) > current * (1 + 1e-12):
            step /= 2
        point += step
        if np.abs(kernel @ step[:-1] + step[-1]).max() < 1e-6:
            break
    return point[:-1], np.array(point[-1])


def fit(X: Array, positive: Array, C: float) -> tuple[Array, Array]:
    """Weights and bias."""
    coefficients, bias = fit_kernel(X @ X.T, positive, C)
    return coefficients @ X, bias
