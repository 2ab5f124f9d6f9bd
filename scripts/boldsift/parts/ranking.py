"""Selectors that rank the features and keep the best. One ranking serves every sparsity."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from boldsift.arrays import Array
from boldsift.parts.base import SHARE, grouped, tuned
from boldsift.parts.selector import Selection, Selector, kept_count
from boldsift.parts.table import Centred, Training


@dataclass(frozen=True)
class Ranking:
    merit: Array  # per feature: the higher, the sooner it is kept
    weights: Array  # per feature, as the report shows them
    converged: bool = True

    def best(self, counts: list[int]) -> Array:
        """Features in an order whose first k are the best k, for each of the counts."""
        most, *fewer = sorted(counts, reverse=True)  # NumPy is far quicker at one cut than at many
        merit = -self.merit
        order = np.argpartition(merit, most - 1)
        for count in fewer:
            order[:most] = order[np.argpartition(merit[order[:most]], count - 1)]
            most = count
        return order

    def kept(self, count: int) -> Array:
        """The features that remain, best first."""
        columns = self.best([count])[:count]
        return columns[np.argsort(-self.merit[columns], kind="stable")]


@dataclass(frozen=True)
class Ranker(Selector):
    needs_gram: ClassVar[bool] = True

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
        (ranking,) = self.rank(data.centred(self.needs_gram), [self])
        kept = ranking.kept(self.count(len(ranking.merit))).astype(np.int32)
        fallback = not ranking.weights.any()
        return Selection([kept], ranking.weights[kept], {}, fallback, ranking.converged)

    @classmethod
    def select_all(cls, data: Training, grid: list[Self]) -> Iterator[tuple[Self, Selection]]:
        families = grouped(grid, lambda candidate: replace(candidate, sparsity=0))
        rankings = cls.rank(data.centred(cls.needs_gram), list(families))
        for family, ranking in zip(families.values(), rankings):
            family.sort(key=lambda candidate: -candidate.sparsity)
            counts = [candidate.count(len(ranking.merit)) for candidate in family]
            order = ranking.best(counts)
            for candidate, count in zip(family, counts):
                yield candidate, Selection([order[:count]])
