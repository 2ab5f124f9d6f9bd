"""Intervals and tests for cross-validated predictions."""

import math

import numpy as np

from boldsift.arrays import Array
from boldsift.evaluation.scoring import shares_beaten

Z_95 = 1.959963984540054
# Folds share their training data, so n predictions hold less evidence than n independent ones.
# benchmarks/intervals.py measures the coverage that this gives.
DESIGN_EFFECT = 2.2


def wilson(share: float, people: float) -> tuple[float, float]:
    """The 95% interval of a share of so many independent people."""
    spread = Z_95**2 / people
    centre = share + spread / 2
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4)
    return max(0, (centre - half) / (1 + spread)), min(1, (centre + half) / (1 + spread))


def evidence(brains: Array) -> float:
    """How many independent people a mean over these rows is worth, if a brain's rows all agree."""
    counts = np.unique(brains, return_counts=True)[1]
    return len(brains) ** 2 / (counts**2).sum() if len(brains) else 0


def auc_people(area: float, positives: float, negatives: float) -> float:
    """The n at which a proportion is as precise as this AUC, by Hanley and McNeil's variance."""
    inflation = (1 - area) / (2 - area) + area / (1 + area)
    return positives * negatives / (1 + ((positives + negatives) / 2 - 1) * inflation)


def auc_influence(score: Array, high: Array, low: Array, brains: Array) -> Array:
    """How far each row moves the AUC of `high` against `low`. Its squares sum as DeLong's do."""
    influence = np.zeros(len(score))
    for sign, side, others in ((1, high, low), (-1, low, high)):
        shares, count = shares_beaten(score, others)[side], len(np.unique(brains[side]))
        unbiased = math.sqrt(count / max(1, count - 1))
        influence[side] = sign * unbiased * (shares - shares.mean()) / len(shares)
    return influence


def normal_p(estimate: float, error: float) -> float:
    """Two-sided."""
    return math.erfc(abs(estimate) / error / math.sqrt(2))


def mcnemar(first_correct: Array, second_correct: Array, brains: Array) -> float:
    """The exact two-sided p-value. A brain counts once, for the method with fewer errors in it."""
    leads = np.bincount(brains, first_correct) - np.bincount(brains, second_correct)
    only_first, discordant = int((leads > 0).sum()), int((leads != 0).sum())
    tail = sum(
        math.comb(discordant, k) for k in range(min(only_first, discordant - only_first) + 1)
    )
    return min(1.0, 2 * tail / 2**discordant)


def holm(p_values: Array) -> Array:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
