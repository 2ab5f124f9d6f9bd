"""Edges ranked by Student's t."""

from collections.abc import Iterator

import numpy as np

from boldsift.arrays import Array
from boldsift.methods.edge_kda import EdgeKDA, Ranking
from boldsift.solvers import ttest
from boldsift.storage import Record


class TTest(EdgeKDA):
    def rank(self, X: Array, positive: Array, settings: list[Record]) -> Iterator[Ranking]:
        t = ttest.test(X, positive)[0]
        yield Ranking(np.abs(t), t)
