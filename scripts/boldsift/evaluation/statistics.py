"""Intervals and tests for cross-validated predictions."""

import math

import numpy as np

from boldsift.arrays import Array

Z_95 = 1.959963984540054
# Folds share their training data, so n predictions hold less evidence than n independent ones.
# benchmarks/intervals.py measures the coverage that this gives.
DESIGN_EFFECT = 2.2


def interval(
    share: float, people: float, design_effect: float = DESIGN_EFFECT
) -> tuple[float, float]:
    """Wilson's 95% interval, for the people divided by the design effect."""
    if not people or math.isnan(share):
        return math.nan, math.nan
    spread = Z_95**2 * design_effect / people
    centre = share + spread / 2
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4)
    return max(0, (centre - half) / (1 + spread)), min(1, (centre + half) / (1 + spread))


def auc_people(area: float, folds: list[Array]) -> float:
    """The n at which a proportion is as precise as this mean AUC, by Hanley and McNeil's variance.

    `folds` holds the classes of each fold's people.
    """
    inflation = (1 - area) / (2 - area) + area / (1 + area)
    variances = [(1 + (len(own) / 2 - 1) * inflation) / (own.sum() * (~own).sum()) for own in folds]
    return len(folds) ** 2 / sum(variances)


def mcnemar(first_correct: Array, second_correct: Array) -> float:
    """The exact two-sided p-value."""
    only_first = int((first_correct & ~second_correct).sum())
    discordant = int((first_correct != second_correct).sum())
    tail = sum(
        math.comb(discordant, k) for k in range(min(only_first, discordant - only_first) + 1)
    )
    return min(1.0, 2 * tail / 2**discordant)


def holm(p_values: Array) -> Array:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
