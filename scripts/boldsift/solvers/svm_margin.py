"""Linear SVMs with few features for their people, by an active-set method on the dual.

Such classes overlap or barely part, and pairwise ascent then needs thousands of steps. Here the
hinges on the margin move together and stay on it, while others join or leave one at a time. That
ends on the exact optimum, and in a few steps if it starts from a like problem's.

A hinge's `slack` is its aim less its fitted value. All on the margin have the same: the bias.
"""

from typing import NamedTuple

import numpy as np

from boldsift.arrays import Array
from boldsift.solvers.compiled import FAST, compiled, internal

TOLERANCE = 1e-9  # on a slack
INDEPENDENT = 1e-7  # the share of a hinge's squared norm that the margin must not explain
STEPS_PER_HINGE = 200
WINDOW = 256  # hinges that are searched for the next to join, so that a step's cost is bounded


class _Margin(NamedTuple):
    """Its hinges come first in `members`; their number is passed beside it.

    The coefficients sum to 0, so adding `offset` to every inner product changes nothing. It makes
    the members' products positive definite.
    """

    members: Array
    is_member: Array
    lower: Array  # the Cholesky factor of their products, with the diagonal inverted
    ones: Array  # lower^-1 1
    offset: float


@internal
def _dot(rows: Array, row: int, vector: Array, count: int) -> float:
    total = 0.0
    for k in range(count):
        total += rows[row, k] * vector[k]
    return total


@internal
def _add(rows: Array, row: int, factor: float, vector: Array, count: int) -> None:
    for k in range(count):
        vector[k] += factor * rows[row, k]


@internal
def _forward(lower: Array, size: int, x: Array) -> None:
    for i in range(size):
        x[i] = (x[i] - _dot(lower, i, x, i)) * lower[i, i]


@internal
def _backward(lower: Array, size: int, x: Array) -> None:
    for i in range(size - 1, -1, -1):
        x[i] *= lower[i, i]
        _add(lower, i, -x[i], x, i)


@internal
def _project(X: Array, margin: _Margin, size: int, hinge: int) -> float:
    """Writes the factor's next row for this hinge. Gives its squared distance from the members."""
    members, row, features = margin.members, margin.lower[size], X[hinge]
    for at in range(size):
        row[at] = _dot(X, members[at], features, len(features)) + margin.offset
    _forward(margin.lower, size, row)
    square = _dot(X, hinge, features, len(features)) + margin.offset
    return max(square - _dot(margin.lower, size, row, size), 1e-15 * square)


@internal
def _join(margin: _Margin, size: int, hinge: int, distance: float) -> None:
    """After `_project`."""
    inverse = margin.lower[size, size] = 1 / np.sqrt(distance)
    margin.ones[size] = (1 - _dot(margin.lower, size, margin.ones, size)) * inverse
    margin.members[size], margin.is_member[hinge] = hinge, True


@internal
def _leave(margin: _Margin, size: int, place: int) -> None:
    """Drops a row of the factor, and rotates the later ones back to a triangle."""
    members, is_member, lower, ones, _ = margin
    is_member[members[place]] = False
    for i in range(place, size - 1):
        members[i] = members[i + 1]
        kept, cleared = lower[i + 1, i], 1 / lower[i + 1, i + 1]
        inverse = 1 / np.sqrt(kept * kept + cleared * cleared)
        cos, sin = kept * inverse, cleared * inverse
        for k in range(i):
            lower[i, k] = lower[i + 1, k]
        lower[i, i] = inverse
        for later in range(i + 2, size):
            first, second = lower[later, i], lower[later, i + 1]
            lower[later, i] = cos * first + sin * second
            lower[later, i + 1] = cos * second - sin * first
        ones[i], ones[i + 1] = cos * ones[i] + sin * ones[i + 1], cos * ones[i + 1] - sin * ones[i]


@internal
def _balance(margin: _Margin, size: int, total: float, move: Array) -> float:
    """From lower^-1 (the wanted change of the members' values) to their move, which has this sum.

    The bias makes up for that. Gives what it adds to the move's curvature.
    """
    ones, overlap, square = margin.ones, 0.0, 0.0
    for at in range(size):
        overlap += ones[at] * move[at]
        square += ones[at] * ones[at]
    shift = (total - overlap) / square
    for at in range(size):
        move[at] += shift * ones[at]
    _backward(margin.lower, size, move)
    return shift * shift * square


@internal
def _advance(
    X: Array, bounds: Array, c: Array, weights: Array, members: Array, move: Array, longest: float
) -> tuple[float, int]:
    """Moves the members' coefficients. Gives how far, and the place of any that a bound stopped."""
    length, stopped = longest, -1
    for at in range(len(members)):
        room = bounds[int(move[at] > 0), members[at]] - c[members[at]]
        if abs(room) < length * abs(move[at]):
            length, stopped = abs(room / move[at]), at
    for at in range(len(members)):
        c[members[at]] += length * move[at]
        _add(X, members[at], length * move[at], weights, len(weights))
    if stopped >= 0:
        c[members[stopped]] = bounds[int(move[stopped] > 0), members[stopped]]
    return length, stopped


@internal
def _settle(
    X: Array, aims: Array, bounds: Array, c: Array, weights: Array, margin: _Margin, size: int
) -> int:
    """Makes the members' slacks equal, dropping those that reach a bound. Gives how many remain."""
    members, move = margin.members, np.empty(size)
    while size > 1:
        for at in range(size):
            move[at] = aims[members[at]] - _dot(X, members[at], weights, len(weights))
        _forward(margin.lower, size, move)
        _balance(margin, size, 0.0, move)
        stopped = _advance(X, bounds, c, weights, members[:size], move, 1.0)[1]
        if stopped < 0:
            break
        _leave(margin, size, stopped)
        size -= 1
    return size


@internal
def _enter(
    X: Array,
    bounds: Array,
    c: Array,
    weights: Array,
    margin: _Margin,
    size: int,
    hinge: int,
    excess: float,
) -> int:
    """Moves a hinge whose slack exceeds the bias by this, until it meets the margin or a bound."""
    sign, slope, move = np.sign(excess), abs(excess), np.empty(size)
    while True:
        distance = _project(X, margin, size, hinge)
        if size == 0:
            break
        for at in range(size):
            move[at] = -sign * margin.lower[size, at]
        curvature = distance + _balance(margin, size, -sign, move)
        bound = bounds[int(sign > 0), hinge]
        room = abs(bound - c[hinge])
        is_full = size > X.shape[1]  # nothing curves then, and no more can join
        longest = room if is_full else min(room, slope / curvature)
        length, stopped = _advance(X, bounds, c, weights, margin.members[:size], move, longest)
        _add(X, hinge, sign * length, weights, len(weights))
        if stopped < 0 and length == room:
            c[hinge] = bound
            return size
        c[hinge] += sign * length
        if stopped < 0:
            break
        slope = max(slope - length * curvature, 0.0)
        _leave(margin, size, stopped)
        size -= 1
    _join(margin, size, hinge, distance)
    return size + 1


@compiled(fastmath=FAST, error_model="numpy")
def fit(features: Array, aims: Array, bounds: Array, c: Array) -> Array:
    """The weights for (hinges, features) data, and (2, hinges) bounds of the signed coefficients.

    Those are `c`. They start within their bounds with a sum of 0, and are solved in place.
    """
    hinges, width = features.shape
    X, mean = np.empty_like(features), np.full(hinges, 1 / hinges) @ features
    for hinge in range(hinges):
        for k in range(width):
            X[hinge, k] = features[hinge, k] - mean[k]
    most, offset = min(hinges, width + 1) + 2, X.ravel() @ X.ravel() / max(X.size, 1) or 1.0
    members, is_member = np.zeros(most, np.int64), np.zeros(hinges, np.bool_)
    margin = _Margin(members, is_member, np.empty((most, most)), np.empty(most), offset)
    weights, size = c @ X, 0
    for hinge in range(hinges):
        if bounds[0, hinge] < c[hinge] < bounds[1, hinge] and size <= width:
            distance = _project(X, margin, size, hinge)
            if distance > INDEPENDENT * width * offset:
                _join(margin, size, hinge, distance)
                size += 1
    size = _settle(X, aims, bounds, c, weights, margin, size)

    hinge, is_settled = 0, True
    for _ in range(STEPS_PER_HINGE * hinges):
        bias = aims[members[0]] - _dot(X, members[0], weights, width)
        worst, largest = -1, TOLERANCE
        for searched in range(hinges):
            if searched >= WINDOW and worst >= 0:
                break
            hinge = hinge + 1 if hinge + 1 < hinges else 0
            if not is_member[hinge]:
                excess = aims[hinge] - _dot(X, hinge, weights, width) - bias
                if abs(excess) > abs(largest) and c[hinge] != bounds[int(excess > 0), hinge]:
                    worst, largest = hinge, excess
        if worst >= 0:
            size, is_settled = _enter(X, bounds, c, weights, margin, size, worst, largest), False
        elif is_settled:
            break
        else:  # which removes the rounding errors that the steps have gathered
            size, is_settled = _settle(X, aims, bounds, c, weights, margin, size), True
    return weights
