"""How often a feature leads when the method is fitted on half of the people.

The training sets of a cross-validation share most of their people, so they agree even on noise.
Halves agree far less, and shuffled labels show how much.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from boldsift.arrays import Array
from boldsift.errors import StudyError
from boldsift.evaluation.explaining.fitted import Fitted, linear_scores, require_sizeable
from boldsift.evaluation.explaining.patterns import patterns
from boldsift.evaluation.folds import Folds, Included, make_folds
from boldsift.evaluation.shuffling import Shuffler
from boldsift.parts.measurements import FeatureSet
from boldsift.settings.fitting import CrossValidation, Design
from boldsift.settings.recipes import Setting

SPLITS = 5  # each gives two halves
SHUFFLES = 3
LEADING_SHARE, FEWEST_LEADING, LARGEST_LEADING_SHARE = 0.01, 10, 0.25


@dataclass(frozen=True)
class Half:
    people: Array  # their places in the folds
    labels: Array


@dataclass(frozen=True)
class Stability:
    observed: Array  # per feature
    shuffled: Array  # (shuffles, features)

    def beside_null(self, order: Array) -> dict[str, Array]:
        """The k-th in the order gets the k-th highest stability that shuffled labels give."""
        null = np.empty(len(order))
        null[order] = np.sort(self.shuffled).mean(0)[::-1]
        return {"stability": self.observed, "null_stability": null}


def leading_count(features: int) -> int:
    most = math.ceil(LARGEST_LEADING_SHARE * features)
    return min(most, max(FEWEST_LEADING, round(LEADING_SHARE * features)))


def _halves(included: Included, design: Design) -> list[Half]:
    """Those with the true labels, and then those of each shuffle."""
    split = make_folds(included, replace(design, cv=CrossValidation(2, inner=1, repeats=SPLITS)))
    shuffler = Shuffler.of(split, [design.contrast.seed])
    labellings = [split, *map(shuffler.shuffled, range(SHUFFLES))]
    halves = []
    for folds in labellings:
        for people, _ in map(folds.split, range(len(folds))):
            halves.append(Half(people, folds.labels[people]))
            require_sizeable(folds.labels[people], folds.target)
    return halves


def _pattern_sizes(
    fitted: Fitted, sets: list[FeatureSet], folds: Folds, halves: list[Half]
) -> list[Array]:
    scores = []
    for half in halves:
        rows = folds.rows[half.people]
        scores.append(linear_scores(fitted.on_others(rows, half.labels).vote(rows), folds.target))
    samples = [half.people for half in halves]
    return [np.abs(patterns(each.values[folds.rows], samples, scores)).max(1) for each in sets]


def _weight_sizes(
    fitted: Fitted, sets: list[FeatureSet], folds: Folds, halves: list[Half], tuned: list[Setting]
) -> list[Array]:
    sizes = [np.zeros((len(halves), each.values.shape[1])) for each in sets]
    for at, half in enumerate(halves):
        setting = tuned[at % (2 * SPLITS) % len(tuned)]
        selection = fitted.method.select(folds.rows[half.people], half.labels, setting)
        for kind, of_kind in enumerate(sizes):
            chosen = selection["selected_from"] == kind
            of_kind[at, selection["selected"][chosen]] = np.abs(selection["weights"][chosen])
    return sizes


def _shares_leading(sizes: Array) -> Stability:
    """`sizes` is (halves, features)."""
    count = leading_count(sizes.shape[1])
    leads = np.zeros(sizes.shape, bool)
    np.put_along_axis(leads, np.argpartition(-sizes, count - 1)[:, :count], True, axis=1)
    shares = (leads & (sizes > 0)).reshape(1 + SHUFFLES, 2 * SPLITS, -1).mean(1)
    return Stability(shares[0], shares[1:])


def stabilities(
    fitted: Fitted,
    sets: list[FeatureSet],
    tuned: list[Setting],
    folds: Folds,
    included: Included,
    design: Design,
) -> list[Stability]:
    """For each set, by the features' patterns or, without a linear model, by a selector's weights.

    The weights that are reported are those of the outer folds, so for them the halves take the
    folds' `tuned` settings in turn. It is NaN where half of the people are too few for the method.
    """
    try:
        halves = _halves(included, design)
        if fitted.is_linear(folds.rows):
            sizes = _pattern_sizes(fitted, sets, folds, halves)
        else:
            sizes = _weight_sizes(fitted, sets, folds, halves, tuned)
    except StudyError:
        unknown = [np.full(each.values.shape[1], np.nan) for each in sets]
        return [Stability(each, each[None]) for each in unknown]
    return list(map(_shares_leading, sizes))
