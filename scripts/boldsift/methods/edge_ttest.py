"""Edges ranked by Student's t."""

from collections.abc import Iterator

import numpy as np

from boldsift.methods.edge_kda import EdgeKDA, Ranking, Training
from boldsift.solvers import ttest
from boldsift.storage import Record


class TTest(EdgeKDA):
    def rank(self, data: Training, settings: list[Record]) -> Iterator[Ranking]:
        t = ttest.statistic(data.X, data.positive)
        yield Ranking(np.abs(t), t)
