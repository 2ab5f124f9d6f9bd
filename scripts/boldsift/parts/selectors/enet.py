"""The elastic net, on each task by itself."""

from dataclasses import dataclass
from typing import Self

from boldsift.arrays import Array
from boldsift.parts.tasks import TaskSelector, strength
from boldsift.solvers.solution import Solution


@dataclass(frozen=True)
class ElasticNet(TaskSelector):
    name = "enet"
    words = "selected by the elastic net"
    meaning = (
        "A lasso with a ridge penalty added, so that correlated features tend to be kept together. "
        "It works in each band or view by itself."
    )
    seconds = 0.3

    l1: float = strength(
        "sparsity penalty", meaning="Higher values leave fewer features with a weight."
    )
    l2: float = strength(
        "ridge penalty",
        meaning="Higher values spread the weight more evenly over correlated features.",
    )

    @classmethod
    def weigh(cls, X: Array, y: Array, grid: list[Self]) -> Solution:
        from boldsift.solvers import elastic_net

        return elastic_net.solve_each(X, y, [(each.l1, each.l2) for each in grid])
