"""Each person as a combination of the others whose weights sum to 1 and have the least l1 norm.

That norm is least when no weight is negative, so this is least squares on the simplex. All people's
problems share one Gram matrix, so an accelerated gradient step for all of them is one product.
"""

import numpy as np

from boldsift.arrays import Array
from boldsift.solvers.compiled import FAST, compiled

TOLERANCE = 1e-7  # on the largest change of a weight
MAX_STEPS = 5000


@compiled(fastmath=FAST)
def _step(ahead: Array, pull: Array, weights: Array, levels: Array, momenta: Array) -> float:
    """Project each row's gradient step on the simplex, in place. Returns the largest change."""
    largest = 0.0
    for row in range(len(ahead)):
        point, own, target = ahead[row], weights[row], pull[row]
        for k in range(len(point)):
            target[k] += point[k]
        target[row] = -1e30
        level, before = min(levels[row], target.max() - 1e-9), -1.0
        for _ in range(100):  # Newton's method on the level that leaves a sum of 1
            total = count = 0.0
            for k in range(len(point)):
                total += max(target[k] - level, 0.0)
                count += target[k] > level
            if count == before:
                break
            level, before = level + (total - 1) / count, count
        levels[row], uphill = level, 0.0
        for k in range(len(point)):
            target[k] = max(target[k] - level, 0.0)
            uphill += (point[k] - target[k]) * (target[k] - own[k])
            largest = max(largest, abs(target[k] - point[k]))
        momenta[row] = 0 if uphill > 0 else momenta[row] + 1
        carried = momenta[row] / (momenta[row] + 3)
        for k in range(len(point)):
            point[k] = target[k] + carried * (target[k] - own[k])
            own[k] = target[k]
    return largest


def reconstruction_graph(gram: Array) -> Array:
    """(people, people) weights, from the people's inner products."""
    size = len(gram)
    gram = gram / (np.linalg.eigvalsh(gram)[-1] or 1)
    weights, ahead = np.zeros((2, size, size))
    levels, momenta = np.zeros((2, size))
    for _ in range(MAX_STEPS):
        if _step(ahead, gram - ahead @ gram, weights, levels, momenta) < TOLERANCE:
            break
    return weights
