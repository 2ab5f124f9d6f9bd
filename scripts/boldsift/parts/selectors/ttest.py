"""Student's t between two groups, or of the correlation with a number."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from boldsift.arrays import Array
from boldsift.parts.base import POSITIVE, tuned
from boldsift.parts.ranking import Ranker, Ranking
from boldsift.parts.selector import FALLBACK_FEATURES, GridSelector, Selection
from boldsift.parts.table import Centred, Training
from boldsift.parts.tasks import TaskSelector
from boldsift.solvers import ttest
from boldsift.solvers.solution import Solution


@dataclass(frozen=True)
class TTest(Ranker):
    name = "ttest"
    words = "ranked by Student's t"
    words_for_several = "ranked by the F of an analysis of variance"
    words_for_number = "ranked by their correlation with the target"
    meaning = "It tests each feature by itself, and keeps those in which the groups differ most."
    several_groups = regresses = True
    needs_gram = False
    seconds = 0.02

    @classmethod
    def rank(cls, data: Centred, grid: list[Self]) -> Iterator[Ranking]:
        effect = ttest.effect(data.X, data.labels)
        yield Ranking(np.abs(effect), effect)


@dataclass(frozen=True)
class TTestOfRegions(TTest):
    """CNC's, which keeps at least two."""

    def count(self, features: int) -> int:
        return min(features, max(2, super().count(features)))


@dataclass(frozen=True)
class Significant(TaskSelector):
    name = "significant"
    words = "kept where a t-test's p was below a level"
    words_for_number = "kept where the p of their correlation with the target was below a level"
    meaning = "It tests each feature by itself, in each band or view."
    seconds = 0.02

    p: float = tuned(
        [0.01, 0.05, 0.08, 0.1, 0.12, 0.15],
        POSITIVE | {"maximum": 1},
        False,
        words="significance level",
        meaning="Lower values keep fewer features.",
    )

    @classmethod
    def weigh(cls, X: Array, y: Array, grid: list[Self]) -> Solution:
        t, p = ttest.test(X.transpose(1, 0, 2), y)
        weights = np.array([t * (p < candidate.p) for candidate in grid])
        return Solution(weights, np.zeros(len(grid), int), np.ones(len(grid), bool))


@dataclass(frozen=True)
class Correlated(GridSelector):
    name = "correlated"
    words = "kept where the p of their correlation with the target was below a level"
    meaning = (
        "The selector of connectome-based predictive modelling. It keeps every feature that "
        "passes, however many."
    )
    regresses = True

    p: float = tuned(
        [0.01],
        POSITIVE | {"maximum": 1},
        False,
        words="significance level",
        meaning="Lower values keep fewer features.",
    )

    @classmethod
    def select_all(cls, data: Training, grid: list[Self]) -> Iterator[tuple[Self, Selection]]:
        t = ttest.statistic(data.centred(with_gram=False).X, data.labels)
        for candidate in grid:
            kept = np.flatnonzero(np.abs(t) > ttest.least_significant(candidate.p, len(data.rows)))
            if nothing := not len(kept):
                kept = np.argsort(-np.abs(t), kind="stable")[:FALLBACK_FEATURES]
            yield candidate, Selection([kept], t[kept], fallback=nothing)
