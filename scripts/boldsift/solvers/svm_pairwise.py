"""SVMs on a kernel, by sequential minimal optimisation."""

import numpy as np

from boldsift.arrays import Array
from boldsift.solvers.compiled import FAST, compiled

TOLERANCE = 1e-6  # on the most violating pair; LIBSVM's default is 1e-3
MAX_STEPS = 10_000_000
# Stepping past each pair's optimum halves the steps of a hard problem, and slows an easy one.
RELAXATION, PLAIN_STEPS = 1.35, 250
PLACE_BITS, SIZE_BITS = (1 << 20) - 1, (1 << 63) - 1


@compiled()
def _place_of_largest(values: Array) -> int:
    """To nine digits. Floats order as integers do, so one pass on vectors can carry the place."""
    bits, largest = values.view(np.int64), -SIZE_BITS
    for k in range(len(bits)):
        ordered = bits[k] ^ (bits[k] >> 63 & SIZE_BITS)
        largest = max(largest, ordered & ~PLACE_BITS | k)
    return largest & PLACE_BITS


@compiled(fastmath=FAST, error_model="numpy")
def ascend(kernel: Array, y: Array, low: Array, high: Array) -> Array:
    """The signed coefficients c, between `low` and `high`; `slack` is y - Kc.

    The kernel has a row for each person and a column for each hinge. People may have several.
    """
    size, people, c, slack = len(y), len(kernel), np.zeros(len(y)), y.copy()
    diagonal = np.array([kernel[k % people, k] for k in range(size)])
    rising, gains = np.where(c < high, slack, -1e300), np.empty(size)
    for step in range(MAX_STEPS):
        i = _place_of_largest(rising)
        top, square, first, widest = slack[i], diagonal[i], kernel[i % people], 0.0
        for k in range(size):
            rise = max(top - slack[k], 0.0) * (c[k] > low[k])
            gains[k] = rise * rise / max(square + diagonal[k] - 2 * first[k], 1e-12)
            widest = max(widest, rise)
        if widest < TOLERANCE:
            break
        j = _place_of_largest(gains)
        up, down, second = high[i] - c[i], c[j] - low[j], kernel[j % people]
        best = (top - slack[j]) / max(square + diagonal[j] - 2 * first[j], 1e-12)
        move = min(best if step < PLAIN_STEPS else RELAXATION * best, up, down)
        c[i] = high[i] if move == up else c[i] + move
        c[j] = low[j] if move == down else c[j] - move
        for k in range(size):
            slack[k] -= move * (first[k] - second[k])
        for k in range(size):
            rising[k] = slack[k] - 1e300 * (c[k] >= high[k])
    return c
