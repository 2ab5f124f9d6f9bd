"""Edges ranked by ridge regression."""

from collections.abc import Iterator

import numpy as np

from boldsift.methods.edge_kda import EdgeKDA, Ranking, Training
from boldsift.storage import Record


class Tikhonov(EdgeKDA):
    def rank(self, data: Training, settings: list[Record]) -> Iterator[Ranking]:
        y, identity = 2 * (data.positive - data.positive.mean()), np.eye(len(data.X))
        duals = [np.linalg.solve(data.gram + own["gamma2"] * identity, y) for own in settings]
        return (
            Ranking(np.abs(weights), weights) for weights in np.array(duals, data.X.dtype) @ data.X
        )
