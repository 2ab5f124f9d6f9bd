"""Selectors that rank the features and keep the best. One ranking serves every sparsity."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from boldsift.arrays import Array
from boldsift.parts.base import SHARE, grouped, tuned
from boldsift.parts.selector import Cuts, Selection, Selector, kept_count
from boldsift.parts.table import Centred, Training


@dataclass(frozen=True)
class Ranking:
    merit: Array  # per feature: the higher, the sooner it is kept
    weights: Array  # per feature, as the report shows them
    converged: bool = True

    def best(self, counts: list[int]) -> Array:
        """Features in an order whose first k are the best k, for each of the counts."""
        order, merit = np.arange(len(self.merit)), -self.merit
        for count in sorted(counts, reverse=True):  # NumPy is far quicker at one cut than at many
            places = np.argpartition(merit, count - 1)
            order[: len(places)], merit = order[places], merit[places[:count]]
        return order

    def kept(self, count: int) -> Array:
        """The features that remain, best first."""
        columns = self.best([count])[:count]
        return columns[np.argsort(-self.merit[columns], kind="stable")]


@dataclass(frozen=True)
class Ranker(Selector):
    sparsity: float = tuned(
        [0.25, 0.75, 0.98],
        SHARE,
        words="share removed",
        meaning="At 0.98, only the best 2% of the features are kept.",
    )

    def count(self, features: int) -> int:
        return kept_count(features, self.sparsity)

    @classmethod
    def rank(cls, data: Centred, grid: list[Self]) -> Iterator[Ranking]:
        """A ranking for each candidate. They differ in some setting other than `sparsity`."""
        raise NotImplementedError

    def select(self, data: Training) -> Selection:
        (ranking,) = self.rank(data.centred(), [self])
        kept = ranking.kept(self.count(len(ranking.merit))).astype(np.int32)
        fallback = not ranking.weights.any()
        return Selection([kept], ranking.weights[kept], {}, fallback, ranking.converged)

    @classmethod
    def select_all(cls, data: Training, grid: list[Self]) -> Iterator[tuple[Self, Selection]]:
        families = grouped(grid, lambda candidate: replace(candidate, sparsity=0))
        for family, ranking in zip(families.values(), cls.rank(data.centred(), list(families))):
            family.sort(key=lambda candidate: -candidate.sparsity)
            counts = [candidate.count(len(ranking.merit)) for candidate in family]
            cuts = Cuts(ranking.best(counts), counts)
            for candidate, count in zip(family, counts):
                yield candidate, Selection([cuts.order[:count]], cuts=cuts)
