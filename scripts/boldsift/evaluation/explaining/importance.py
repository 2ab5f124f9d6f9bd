"""Held-out permutation importance, for the methods that have no pattern.

Each held-out person is scored again with some features replaced by those of a training person,
drawn at random. The importance is what the score then loses of its correlation with the target.
Unlike a fall in AUC, that still shows where the groups are far apart, and it is a mean over
people, which has a standard error.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.evaluation.explaining.fitted import Fitted, linear_scores
from boldsift.evaluation.nested import ByFold, Loop
from boldsift.evaluation.scoring import Scale, standard_scores
from boldsift.evaluation.statistics import Z_95

MOST_PEOPLE = 200  # who are scored again
BATCH_VALUES = 1 << 23


@dataclass(frozen=True)
class Swap:
    """Features that are replaced together."""

    feature_set: int
    columns: Array | slice


def _swapped(rows: Array, donors: Array, swaps: list[Swap], sets: list[Array]) -> list[Array]:
    """Each set's values for the rows, after one swap and then after the next."""
    people = [np.repeat(values[rows][None], len(swaps), axis=0) for values in sets]
    given = [values[donors] for values in sets]
    for at, swap in enumerate(swaps):
        people[swap.feature_set][at][:, swap.columns] = given[swap.feature_set][:, swap.columns]
    return [values.reshape(len(swaps) * len(rows), -1) for values in people]


def _votes(fitted: Fitted, rows: Array, donors: Array, swaps: list[Swap]) -> Iterator[Array]:
    """(voters, rows) after each swap."""
    features = sum(each.values.shape[1] for each in fitted.feature_sets())
    size = max(1, BATCH_VALUES // (len(rows) * features))
    for start in range(0, len(swaps), size):
        batch = swaps[start : start + size]
        votes = fitted.vote_on_made_up(partial(_swapped, rows, donors, batch))
        yield from np.split(votes, len(batch), axis=1)


def importance(loop: Loop, selections: ByFold, swaps: list[Swap], seed: int) -> Arrays:
    """Each swap's, with its 95% interval, from the folds of the first repeat."""
    folds, rng = loop.folds, np.random.default_rng(seed)
    by_id = np.argsort(folds.ids)  # so that the order of the rows changes nothing
    people = rng.permutation(by_id)[:MOST_PEOPLE]
    holders, targets = folds.holder(), folds.target.outputs(folds.labels[people])
    swaps = [Swap(0, slice(0)), *swaps]  # the first leaves everyone as they are
    scores = np.empty((len(swaps), *targets.shape))
    for fold in np.unique(holders[people]):
        selection, held_out = selections[str(fold)], holders[people] == fold
        fitted, scale = Fitted.in_fold(loop, fold, selection), Scale.from_arrays(selection)
        donors = rng.choice(by_id[folds.inner[fold, by_id] >= 0], held_out.sum())
        swapped = _votes(fitted, folds.rows[people[held_out]], folds.rows[donors], swaps)
        for score, votes in zip(scores, swapped):
            score[:, held_out] = linear_scores(scale.apply(votes), folds.target)
    spread = scores[0].std(-1, keepdims=True)
    losses = (scores[0] - scores[1:]) / np.where(spread > 0, spread, np.inf)
    by_person = (losses * standard_scores(targets)).mean(1)
    mean, brains = by_person.mean(1), len(set(folds.same_brain[people]))
    margin = Z_95 * by_person.std(1, ddof=1) * math.sqrt(folds.target.design_effect / brains)
    return {"importance": mean, "importance_low": mean - margin, "importance_high": mean + margin}
