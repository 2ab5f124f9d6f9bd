"""Least squares over several tasks, with a sparsity penalty and a fusion penalty.

    sum_m |y - X_m w_m|^2 / 2  +  fusion * sum_{p<q} |w_p - w_q|_2  +  sparsity * |W|

|W| is the sum of absolute values or, if `grouped`, the sum of each feature's norm over the tasks.

Douglas-Rachford splitting alternates between the loss, whose proximal step is diagonal after one
rotation per task, and the penalties, whose step is one warm-started sweep over their duals.
Every problem starts from zero, so its answer never depends on which others are solved with it.
It stops on a duality gap.
"""

import numpy as np

from boldsift.arrays import Array
from boldsift.solvers.compiled import FAST, compiled, internal
from boldsift.solvers.solution import Solution

Four = tuple[float, float, float, float]

GAP = 9e-5  # relative; leaves room under 1e-4 for rounding
RELAXATION = 1.8
CHECK_EVERY = 10
NEGLIGIBLE, RESOLVED = 1e-12, 1e-3  # singular values, as shares of the largest
# Single precision is twice as fast and nearly always enough; what it cannot certify is redone.
ATTEMPTS = ((np.float32, 8_000), (np.float64, 100_000))


@compiled(fastmath=FAST, inline="always")
def _four_residuals(rows: Array, targets: Array, weights: Array, m: int, i: int) -> Four:
    """Of task m, from row i on. Rows come in fours, to reuse each loaded weight."""
    a, b, c, d = targets[m, i], targets[m, i + 1], targets[m, i + 2], targets[m, i + 3]
    for j in range(rows.shape[2]):
        w = weights[m, j]
        a -= rows[m, i, j] * w
        b -= rows[m, i + 1, j] * w
        c -= rows[m, i + 2, j] * w
        d -= rows[m, i + 3, j] * w
    return a, b, c, d


@compiled(fastmath=FAST, inline="always")
def _add_four_pulls(rows: Array, residuals: Array, m: int, i: int, pulls: Array) -> None:
    a, b, c, d = residuals[m, i], residuals[m, i + 1], residuals[m, i + 2], residuals[m, i + 3]
    for j in range(rows.shape[2]):
        pulls[m, j] += (
            a * rows[m, i, j]
            + b * rows[m, i + 1, j]
            + c * rows[m, i + 2, j]
            + d * rows[m, i + 3, j]
        )


@internal
def _residuals(rows: Array, targets: Array, weights: Array, out: Array) -> None:
    """targets - rows @ weights for each task."""
    for m in range(len(rows)):
        for i in range(0, rows.shape[1], 4):
            four = _four_residuals(rows, targets, weights, m, i)
            out[m, i], out[m, i + 1], out[m, i + 2], out[m, i + 3] = four


@internal
def _pulls(rows: Array, residuals: Array, out: Array) -> None:
    """residuals @ rows for each task."""
    out.fill(0)
    for m in range(len(rows)):
        for i in range(rows.shape[1] - 4, -1, -4):
            _add_four_pulls(rows, residuals, m, i, out)


@internal
def _damping(squares: Array, inverse_rho: float) -> Array:
    damping = np.empty(squares.shape)
    for m in range(len(squares)):
        for i in range(squares.shape[1]):
            damping[m, i] = 1 + squares[m, i] * inverse_rho
    return damping


@internal
def _damped_pulls(
    rows: Array, targets: Array, damping: Array, weights: Array, residuals: Array, out: Array
) -> None:
    """The residuals, each over its damping, and their pulls. A row is fetched once for both."""
    out.fill(0)
    for m in range(len(rows)):
        for i in range(rows.shape[1] - 4, -1, -4):
            a, b, c, d = _four_residuals(rows, targets, weights, m, i)
            residuals[m, i], residuals[m, i + 1] = a / damping[m, i], b / damping[m, i + 1]
            residuals[m, i + 2] = c / damping[m, i + 2]
            residuals[m, i + 3] = d / damping[m, i + 3]
            _add_four_pulls(rows, residuals, m, i, out)


@internal
def _squared_distance(first: Array, second: Array) -> float:
    total = first.dtype.type(0)
    for j in range(len(first)):
        total += (first[j] - second[j]) ** 2
    return total


@internal
def _feature_norms(values: Array) -> Array:
    norms = np.zeros(values.shape[1], values.dtype)
    for row in values:
        for j in range(len(row)):
            norms[j] += row[j] * row[j]
    for j in range(len(norms)):
        norms[j] = np.sqrt(norms[j])
    return norms


@internal
def _sweep_fusion(free: Array, duals: Array, fusion: float, spread: Array, fused: Array) -> None:
    """A projected gradient step on each pair's dual; `spread` is what they add to each task."""
    real, tasks, pair = free.dtype.type, len(free), 0
    step = real(1 / tasks)
    for m in range(tasks):
        spread[m].fill(0)
    for p in range(tasks):
        for q in range(p + 1, tasks):
            dual, first, second, size = duals[pair], free[p], free[q], real(0)
            for j in range(len(dual)):
                dual[j] += step * (first[j] - second[j])
                size += dual[j] * dual[j]
            fused[p, q] = size < fusion * fusion
            shrink = real(1 if fused[p, q] else fusion / np.sqrt(size))
            first, second = spread[p], spread[q]
            for j in range(len(dual)):
                dual[j] *= shrink
                first[j] += dual[j]
                second[j] -= dual[j]
            pair += 1


@internal
def _shrink(values: Array, sparsity: float, grouped: bool) -> None:
    """The sparsity penalty's proximal step, in place."""
    limit, zero = values.dtype.type(sparsity), values.dtype.type(0)
    if grouped:
        norms = _feature_norms(values)
        for row in values:
            for j in range(len(row)):
                row[j] *= max(norms[j] - limit, zero) / max(norms[j], limit)
    else:
        flat = values.reshape(-1)
        for j in range(len(flat)):
            flat[j] -= min(max(flat[j], -limit), limit)


@internal
def _merge(free: Array, rho: float, fused: Array, weights: Array) -> None:
    """The weights, made exactly equal across tasks whose fusion dual is not at its bound."""
    cluster = np.arange(len(free))
    for p in range(len(free)):
        for q in range(p + 1, len(free)):
            if fused[p, q]:
                cluster[q] = cluster[p]
    for m in range(len(free)):
        members = 0
        weights[m].fill(0)
        for other in range(len(free)):
            if cluster[other] == cluster[m]:
                members += 1
                for j in range(free.shape[1]):
                    weights[m, j] += free[other, j]
        share = free.dtype.type(1 / (rho * members))
        for j in range(free.shape[1]):
            weights[m, j] *= share


@internal
def _penalty(weights: Array, fusion: float, sparsity: float, grouped: bool) -> float:
    sizes, total = _feature_norms(weights) if grouped else weights.reshape(-1), 0.0
    for j in range(len(sizes)):
        total += sparsity * abs(sizes[j])
    for p in range(len(weights)):
        for q in range(p + 1, len(weights)):
            total += fusion * np.sqrt(_squared_distance(weights[p], weights[q]))
    return total


@internal
def _largest(values: Array) -> float:
    largest = values.dtype.type(0)
    for j in range(len(values)):
        largest = max(largest, abs(values[j]))
    return largest


@internal
def _feasible_share(
    rest: Array, duals: Array, fusion: float, sparsity: float, grouped: bool
) -> float:
    """How far a residual must be scaled down to be dual feasible.

    `rest` is its pull less the fusion duals' part, and must lie within the sparsity bound. An
    excess can also be handed to the fusion duals, all but its mean over the tasks.
    """
    tasks, real = len(rest), rest.dtype.type
    largest = _largest(_feature_norms(rest) if grouped else rest.reshape(-1))
    plain = 1.0 if largest <= sparsity else sparsity / largest
    if fusion == 0:
        return plain
    excess, mean = rest.copy(), np.zeros(rest.shape[1], rest.dtype)
    _shrink(excess, sparsity, False)
    step = real(1 / tasks)
    for m in range(tasks):
        for j in range(len(mean)):
            mean[j] += step * excess[m, j]
    # Without a sparsity penalty the caller has already made that mean zero.
    handed, pair = sparsity / (sparsity + _largest(mean)) if sparsity else 1.0, 0
    for p in range(tasks):
        for q in range(p + 1, tasks):
            size = real(0)
            for j in range(len(mean)):
                size += (duals[pair, j] + step * (excess[p, j] - excess[q, j])) ** 2
            handed = min(handed, fusion / max(np.sqrt(size), fusion))
            pair += 1
    return max(plain, handed)


@compiled(fastmath=FAST)
def _solve_one(
    rows: Array,
    targets: Array,
    squares: Array,
    span: Array,
    space: Array,
    fusion: float,
    sparsity: float,
    grouped: bool,
    rho: float,
    gap: float,
    budget: int,
) -> tuple[Array, int, bool]:
    """`free` is rho times the weights, and `state` is that plus the penalties' duals."""
    tasks = len(rows)
    real, lowest = rows.dtype.type, 1e-4 * rho
    space.fill(0)
    state, free, spread, pull = space[0], space[1], space[2], space[3]
    weights, work = space[4], space[5]
    t, z, f, g, v = state.ravel(), free.ravel(), spread.ravel(), pull.ravel(), work.ravel()
    last_weights, last_duals = space[6].ravel(), space[7].ravel()
    duals = space[8:].reshape(-1, rows.shape[2])
    fused = np.zeros((tasks, tasks), np.bool_)
    residuals, errors = np.zeros_like(targets), np.zeros_like(targets)
    r, e, y = residuals.ravel(), errors.ravel(), targets.ravel()
    damping = _damping(squares, real(1 / rho))
    relaxation, next_tuning = real(RELAXATION), CHECK_EVERY

    for step in range(1, budget + 1):
        inverse = real(1 / rho)
        for j in range(len(v)):
            v[j] = (z[j] + z[j] - t[j]) * inverse
        _damped_pulls(rows, targets, damping, work, residuals, pull)
        for j in range(len(v)):
            change = relaxation * (g[j] + z[j] - t[j])
            t[j] += change
            z[j] += change
        if fusion:
            _sweep_fusion(free, duals, fusion, spread, fused)
        for j in range(len(v)):
            z[j] = t[j] - f[j]
        _shrink(free, sparsity, grouped)
        if step % CHECK_EVERY:
            continue

        _merge(free, rho, fused, weights)
        _residuals(rows, targets, weights, errors)
        if sparsity == 0:
            for direction in span:
                overlap = real(0)
                for i in range(len(r)):
                    overlap += direction[i] * r[i]
                for i in range(len(r)):
                    r[i] -= overlap * direction[i]
            _pulls(rows, residuals, pull)
        for j in range(len(v)):
            v[j] = g[j] - f[j]
        share = _feasible_share(work, duals, fusion, sparsity, grouped)
        primal, dual, scale = _penalty(weights, fusion, sparsity, grouped), 0.0, 0.0
        for i in range(len(r)):
            primal += e[i] * e[i] / 2
            dual += share * r[i] * (y[i] - share * r[i] / 2)
            scale += y[i] * y[i]
        if primal - dual <= gap * dual + 1e-14 * scale:
            return weights, step, True

        if step == next_tuning:
            # Rho is best near the ratio of how far the duals and the weights have been moving.
            next_tuning *= 2
            weights_moved = duals_moved = 1e-60
            for j in range(len(v)):
                weights_moved += (z[j] * inverse - last_weights[j]) ** 2
                duals_moved += (t[j] - z[j] - last_duals[j]) ** 2
                last_weights[j], last_duals[j] = z[j] * inverse, t[j] - z[j]
            ratio = np.sqrt(duals_moved / weights_moved) / rho
            rho = max(lowest, rho * np.sqrt(min(max(ratio, 1 / 64), 64)))
            damping = _damping(squares, real(1 / rho))
            for j in range(len(v)):
                z[j] = rho * last_weights[j]
                t[j] = z[j] + last_duals[j]
    return weights, budget, False


def _aligned(values: Array, precision: type) -> Array:
    """A copy whose rows start on cache lines, padded with zeros. It is read a quarter faster."""
    shape = (*values.shape[:-1], -(-values.shape[-1] // 16) * 16)
    memory = np.zeros(np.prod(shape) + 16, precision)
    copy = memory[-memory.ctypes.data % 64 // memory.itemsize :][: np.prod(shape)].reshape(shape)
    copy[..., : values.shape[-1]] = values
    return copy


def _rotated(X: Array, y: Array) -> tuple[Array, Array]:
    """Each task's orthogonal rows, longest first, and y in the same axes.

    The eigenvectors of the smaller side's products are far quicker than an SVD. They cannot
    resolve a weak direction, such as nearly collinear features leave.
    """
    is_wide = X.shape[1] <= X.shape[2]
    flat = X if is_wide else X.transpose(0, 2, 1)
    axes = np.linalg.eigh(flat @ flat.transpose(0, 2, 1))[1].transpose(0, 2, 1)[:, ::-1].copy()
    turned = axes @ flat
    strengths = np.linalg.norm(turned, axis=2)
    largest = strengths.max(initial=0)
    real = strengths > NEGLIGIBLE * largest
    if (strengths[real] < RESOLVED * largest).any():
        left, strengths, right = np.linalg.svd(X, full_matrices=False)
        real = strengths > NEGLIGIBLE * largest
        rows, targets = strengths[..., None] * right, y @ left
    elif is_wide:
        rows, targets = turned, axes @ y
    else:
        rows, targets = strengths[..., None] * axes, turned @ y / np.where(real, strengths, 1)
    return rows * real[..., None], targets * real


class Tasks:
    """(tasks, subjects, features) data, rotated so that each task's rows are orthogonal."""

    def __init__(self, X: Array, y: Array) -> None:
        rows, targets = _rotated(X, y)
        padding = [(0, 0), (0, -rows.shape[1] % 4)]
        self.rows, self.targets = np.pad(rows, [*padding, (0, 0)]), np.pad(targets, padding)
        self.squares = np.einsum("mij,mij->mi", self.rows, self.rows)
        self.pull = y @ X
        self.squared_norm = self.squares.sum() / max(1, X.shape[0] * X.shape[2])

    def _shared_fit(self) -> tuple[Array, Array]:
        """The least-norm weights common to all tasks, and the span of what such weights fit."""
        stacked = self.rows.reshape(-1, self.rows.shape[2])
        left, strengths, right = np.linalg.svd(stacked, full_matrices=False)
        real = strengths > NEGLIGIBLE * strengths[0]
        span = np.ascontiguousarray(left[:, real].T)
        return (span @ self.targets.ravel() / strengths[real]) @ right[real], span

    def solve(self, penalties: Array, grouped: bool = False, gap: float = GAP) -> Solution:
        """Penalties are (fusion, sparsity) pairs."""
        tasks, _, count = self.rows.shape
        weights = np.zeros((len(penalties), tasks, count))
        steps = np.zeros(len(penalties), int)
        sizes = np.linalg.norm(self.pull, axis=0) if grouped else np.abs(self.pull)
        converged = penalties[:, 1] >= sizes.max(initial=0)
        dense, span = ~converged & (penalties[:, 1] == 0), np.empty((0, self.targets.size))
        if (unpenalised := dense & (penalties[:, 0] == 0)).any():
            scaled = self.targets / np.where(self.squares > 0, self.squares, 1)
            weights[unpenalised] = (scaled[:, None] @ self.rows)[:, 0]
            converged |= unpenalised
        if (dense := dense & ~unpenalised).any():
            shared, span = self._shared_fit()
            if np.allclose(self.rows @ shared, self.targets, 0, 1e-9 * np.abs(self.targets).max()):
                weights[dense], converged[dense] = shared, True

        for precision, budget in ATTEMPTS:
            if converged.all():
                break
            rows = _aligned(self.rows, precision)
            space = _aligned(np.zeros((8 + tasks // 2, tasks, count)), precision)
            data = [part.astype(precision) for part in (self.targets, self.squares, span)]
            typical_weight = 0.1 * sizes.max() / self.squared_norm
            for at in np.flatnonzero(~converged):
                fusion, sparsity = penalties[at]
                rho = (sparsity or fusion / np.sqrt(count)) / typical_weight
                found, taken, converged[at] = _solve_one(
                    rows, *data, space, fusion, sparsity, grouped, rho, gap, budget
                )
                weights[at] = found[:, :count]
                steps[at] += taken
        return Solution(weights, steps, converged)
