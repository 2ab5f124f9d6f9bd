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
    seconds = 0.3

    l1: float = strength("sparsity penalty")
    l2: float = strength("ridge penalty")

    @classmethod
    def weigh(cls, X: Array, y: Array, grid: list[Self]) -> Solution:
        from boldsift.solvers import elastic_net

        return elastic_net.solve_each(X, y, [(each.l1, each.l2) for each in grid])
