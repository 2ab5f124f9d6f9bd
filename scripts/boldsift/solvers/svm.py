"""LIBSVM's C-SVC problem on a precomputed kernel, with the classes weighted equally.

Nested leave-one-out needs hundreds of thousands of tiny SVMs, so a stack of them is one call.
"""

import numpy as np
from numba import njit

from boldsift.arrays import Array
from boldsift.solvers.solution import class_weights

TOLERANCE = 1e-6  # on the most violating pair; LIBSVM's default is 1e-3
MAX_STEPS = 10_000_000


@njit(cache=True, fastmath=True)
def _pairwise_ascent(kernel: Array, low: Array, high: Array, c: Array, slack: Array) -> float:
    """Sequential minimal optimisation on signed coefficients; `slack` is y - Kc. Gives the bias."""
    size = len(c)
    top = bottom = 0.0
    for _ in range(MAX_STEPS):
        top, i = -1e300, 0
        for k in range(size):
            if c[k] < high[k] and slack[k] > top:
                top, i = slack[k], k
        bottom, j, best, best_curve = 1e300, 0, 0.0, 1.0
        for k in range(size):
            if c[k] > low[k]:
                bottom = min(bottom, slack[k])
                rise = top - slack[k]
                curve = max(kernel[i, i] + kernel[k, k] - 2 * kernel[i, k], 1e-12)
                if rise > 0 and rise * rise * best_curve > best * curve:
                    j, best, best_curve = k, rise * rise, curve
        if top - bottom < TOLERANCE:
            break
        up, down = high[i] - c[i], c[j] - low[j]
        move = min((top - slack[j]) / best_curve, up, down)
        c[i] = high[i] if move == up else c[i] + move
        c[j] = low[j] if move == down else c[j] - move
        for k in range(size):
            slack[k] -= move * (kernel[i, k] - kernel[j, k])
    return (top + bottom) / 2


@njit(cache=True)
def _fit_stack(kernels: Array, y: Array, low: Array, high: Array) -> tuple[Array, Array]:
    coefficients, biases = np.zeros((len(kernels), len(y))), np.zeros(len(kernels))
    for at in range(len(kernels)):
        biases[at] = _pairwise_ascent(kernels[at], low, high, coefficients[at], y.copy())
    return coefficients, biases


def fit(kernels: Array, positive: Array, C: float = 1.0) -> tuple[Array, Array]:
    """For (..., n, n) kernels: coefficients (..., n) and biases (...).

    A decision value is kernel row @ coefficients + bias.
    """
    y = np.where(positive, 1.0, -1.0)
    bound = C * class_weights(positive) * y
    stack = np.ascontiguousarray(kernels, float).reshape(-1, len(y), len(y))
    coefficients, biases = _fit_stack(stack, y, np.minimum(bound, 0), np.maximum(bound, 0))
    return coefficients.reshape(kernels.shape[:-1]), biases.reshape(kernels.shape[:-2])
