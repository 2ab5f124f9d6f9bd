"""The elastic net, signed or non-negative: min |y - Xa|^2 / 2 + l1 |a|_1 + l2 |a|^2 / 2.

The dual has one variable per subject, the residual r, and a = shrink(X'r, l1) / l2. It is piecewise
quadratic, so Newton's method ends on the exact optimum once it has found the active features.
Where l2 is too small for that, a proximal term stands in for it and is re-centred until the
optimality conditions hold.

Most features never become active. A long grid is solved on the likely ones, and the rest checked.
"""

import numpy as np
from numpy.typing import ArrayLike

from boldsift.arrays import Array
from boldsift.solvers.compiled import compiled
from boldsift.solvers.solution import Penalties, Solution, finite, penalty_pairs, targets

TOLERANCE = 1e-9  # on the optimality conditions, relative to the largest |X'y|
MAX_STEPS = 2000
# The proximal weight's first and last value, relative to the mean squared norm of a feature.
FIRST_PROXIMAL, LAST_PROXIMAL = 3e-3, 1e-7
SMALL_L2 = 1e-4  # on the same scale: below it, the proximal term is needed
LONG_GRID = (
    12  # pairs of penalties; with fewer, finding the likely features costs more than it saves
)
FEWEST_WORKING = 128  # features
MOST_PRODUCTS = 400  # working features, whose inner products are then all taken at once


@compiled(fastmath=True)
def _shrink(value: float, l1: float, signed: bool) -> float:
    return max(value - l1, 0.0) + (min(value + l1, 0.0) if signed else 0.0)


@compiled(fastmath=True)
def _solve_positive_definite(matrix: Array, ridge: float, right: Array) -> Array:
    """(matrix + ridge I)^-1 right."""
    size = len(right)
    shifted = matrix.copy()
    for i in range(size):
        shifted[i, i] += ridge
    lower = np.linalg.cholesky(shifted)
    x = right.copy()
    for i in range(size):
        x[i] /= lower[i, i]
        for k in range(i + 1, size):
            x[k] -= lower[k, i] * x[i]
    for i in range(size - 1, -1, -1):
        total = x[i]
        for k in range(i + 1, size):
            total -= lower[k, i] * x[k]
        x[i] = total / lower[i, i]
    return x


@compiled(fastmath=True)
def _among(products: Array, chosen: Array, count: int) -> Array:
    block = np.empty((count, count))
    for at in range(count):
        row = products[chosen[at]]
        for other in range(count):
            block[at, other] = row[chosen[other]]
    return block


@compiled(fastmath=True)
def _rows(features: Array, chosen: Array, count: int) -> Array:
    rows = np.empty((count, features.shape[1]))
    for at in range(count):
        for i in range(features.shape[1]):
            rows[at, i] = features[chosen[at], i]
    return rows


@compiled(fastmath=True)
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


@compiled(fastmath=True)
def _newton(
    features: Array,
    products: Array,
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
    """Minimise the dual in place; z is X'r plus any proximal shift. Returns the steps taken.

    `products` is X'X, or empty. `gram` is XX' over the features marked in `in_gram`. It is kept
    from call to call and only corrected for the features that enter or leave.
    """
    count, subjects = features.shape
    chosen, leaving = np.empty(count, np.int64), np.empty(count, np.int64)
    for step in range(1, budget + 1):
        active = 0
        gradient = r - y
        for j in range(count):
            shrunk = _shrink(z[j], l1, signed)
            if shrunk != 0:
                chosen[active] = j
                active += 1
                weight = shrunk / ridge
                for i in range(subjects):
                    gradient[i] += weight * features[j, i]
        if active == 0:
            direction = -gradient
        elif active < (subjects if len(products) else subjects / 2):
            rows = _rows(features, chosen, active)
            block = _among(products, chosen, active) if len(products) else rows @ rows.T
            inner = _solve_positive_definite(block, ridge, rows @ gradient)
            direction = inner @ rows - gradient
        else:
            entered = left = 0
            for j in range(count):
                now = _shrink(z[j], l1, signed) != 0
                if now and not in_gram[j]:
                    chosen[entered] = j
                    entered += 1
                elif in_gram[j] and not now:
                    leaving[left] = j
                    left += 1
                in_gram[j] = now
            if entered:
                rows = _rows(features, chosen, entered)
                gram += rows.T @ rows
            if left:
                rows = _rows(features, leaving, left)
                gram -= rows.T @ rows
            direction = _solve_positive_definite(gram, ridge, gradient) * -ridge

        dz = features @ direction
        crossings = 0
        for j in range(count):
            before, after = _shrink(z[j], l1, signed), _shrink(z[j] + dz[j], l1, signed)
            crossings += ((before > 0) != (after > 0)) | ((before < 0) != (after < 0))
        t, curve = 1.0, direction @ direction
        if crossings:
            t = _step_length(z, dz, (r - y) @ direction, curve, l1, ridge, signed)
        r += t * direction
        for j in range(count):
            z[j] += t * dz[j]
        if not crossings or curve <= 1e-26 * (y @ y):
            return step
    return budget


@compiled(fastmath=True)
def _path(
    features: Array,
    products: Array,
    y: Array,
    pairs: Array,
    order: Array,
    signed: bool,
    scale: float,
    largest: float,
    weights: Array,
) -> tuple[Array, Array]:
    """The weights are solved in place, from where they are or else from the last pair's."""
    count, subjects = features.shape
    steps, converged = np.zeros(len(pairs), np.int64), np.zeros(len(pairs), np.bool_)
    gram, in_gram = np.zeros((subjects, subjects)), np.zeros(count, np.bool_)
    r, previous, earlier_l1 = y.copy(), np.zeros(count), largest
    for k in order:
        l1, l2, a = pairs[k, 0], pairs[k, 1], weights[k]
        if a.any():
            r, previous, earlier_l1 = y - a @ features, a.copy(), 0.0
        # Scaling the residual with l1 keeps the active features, where a lower l1 alone would let
        # nearly all in. No optimal residual is longer than y.
        if earlier_l1 > 0 and r @ r > 0:
            r *= min(l1 / earlier_l1, np.sqrt((y @ y) / (r @ r)))
        z, earlier_l1 = features @ r, min(l1, largest)
        proximal = FIRST_PROXIMAL * scale if l2 < SMALL_L2 * scale else 0.0
        while steps[k] < MAX_STEPS and not converged[k]:
            for j in range(count):
                z[j] += proximal * previous[j]
            budget = MAX_STEPS - steps[k]
            taken = _newton(
                features, products, y, l1, l2 + proximal, signed, r, z, gram, in_gram, budget
            )
            steps[k] += taken
            moved = 0.0
            for j in range(count):
                a[j] = _shrink(z[j], l1, signed) / (l2 + proximal)
                z[j] -= proximal * previous[j]
                moved = max(moved, abs(a[j] - previous[j]))
                previous[j] = a[j]
            converged[k] = steps[k] < MAX_STEPS and proximal * moved <= TOLERANCE * largest
            if proximal:  # gently, while features still enter and leave
                proximal = max(proximal * (0.5 if taken > 1 else 0.1), LAST_PROXIMAL * scale)
    return steps, converged


class _Grid:
    """A problem's pairs of penalties, and their solutions so far."""

    def __init__(self, X: Array, y: Array, pairs: Array, signed: bool) -> None:
        self.X, self.y, self.pairs, self.signed = X, y, pairs, signed
        self.solution = Solution.empty(len(pairs), X.shape[1:])
        self.largest = float(np.abs(y @ X).max(initial=0))

    def pulls(self, residuals: Array) -> Array:
        """A feature is active where its pull exceeds l1."""
        pulls = residuals @ self.X
        return np.abs(pulls, out=pulls) if self.signed else pulls

    def path(self, features: Array, products: Array, asked: Array, weights: Array) -> None:
        """Solves some of the pairs, for these (features, subjects) alone."""
        pairs = self.pairs[asked]
        # Neighbours start from each other: down one l1 path, and back up the next.
        turn = np.unique(-pairs[:, 1], return_inverse=True)[1]
        order = np.lexsort((pairs[:, 0] * np.where(turn % 2, 1, -1), turn))
        scale = float(np.vdot(features, features)) / max(1, len(features)) or 1.0
        steps, self.solution.converged[asked] = _path(
            features, products, self.y, pairs, order, self.signed, scale, self.largest, weights
        )
        self.solution.iterations[asked] += steps

    def solve_on_few(self, asked: Array, merit: Array) -> Array | None:
        """On the features of the highest merit, and on more until no other would be active.

        Gives the merits that follow from the solutions, or nothing if those need many features.
        A feature that has been active has an infinite merit.
        """
        count = 0
        while True:
            count = max(FEWEST_WORKING, count + count // 8, 2 * np.isinf(merit).sum())
            if count > len(merit) // 3:
                return None
            working = np.sort(np.argpartition(-merit, count)[:count])
            features, places = np.ascontiguousarray(self.X.T[working]), np.ix_(asked, working)
            weights = self.solution.weights[places]
            products = features @ features.T if count <= MOST_PRODUCTS else np.empty((0, 0))
            self.path(features, products, asked, weights)
            self.solution.weights[places] = weights
            excess = self.pulls(self.y - weights @ features)
            excess -= self.pairs[asked, :1]
            merit = np.where(np.isinf(merit), np.inf, excess.max(0))
            merit[working[weights.any(0)]] = np.inf
            excess[:, working] = 0
            if not len(asked := asked[excess.max(1) > TOLERANCE * self.largest]):
                return merit


def solve(X: ArrayLike, y: ArrayLike, penalties: Penalties, signed: bool = True) -> Solution:
    """X is (subjects, features), penalties are (l1, l2) pairs; weights (penalties, features)."""
    data = finite(X, "X", ["subjects", "features"])
    y, pairs = targets(y, len(data)), penalty_pairs(penalties)
    grid, every = _Grid(data, y, pairs, signed), np.arange(len(pairs))
    if len(pairs) >= LONG_GRID:
        densest = np.lexsort((-pairs[:, 1], pairs[:, 0]))[:1]  # it shows which features are likely
        merit = grid.solve_on_few(densest, grid.pulls(y))
        if merit is not None and grid.solve_on_few(every, merit) is not None:
            return grid.solution
        grid.solution.weights[:] = 0
    grid.path(np.ascontiguousarray(data.T), np.empty((0, 0)), every, grid.solution.weights)
    return grid.solution


def solve_each(X: Array, y: Array, penalties: Penalties) -> Solution:
    """Each task of (tasks, subjects, features) data by itself."""
    each = [solve(task, y, penalties) for task in X]
    return Solution(
        np.stack([task.weights for task in each], axis=1),
        np.max([task.iterations for task in each], axis=0),
        np.all([task.converged for task in each], axis=0),
    )
