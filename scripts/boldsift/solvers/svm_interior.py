"""Linear SVMs with no more features than people, by Mehrotra's interior-point method.

Such classes overlap, and pairwise ascent then needs thousands of sweeps. This needs about a dozen
steps, each a linear system of the features' size. A stack of problems moves together.
"""

import numpy as np

from boldsift.arrays import Array

TOLERANCE = 1e-9  # on the mean complementarity
MAX_STEPS = 100


def _reach(values: Array, changes: Array) -> Array:
    """The longest step, up to 1, that keeps each problem's values positive."""
    return 1 / np.maximum((-changes / values).max((0, 2)), 1)[:, None]


def _step(A: Array, margins: Array, model: Array, positives: Array) -> None:
    """One predictor and corrector step, in place.

    `model` is the weights and bias; `positives` stacks alpha, its distance to the upper bound, and
    the multipliers of those two bounds: the margin's surplus and its shortfall.
    """
    bounded, multipliers = positives[:2], positives[2:]
    ridge = np.r_[np.ones(A.shape[1] - 1), 0]
    inverse = 1 / (multipliers / bounded).sum(0)
    system = (A * inverse[:, None]) @ A.transpose(0, 2, 1) + np.diag(ridge + 1e-14)
    shortfall = margins - (model[:, None] @ A)[:, 0]

    def direction(aims: Array) -> tuple[Array, Array]:
        wanted = shortfall + aims[0] / bounded[0] - aims[1] / bounded[1]
        right = A @ (bounded[0] + inverse * wanted)[..., None] - (ridge * model)[..., None]
        move = np.linalg.solve(system, right)[..., 0]
        alpha = inverse * (wanted - (move[:, None] @ A)[:, 0])
        both = np.array([alpha, -alpha])
        return move, np.concatenate([both, (aims - multipliers * both) / bounded - multipliers])

    _, guess = direction(np.zeros_like(bounded))
    ahead = positives + _reach(positives, guess) * guess
    now, then = ((each[:2] * each[2:]).mean((0, 2))[:, None] for each in (positives, ahead))
    move, change = direction(then**3 / now**2 - guess[:2] * guess[2:])
    length = 0.99 * _reach(positives, change)
    model += length * move
    positives += length * change


def fit(features: Array, sides: Array, aims: Array, cost: Array) -> Array:
    """The weights (problems, features) for (problems, features, hinges) data."""
    problems, count, hinges = features.shape
    A = np.concatenate([features, np.ones((problems, 1, hinges))], axis=1) * sides
    model, weights = np.zeros((problems, count + 1)), np.zeros((problems, count))
    positives = np.ones((4, problems, hinges))
    positives[:2] = cost / 2
    waiting = np.arange(problems)
    for _ in range(MAX_STEPS):
        _step(A, sides * aims, model, positives)
        weights[waiting] = model[:, :-1]
        going = (positives[:2] * positives[2:]).mean((0, 2)) > TOLERANCE
        if not going.any():
            break
        if not going.all():
            A, model, positives, waiting = (
                A[going],
                model[going],
                positives[:, going],
                waiting[going],
            )
    return weights
