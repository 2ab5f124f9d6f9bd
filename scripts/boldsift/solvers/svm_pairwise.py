"""SVMs on a kernel, by sequential minimal optimisation."""

import numpy as np

from boldsift.arrays import Array
from boldsift.solvers.compiled import FAST, compiled

TOLERANCE = 1e-6  # on the most violating pair; LIBSVM's default is 1e-3
MAX_STEPS = 10_000_000


@compiled(fastmath=FAST)
def _place_of_largest(values: Array) -> int:
    """In two passes, of which the first runs on vectors."""
    largest, at = -1e300, 0
    for k in range(len(values)):
        largest = max(largest, values[k])
    while values[at] < largest:
        at += 1
    return at


@compiled(fastmath=FAST, error_model="numpy")
def ascend(kernel: Array, y: Array, low: Array, high: Array) -> Array:
    """The signed coefficients c, between `low` and `high`; `slack` is y - Kc."""
    size, c, slack, diagonal = len(y), np.zeros(len(y)), y.copy(), np.diag(kernel)
    rising, gains = np.where(c < high, slack, -1e300), np.empty(size)
    for _ in range(MAX_STEPS):
        i = _place_of_largest(rising)
        top, own, first, widest = slack[i], diagonal[i], kernel[i], 0.0
        for k in range(size):
            rise = max(top - slack[k], 0.0) * (c[k] > low[k])
            gains[k] = rise * rise / max(own + diagonal[k] - 2 * first[k], 1e-12)
            widest = max(widest, rise)
        if widest < TOLERANCE:
            break
        j = _place_of_largest(gains)
        up, down, second = high[i] - c[i], c[j] - low[j], kernel[j]
        move = min((top - slack[j]) / max(own + diagonal[j] - 2 * first[j], 1e-12), up, down)
        c[i] = high[i] if move == up else c[i] + move
        c[j] = low[j] if move == down else c[j] - move
        for k in range(size):
            slack[k] -= move * (first[k] - second[k])
        for k in range(size):
            rising[k] = slack[k] - 1e300 * (c[k] >= high[k])
    return c
