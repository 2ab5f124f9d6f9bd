"""Student's t between the groups."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from boldsift.arrays import Array
from boldsift.parts.base import POSITIVE, tuned
from boldsift.parts.ranking import Ranker, Ranking
from boldsift.parts.table import Centred
from boldsift.parts.tasks import TaskSelector
from boldsift.solvers import ttest
from boldsift.solvers.solution import Solution


@dataclass(frozen=True)
class TTest(Ranker):
    name = "ttest"
    words = "ranked by Student's t"
    seconds = 0.02

    @classmethod
    def rank(cls, data: Centred, grid: list[Self]) -> Iterator[Ranking]:
        t = ttest.statistic(data.X, data.positive)
        yield Ranking(np.abs(t), t)


@dataclass(frozen=True)
class TTestOfRegions(TTest):
    """CNC's, which keeps at least two."""

    def count(self, features: int) -> int:
        return min(features, max(2, super().count(features)))


@dataclass(frozen=True)
class Significant(TaskSelector):
    name = "significant"
    words = "kept where a t-test's p was below a level"
    seconds = 0.02

    p: float = tuned([0.01, 0.05, 0.08, 0.1, 0.12, 0.15], POSITIVE | {"maximum": 1}, False)

    @classmethod
    def weigh(cls, X: Array, y: Array, grid: list[Self]) -> Solution:
        t, p = ttest.test(X.transpose(1, 0, 2), y > 0)
        weights = np.array([t * (p < candidate.p) for candidate in grid])
        return Solution(weights, np.zeros(len(grid), int), np.ones(len(grid), bool))
