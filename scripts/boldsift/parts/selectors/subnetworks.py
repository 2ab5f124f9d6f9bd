"""The selectors of MTNC and FSGNC, which give each person binary sub-networks.

They are our reconstructions of the N2EN paper's comparators. An edge is present where it lies above
a threshold.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.base import SHARE, grouped, tuned
from boldsift.parts.measures.edges import Edges
from boldsift.parts.selector import FALLBACK_FEATURES, GridSelector, Selection, Selector, kept_count
from boldsift.parts.table import Table, Training
from boldsift.solvers import graphs, subgraphs, ttest

THRESHOLD_STEPS = (0.1, 0.2, 0.3, 0.4)


def _ends(table: Table) -> Array:
    """(2, edges): the regions that each column joins."""
    regions = (1 + math.isqrt(1 + 8 * table.values.shape[1])) // 2
    return table.memo.once("ends", lambda: np.array(np.triu_indices(regions, 1)))


def _present(table: Table, least: float) -> Array:
    return table.memo.once(f"present {least}", lambda: table.values > least)


def _graphs(table: Table, least: float) -> Array:
    def build() -> Array:
        first, second = _ends(table)
        upper = np.zeros((len(table.values), second[-1] + 1, second[-1] + 1), bool)
        upper[:, first, second] = table.values > least
        return upper | upper.transpose(0, 2, 1)

    return table.memo.once(f"graphs {least}", build)


def _clustering(table: Table, least: float) -> Array:
    return table.memo.once(f"clustering {least}", lambda: graphs.clustering(_graphs(table, least)))


def _strongest_first(X: Array, positive: Array) -> Array:
    return np.argsort(-np.abs(ttest.statistic(X, positive)), kind="stable")


@dataclass(frozen=True)
class OnGraphs(Selector):
    transforms = True

    sparsity: float = tuned(
        [0.25, 0.75, 0.98],
        SHARE,
        words="share removed",
        meaning="The share of the regions or sub-networks that is dropped.",
    )
    threshold: float = tuned(
        [0, 0.2],
        SHARE,
        words="correlation threshold",
        meaning="Only correlations above it can be edges of a graph.",
    )


@dataclass(frozen=True)
class Subnetworks(OnGraphs):
    """At each of several thresholds, it keeps the regions whose clustering differs most."""

    name = "subnetworks"
    words = "cut, at four thresholds, to the regions whose clustering differed most"
    meaning = "MTNC's selector. It turns one network's edges into small binary graphs."
    only_for = "aligned"
    seconds = 0.2

    @property
    def thresholds(self) -> list[float]:
        return [self.threshold + step for step in THRESHOLD_STEPS]

    def select(self, data: Training) -> Selection:
        orders = [
            _strongest_first(_clustering(data.table, least)[data.rows], data.positive)
            for least in self.thresholds
        ]
        count = max(2, kept_count(len(orders[0]), self.sparsity))
        return Selection(learnt={"regions": np.array(orders)[:, :count]})

    def graphs(self, table: Table, rows: Array, learnt: Arrays) -> list[Array]:
        """Per threshold: (rows, kept regions, kept regions)."""
        return [
            _graphs(table, least)[rows].take(kept, 1).take(kept, 2)
            for least, kept in zip(self.thresholds, learnt["regions"])
        ]

    def transform(self, table: Table, rows: Array, learnt: Arrays) -> Array:
        """(rows, thresholds, edges)."""
        return np.stack([Edges().of_each(each) for each in self.graphs(table, rows, learnt)], 1)


@dataclass(frozen=True)
class FrequentSubgraphs(OnGraphs, GridSelector):
    name = "subgraphs"
    words = "rebuilt from the sub-networks that were frequent in one group"
    meaning = (
        "FSGNC's selector. It keeps small connected sets of edges that one group has more often "
        "than the other."
    )
    only_for = "subtree"
    seconds = 0.1

    support: float = tuned(
        [0.6],
        SHARE,
        words="least support",
        meaning="The share of a group that must have a sub-network for it to count as frequent.",
    )

    @classmethod
    def select_all(cls, data: Training, grid: list[Self]) -> Iterator[tuple[Self, Selection]]:
        families = grouped(grid, lambda candidate: (candidate.threshold, candidate.support))
        for (threshold, support), family in families.items():
            present = _present(data.table, threshold)[data.rows]
            by_group = [
                subgraphs.mine(present, _ends(data.table), members, support)[0]
                for members in (data.positive, ~data.positive)
            ]
            for candidate in family:
                sets = np.concatenate(
                    [mined[: kept_count(len(mined), candidate.sparsity)] for mined in by_group]
                )
                if nothing := not len(sets):
                    sets = _strongest_first(1.0 * present, data.positive)[:FALLBACK_FEATURES, None]
                yield candidate, Selection(learnt={"sets": sets}, fallback=nothing)

    def transform(self, table: Table, rows: Array, learnt: Arrays) -> Array:
        """(rows, regions, regions): each network, rebuilt from the kept sets that it holds."""
        sets = learnt["sets"]
        regions, ends = np.unique(_ends(table)[:, sets], return_inverse=True)
        first, second = ends.reshape(2, *sets.shape)
        people, held = np.nonzero(_present(table, self.threshold)[rows][:, sets].all(-1))
        rebuilt = np.zeros((len(rows), len(regions), len(regions)), bool)
        rebuilt[people[:, None], first[held], second[held]] = True
        rebuilt[people[:, None], second[held], first[held]] = True
        return rebuilt
