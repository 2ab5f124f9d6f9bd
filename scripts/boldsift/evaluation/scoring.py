"""From votes to predictions, and the two measures that tuning and testing share.

People are on the last axis; any axes before it are kept.
"""

import numpy as np

from boldsift.arrays import Array


def tally(votes: Array) -> tuple[Array, Array]:
    """Scores and predictions from (..., voters, people). The score settles a tied vote."""
    score = votes.mean(-2)
    lead = 2 * (votes > 0).sum(-2) - votes.shape[-2]
    return score, np.where(lead == 0, score > 0, lead > 0)


def balanced_accuracy(predicted: Array, positive: Array) -> Array:
    return (predicted[..., positive].mean(-1) + 1 - predicted[..., ~positive].mean(-1)) / 2


def auc_sets(positive: Array, fold: Array, pooled: bool) -> list[Array]:
    """The sets of people within which scores are comparable and both groups are present."""
    sets = [] if pooled else [np.flatnonzero(fold == number) for number in np.unique(fold)]
    sets = [people for people in sets if 0 < positive[people].sum() < len(people)]
    return sets or [np.arange(len(positive))]


def auc(score: Array, positive: Array, fold: Array, pooled: bool) -> Array:
    """The chance that a positive person outscores another: the mean over folds, or pooled."""
    areas = []
    for people in auc_sets(positive, fold, pooled):
        higher, lower = score[..., people[positive[people]]], score[..., people[~positive[people]]]
        wins = sum(np.sign(higher[..., [at]] - lower).sum(-1) for at in range(higher.shape[-1]))
        areas.append(0.5 + wins / (2 * higher.shape[-1] * lower.shape[-1]))
    return np.mean(areas, axis=0)
