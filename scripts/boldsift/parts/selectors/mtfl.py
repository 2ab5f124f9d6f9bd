"""Multi-task feature learning: all tasks select the same features."""

from dataclasses import dataclass
from typing import Self

from boldsift.arrays import Array
from boldsift.parts.tasks import TaskSelector, strength
from boldsift.solvers.solution import Solution


@dataclass(frozen=True)
class MTFL(TaskSelector):
    name = "mtfl"
    words = "selected by multi-task feature learning"
    meaning = "It keeps or drops a place in all bands or views at once."
    needs_tasks = True
    seconds = 0.08

    lambda_: float = strength("group penalty", meaning="Higher values keep fewer places.")

    @classmethod
    def weigh(cls, X: Array, y: Array, grid: list[Self]) -> Solution:
        from boldsift.solvers import mtfl

        return mtfl.solve(X, y, [each.lambda_ for each in grid])
