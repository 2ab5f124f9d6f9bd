"""What a selector declares and returns."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.base import Part
from boldsift.parts.table import Table, Training
from boldsift.storage import prefixed, within

FALLBACK_FEATURES = 10  # kept by a fold that selects nothing


def kept_count(features: int, sparsity: float) -> int:
    return max(1, round(features * (1 - sparsity)))


@dataclass(frozen=True, eq=False)
class Cuts:
    """Selections that each extend the one before: the first columns of one order."""

    order: Array
    counts: list[int]  # rising


@dataclass(frozen=True)
class Selection:
    """Some of the columns; or else, what `Selector.transform` needs to make new ones."""

    columns: list[Array] = field(default_factory=list)  # a set for each voter
    weights: Array = field(default_factory=lambda: np.empty(0))  # of those, for the report
    learnt: Arrays = field(default_factory=dict)
    fallback: bool = False  # nothing passed, so the best-ranked were taken
    converged: bool = True
    cuts: Cuts | None = None  # lets a grid's inner products build on each other

    def arrays(self) -> Arrays:
        """All that is needed to apply it."""
        columns = {f"columns/{voter}": each for voter, each in enumerate(self.columns)}
        return columns | prefixed("transform/", self.learnt)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Selection":
        columns = within(arrays, "columns/")
        voters = [columns[str(voter)] for voter in range(len(columns))]
        return cls(voters, learnt=within(arrays, "transform/"))


@dataclass(frozen=True)
class Selector(Part):
    """Define `select`. Define `select_all` too where a grid's candidates can share work."""

    transforms: ClassVar[bool] = False  # it makes new features, and keeps no columns
    by_task: ClassVar[bool] = False  # each band or view gets its own classifier, and they vote
    needs_tasks: ClassVar[bool] = False
    only_for: ClassVar[str] = ""  # where it makes graphs of a network's edges: the model for them
    is_linear: ClassVar[bool] = False  # its transform is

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
