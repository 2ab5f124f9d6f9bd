"""What a selector declares and returns."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.base import Learner
from boldsift.parts.table import Table, Training
from boldsift.storage import prefixed, within

FALLBACK_FEATURES = 10  # kept by a fold that selects nothing


def kept_count(features: int, sparsity: float) -> int:
    return max(1, round(features * (1 - sparsity)))


def strongest(columns: Array, weights: Array) -> Array:
    """For each distinct column in rising order, the place where its weight is largest in size."""
    order = np.argsort(-np.abs(weights), kind="stable")
    return order[np.unique(columns[order], return_index=True)[1]]


@dataclass(frozen=True)
class Selection:
    """Some of the columns; or else, what `Selector.transform` needs to make new ones."""

    columns: list[Array] = field(default_factory=list)  # a set for each voter
    weights: Array = field(default_factory=lambda: np.empty(0))  # of those, for the report
    learnt: Arrays = field(default_factory=dict)
    fallback: bool = False  # nothing passed, so the best-ranked were taken
    converged: bool = True

    def arrays(self) -> Arrays:
        """All that is needed to apply it."""
        columns = {f"columns/{voter}": each for voter, each in enumerate(self.columns)}
        return columns | prefixed("transform/", self.learnt)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Selection":
        columns = within(arrays, "columns/")
        voters = [columns[str(voter)] for voter in range(len(columns))]
        return cls(voters, learnt=within(arrays, "transform/"))

    @classmethod
    def union(cls, selections: list["Selection"]) -> "Selection":
        """Each voter gets the columns that it has in any of them."""
        by_voter = zip(*(each.columns for each in selections))
        columns = [np.flatnonzero(np.bincount(np.concatenate(sets))) for sets in by_voter]
        # A grid's selections may come without weights. Voters' columns rise from one to the next.
        weights = np.concatenate([each.weights for each in selections])
        if len(weights):
            chosen = np.concatenate([column for each in selections for column in each.columns])
            weights = weights[strongest(chosen, weights)]
        fallback = any(each.fallback for each in selections)
        return cls(columns, weights, {}, fallback, all(each.converged for each in selections))


@dataclass(frozen=True)
class Selector(Learner):
    """Define `select`. Define `select_all` too where a grid's candidates can share work."""

    transforms: ClassVar[bool] = False  # it makes new features, and keeps no columns
    by_task: ClassVar[bool] = False  # each band or view gets its own classifier, and they vote
    needs_tasks: ClassVar[bool] = False
    only_for: ClassVar[str] = ""  # where it makes graphs of a network's edges: the model for them

    def select(self, data: Training) -> Selection:
        raise NotImplementedError

    @classmethod
    def select_all(cls, data: Training, grid: list[Self]) -> Iterator[tuple[Self, Selection]]:
        """Each candidate with its selection, in any order."""
        return ((candidate, candidate.select(data)) for candidate in grid)

    def transform(self, table: Table, rows: Array, learnt: Arrays) -> Array:
        raise NotImplementedError


@dataclass(frozen=True)
class GridSelector(Selector):
    """It defines `select_all` alone."""

    def select(self, data: Training) -> Selection:
        ((_, selection),) = self.select_all(data, [self])
        return selection
