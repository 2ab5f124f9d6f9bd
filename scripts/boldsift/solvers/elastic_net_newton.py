"""The elastic net along a path of penalties, by Newton's method on its dual.

The dual has one variable per subject, the residual r, and a = shrink(X'r, l1) / l2. It is piecewise
quadratic, so Newton's method ends on the exact optimum once it has found the active features.
Where l2 is too small for that, a proximal term stands in for it and is re-centred until the
optimality conditions hold.

Each pair of penalties is solved on the features that are nearly active, and the rest are checked.
"""

import numpy as np

from boldsift.arrays import Array
from boldsift.solvers.compiled import FAST, compiled, internal

TOLERANCE = 1e-9  # on the optimality conditions, relative to the largest |X'y|
MAX_STEPS = 2000
# The proximal weight's first and last value, relative to the mean squared norm of a feature.
FIRST_PROXIMAL, LAST_PROXIMAL = 3e-3, 1e-7
SMALL_L2 = 1e-4  # on the same scale: below it, the proximal term is needed
SMALL_SYSTEM = 128  # unknowns; up to here, LAPACK's copies and blocks cost more than they save
NEAR = 0.5  # the share of l1 above which a feature's pull makes it worth following
MANY_FEATURES = 16  # per subject; with fewer, following all costs less than checking


@internal
def _shrink(value: float, l1: float, signed: bool) -> float:
    return max(value - l1, 0.0) + (min(value + l1, 0.0) if signed else 0.0)


@internal
def _dot(features: Array, feature: int, vector: Array) -> float:
    total = 0.0
    for i in range(len(vector)):
        total += features[feature, i] * vector[i]
    return total


@internal
def _add(features: Array, feature: int, factor: float, vector: Array) -> None:
    for i in range(len(vector)):
        vector[i] += factor * features[feature, i]


@internal
def _factor(matrix: Array) -> None:
    """Its lower triangle becomes the Cholesky factor. Four rows at a time share each loaded row."""
    size = len(matrix)
    for j in range(size):
        total = matrix[j, j]
        for k in range(j):
            total -= matrix[j, k] * matrix[j, k]
        matrix[j, j] = np.sqrt(total)
        inverse, first = 1 / matrix[j, j], j + 1 + (size - j - 1) % 4
        for i in range(j + 1, first):
            total = matrix[i, j]
            for k in range(j):
                total -= matrix[i, k] * matrix[j, k]
            matrix[i, j] = total * inverse
        for i in range(first, size, 4):
            a, b, c, d = matrix[i, j], matrix[i + 1, j], matrix[i + 2, j], matrix[i + 3, j]
            for k in range(j):
                a -= matrix[i, k] * matrix[j, k]
                b -= matrix[i + 1, k] * matrix[j, k]
                c -= matrix[i + 2, k] * matrix[j, k]
                d -= matrix[i + 3, k] * matrix[j, k]
            matrix[i, j], matrix[i + 1, j] = a * inverse, b * inverse
            matrix[i + 2, j], matrix[i + 3, j] = c * inverse, d * inverse


@internal
def _solve_positive_definite(matrix: Array, ridge: float, x: Array) -> None:
    """x becomes (matrix + ridge I)^-1 x. The matrix is spoilt."""
    for i in range(len(x)):
        matrix[i, i] += ridge
    if len(x) > SMALL_SYSTEM:
        matrix = np.ascontiguousarray(np.linalg.cholesky(matrix.T))
    else:
        _factor(matrix)
    for i in range(len(x)):
        total = x[i]
        for k in range(i):
            total -= matrix[i, k] * x[k]
        x[i] = total / matrix[i, i]
    for i in range(len(x) - 1, -1, -1):
        solved = x[i] = x[i] / matrix[i, i]
        for k in range(i):
            x[k] -= matrix[i, k] * solved


@internal
def _rows(features: Array, chosen: Array) -> Array:
    rows = np.empty((len(chosen), features.shape[1]))
    for at in range(len(chosen)):
        for i in range(features.shape[1]):
            rows[at, i] = features[chosen[at], i]
    return rows


@internal
def _among(features: Array, products: Array, chosen: Array) -> Array:
    """The chosen features' inner products."""
    if not len(products):
        rows = _rows(features, chosen)
        return rows @ rows.T
    block = np.empty((len(chosen), len(chosen)))
    for at in range(len(chosen)):
        for other in range(at + 1):
            block[at, other] = block[other, at] = products[chosen[at], chosen[other]]
    return block


@internal
def _correct(gram: Array, features: Array, chosen: Array, sign: float) -> None:
    """Adds or subtracts these features' share of XX'."""
    if len(chosen):
        rows = _rows(features, chosen)
        share = rows.T @ rows
        for i in range(len(gram)):
            _add(share, i, sign, gram[i])


@internal
def _step_length(
    z: Array, dz: Array, slope: float, curve: float, l1: float, ridge: float, signed: bool
) -> float:
    """Minimise the dual along a direction, by Newton's method kept inside a bracket."""
    low, high, t = 0.0, 1.0, 1.0
    for _ in range(30):
        first = second = 0.0
        for j in range(len(z)):
            shrunk = _shrink(z[j] + t * dz[j], l1, signed)
            first += shrunk * dz[j]
            second += dz[j] * dz[j] if shrunk != 0 else 0.0
        first, second = slope + t * curve + first / ridge, curve + second / ridge
        if abs(first) <= 1e-3 * t * second and (t == 1 or abs(first) <= 1e-3 * t * curve):
            break
        if first < 0:
            if t == 1:
                break
            low = t
        else:
            high = t
        t -= first / second
        if not low < t < high:
            t = (low + high) / 2
    return t


@internal
def _newton(
    features: Array,
    products: Array,
    followed: Array,
    y: Array,
    l1: float,
    ridge: float,
    signed: bool,
    r: Array,
    z: Array,
    gram: Array,
    in_gram: Array,
    budget: int,
) -> int:
    """Minimise the dual in place, for the followed features alone. Returns the steps taken.

    z is their X'r plus any proximal shift. `products` is X'X, or empty. `gram` is XX' over the
    features marked in `in_gram`. It is kept from call to call, and only corrected for those that
    enter or leave.
    """
    count, subjects = len(followed), len(y)
    chosen, leaving, dz = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count)
    for step in range(1, budget + 1):
        active, direction = 0, y - r  # it starts as the steepest descent
        for j in range(count):
            chosen[active] = j
            active += _shrink(z[j], l1, signed) != 0
        for at in range(active):
            weight = _shrink(z[chosen[at]], l1, signed) / ridge
            chosen[at] = followed[chosen[at]]
            _add(features, chosen[at], -weight, direction)
        if active >= (subjects if len(products) else subjects / 2):
            entered = left = 0
            for j in range(count):
                feature, now = followed[j], _shrink(z[j], l1, signed) != 0
                chosen[entered] = leaving[left] = feature
                entered += now & (not in_gram[feature])
                left += in_gram[feature] & (not now)
                in_gram[feature] = now
            _correct(gram, features, chosen[:entered], 1.0)
            _correct(gram, features, leaving[:left], -1.0)
            _solve_positive_definite(gram.copy(), ridge, direction)
            for i in range(subjects):
                direction[i] *= ridge
        elif active:
            inner = np.empty(active)
            for at in range(active):
                inner[at] = _dot(features, chosen[at], direction)
            _solve_positive_definite(_among(features, products, chosen[:active]), ridge, inner)
            for at in range(active):
                _add(features, chosen[at], -inner[at], direction)

        if count == len(features):
            np.dot(features, direction, dz)
        else:
            for j in range(count):
                dz[j] = _dot(features, followed[j], direction)
        crossings = 0
        for j in range(count):
            before, after = _shrink(z[j], l1, signed), _shrink(z[j] + dz[j], l1, signed)
            crossings += ((before > 0) != (after > 0)) | ((before < 0) != (after < 0))
        t, curve = 1.0, direction @ direction
        if crossings:
            t = _step_length(z, dz, r @ direction - y @ direction, curve, l1, ridge, signed)
        for i in range(subjects):
            r[i] += t * direction[i]
        for j in range(count):
            z[j] += t * dz[j]
        if not crossings or curve <= 1e-26 * (y @ y):
            return step
    return budget


@internal
def _minimise(
    features: Array,
    products: Array,
    y: Array,
    l1: float,
    ridge: float,
    signed: bool,
    r: Array,
    z: Array,
    shift: Array,
    gram: Array,
    in_gram: Array,
    budget: int,
) -> int:
    """As `_newton`, for all features. It follows more of them until no other is active."""
    count, steps = len(features), 0
    is_followed, places = in_gram.copy(), np.empty(count, np.int64)
    follows_all = count < MANY_FEATURES * len(y) or l1 == 0
    while True:
        size = 0
        for j in range(count):
            is_followed[j] |= follows_all | (_shrink(z[j] + shift[j], NEAR * l1, signed) != 0)
            places[size] = j
            size += is_followed[j]
        followed, shifted = places[:size], np.empty(size)
        for at in range(size):
            shifted[at] = z[followed[at]] + shift[followed[at]]
        steps += _newton(
            features,
            products,
            followed,
            y,
            l1,
            ridge,
            signed,
            r,
            shifted,
            gram,
            in_gram,
            budget - steps,
        )
        missed = 0
        if size < count:
            np.dot(features, r, z)
            for j in range(count):
                missed += (_shrink(z[j] + shift[j], l1, signed) != 0) & (not is_followed[j])
        for at in range(size):
            z[followed[at]] = shifted[at] - shift[followed[at]]
        if not missed or steps >= budget:
            return steps


@compiled(fastmath=FAST)
def path(
    features: Array,
    products: Array,
    y: Array,
    pull: Array,
    pairs: Array,
    order: Array,
    neighbours: Array,
    signed: bool,
    scale: float,
    largest: float,
    weights: Array,
) -> tuple[Array, Array, Array, Array]:
    """The weights are solved in place, from where they are or else from earlier pairs'.

    `pull` is X'y. Gives each pair's steps, whether it converged, its r and its X'r.
    """
    count, subjects = features.shape
    steps, converged = np.zeros(len(pairs), np.int64), np.zeros(len(pairs), np.bool_)
    residuals, pulls = np.zeros((len(pairs), subjects)), np.zeros((len(pairs), count))
    gram, in_gram = np.zeros((subjects, subjects)), np.zeros(count, np.bool_)
    last_r, last_z, last_l1 = y, pull, largest
    previous, shift = np.zeros(count), np.zeros(count)
    for k in order:
        l1, l2, a, r, z = pairs[k, 0], pairs[k, 1], weights[k], residuals[k], pulls[k]
        if a.any():
            np.dot(a, features, r)
            for i in range(subjects):
                r[i] = y[i] - r[i]
            np.dot(features, r, z)
            previous = a.copy()
        elif neighbours[k, 0] >= 0:  # r / l1 changes as it did one step away in the grid
            for corner in range(3):
                other = neighbours[k, corner]
                factor = (-1 if corner == 2 else 1) * l1 / pairs[other, 0]
                _add(residuals, other, factor, r)
                _add(pulls, other, factor, z)
        else:
            # Scaling the residual with l1 keeps the active features, where a lower l1 alone would
            # let nearly all in. No optimal residual is longer than y.
            factor = 1.0
            if last_l1 > 0 and last_r @ last_r > 0:
                factor = min(l1 / last_l1, np.sqrt((y @ y) / (last_r @ last_r)))
            np.multiply(last_r, factor, r)
            np.multiply(last_z, factor, z)
        last_r, last_z, last_l1 = r, z, min(l1, largest)
        proximal = FIRST_PROXIMAL * scale if l2 < SMALL_L2 * scale else 0.0
        while steps[k] < MAX_STEPS and not converged[k]:
            np.multiply(previous, proximal, shift)
            ridge, budget = l2 + proximal, MAX_STEPS - steps[k]
            taken = _minimise(
                features, products, y, l1, ridge, signed, r, z, shift, gram, in_gram, budget
            )
            steps[k] += taken
            moved = 0.0
            for j in range(count):
                a[j] = _shrink(z[j] + shift[j], l1, signed) / ridge
                moved = max(moved, abs(a[j] - previous[j]))
                previous[j] = a[j]
            converged[k] = steps[k] < MAX_STEPS and proximal * moved <= TOLERANCE * largest
            if proximal:  # gently, while features still enter and leave
                proximal = max(proximal * (0.5 if taken > 1 else 0.1), LAST_PROXIMAL * scale)
    return steps, converged, residuals, pulls
