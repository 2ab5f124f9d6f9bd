"""One sparse autoencoder, trained on the full batch by scaled conjugate gradient (Moller 1993).

The loss is the squared error, summed over features and averaged over people, plus decay times half
the squared weights, plus sparsity_weight times KL(sparsity || each unit's mean activation).

People lie along the last axis, and a row of ones under the inputs and the units carries the biases.
"""

from typing import Any

import numpy as np

from boldsift.arrays import Array
from boldsift.solvers.compiled import compiled

PROBE = 1e-2  # the length of the step that measures curvature; single precision needs a long one
TOLERANCE = 1e-5  # on the gradient's norm


@compiled(fastmath=True, error_model="numpy")
def _logistic(values: Array) -> None:
    """In place. exp(x) is exp(x / 64) ** 64 by its series, so that the loop vectorises."""
    real, flat = values.dtype.type, values.reshape(-1)
    one, limit = real(1), real(0.4)
    for j in range(len(flat)):
        x = min(max(flat[j] * real(-1 / 64), -limit), limit)
        tail = real(1 / 24) + x * (real(1 / 120) + x * (real(1 / 720) + x * real(1 / 5040)))
        power = one + x * (one + x * (real(1 / 2) + x * (real(1 / 6) + x * tail)))
        for _ in range(6):
            power *= power
        flat[j] = one / (one + power)


@compiled(fastmath=True)
def _dot(first: Array, second: Array) -> float:
    total = first.dtype.type(0)
    for j in range(len(first)):
        total += first[j] * second[j]
    return float(total)


@compiled(fastmath=True)
def _add(base: Array, factor: float, change: Array, out: Array) -> None:
    step = base.dtype.type(factor)
    for j in range(len(base)):
        out[j] = base[j] + step * change[j]


@compiled(fastmath=True, error_model="numpy")
def loss_and_gradient(point: Array, problem: Any, gradient: Array) -> float:
    inputs, wanted, decay, sparsity, sparsity_weight, units, output, back = problem
    real, (count, people), size = point.dtype.type, back.shape, len(wanted)
    split = count * (size + 1)
    encoder, decoder = (
        point[:split].reshape(count, size + 1),
        point[split:].reshape(count + 1, size),
    )
    np.dot(encoder, inputs, units[:count])
    _logistic(units[:count])
    np.dot(decoder.T, units, output)
    _logistic(output)

    y, x, error, scale, one = (
        output.reshape(-1),
        wanted.reshape(-1),
        real(0),
        real(2 / people),
        real(1),
    )
    for j in range(len(y)):
        miss = y[j] - x[j]
        error += miss * miss
        y[j] = scale * miss * y[j] * (one - y[j])
    loss = error / people
    np.dot(units, output.T, gradient[split:].reshape(count + 1, size))
    np.dot(decoder[:count], output, back)
    for k in range(count):
        unit, delta = units[k], back[k]
        mean = min(max(_dot(unit, units[count]) / people, 1e-12), 1 - 1e-7)
        loss += sparsity_weight * sparsity * np.log(sparsity / mean)
        loss += sparsity_weight * (1 - sparsity) * np.log((1 - sparsity) / (1 - mean))
        push = real(sparsity_weight * (mean - sparsity) / (mean * (1 - mean) * people))
        for i in range(people):
            delta[i] = (delta[i] + push) * unit[i] * (one - unit[i])
    np.dot(back, inputs.T, gradient[:split].reshape(count, size + 1))

    squares = real(0)
    for j in range(len(point)):
        shrink = decay[j] * point[j]
        gradient[j] += shrink
        squares += shrink * point[j]
    return loss + squares / 2


@compiled(fastmath=True)
def _descend(point: Array, problem: Any, iterations: int) -> tuple[Array, float, int]:
    space = np.empty((4, len(point)), point.dtype)
    gradient, direction, trial, trial_gradient = space[0], space[1], space[2], space[3]
    loss = loss_and_gradient(point, problem, gradient)
    _add(gradient, -2.0, gradient, direction)
    damping, curvature, slope, length, moved = 1e-4, 0.0, 0.0, 0.0, True
    for step in range(iterations):
        if moved:
            slope = _dot(direction, gradient)
            if slope >= 0:
                _add(gradient, -2.0, gradient, direction)
                slope = _dot(direction, gradient)
            length = _dot(direction, direction)
            if _dot(gradient, gradient) < TOLERANCE**2:
                return point, loss, step
            probe = PROBE / np.sqrt(length)
            _add(point, probe, direction, trial)
            loss_and_gradient(trial, problem, trial_gradient)
            curvature = (_dot(direction, trial_gradient) - slope) / probe
        if curvature + damping * length <= 0:
            damping = -2 * curvature / length
        stride = -slope / (curvature + damping * length)
        _add(point, stride, direction, trial)
        trial_loss = loss_and_gradient(trial, problem, trial_gradient)
        agreement = 2 * (trial_loss - loss) / (stride * slope)
        moved = agreement >= 0
        if moved:
            turn = _dot(trial_gradient, trial_gradient) - _dot(trial_gradient, gradient)
            share = point.dtype.type(turn / -slope)
            for j in range(len(point)):
                point[j], gradient[j] = trial[j], trial_gradient[j]
                direction[j] = share * direction[j] - gradient[j]
            loss = trial_loss
        if agreement >= 0.75:
            damping /= 4
        elif agreement < 0.25:
            damping += (curvature / length + damping) * (1 - max(agreement, -10.0))
        if damping > 1e12:  # no step lowers the loss at this precision
            return point, loss, step
    return point, loss, iterations


def prepare(
    X: Array, count: int, decay: float, sparsity: float, sparsity_weight: float, seed: int
) -> tuple[Array, Any]:
    """A starting point and the problem, in X's precision. X is (people, features), in [0, 1].

    The encoder sees centred inputs, which its bias absorbs: the same loss, better conditioned.
    """
    (people, size), real = X.shape, X.dtype.type
    reach = np.sqrt(6 / (size + count))
    rng = np.random.default_rng(seed)
    encoder, decoder = (
        rng.uniform(-reach, reach, shape) for shape in [(count, size + 1), (count + 1, size)]
    )
    mean = X.mean(0).clip(0.01, 0.99)
    encoder[:, -1], decoder[-1] = np.log(sparsity / (1 - sparsity)), np.log(mean / (1 - mean))
    decays = np.full(encoder.shape, decay), np.full(decoder.shape, decay)
    decays[0][:, -1] = decays[1][-1] = 0
    point, decay_each = (
        np.concatenate(each, axis=None).astype(real) for each in ((encoder, decoder), decays)
    )
    inputs, units, output, back = (
        np.ones((rows, people), real) for rows in (size + 1, count + 1, size, count)
    )
    inputs[:-1] = (X - X.mean(0)).T
    penalties = decay_each, float(sparsity), float(sparsity_weight)
    return point, (inputs, np.ascontiguousarray(X.T), *penalties, units, output, back)


def fit(
    X: Array,
    count: int,
    decay: float,
    sparsity: float,
    sparsity_weight: float,
    iterations: int,
    seed: int = 0,
) -> tuple[Array, float, int]:
    """Scale X to [0, 1] and train. Gives the encoder for unscaled X, the loss and the steps.

    The encoder is (features + 1, units), with the biases last.
    """
    spread = np.ptp(X, axis=0)
    spread = np.where(spread > 0, spread, np.inf)
    scaled = ((X - X.min(0)) / spread).astype(np.float32)
    start, problem = prepare(scaled, count, decay, sparsity, sparsity_weight, seed)
    point, loss, steps = _descend(start, problem, iterations)
    encoder = point[: count * (len(spread) + 1)].reshape(count, -1).T.astype(float)
    encoder[:-1] /= spread[:, None]
    encoder[-1] -= X.mean(0) @ encoder[:-1]
    return encoder, loss, steps


def encode(X: Array, encoder: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * (X @ encoder[:-1] + encoder[-1]))
