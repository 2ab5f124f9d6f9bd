"""Edges ranked by ridge regression."""

from collections.abc import Iterator

import numpy as np

from boldsift.arrays import Array
from boldsift.methods.edge_kda import EdgeKDA, Ranking
from boldsift.storage import Record


class Tikhonov(EdgeKDA):
    def rank(self, X: Array, positive: Array, settings: list[Record]) -> Iterator[Ranking]:
        gram, y = X @ X.T, 2 * (positive - positive.mean())
        for setting in settings:
            weights = np.linalg.solve(gram + setting["gamma2"] * np.eye(len(X)), y) @ X
            yield Ranking(np.abs(weights), weights)
