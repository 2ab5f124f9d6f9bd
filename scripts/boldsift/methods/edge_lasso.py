"""Edges ranked by the lasso: N2EN in both directions, without its ridge term."""

from collections.abc import Iterator

from boldsift.methods.edge_kda import EdgeKDA, Ranking, Training
from boldsift.methods.n2en import rank_by_n2en
from boldsift.storage import Record


class Lasso(EdgeKDA):
    def rank(self, data: Training, settings: list[Record]) -> Iterator[Ranking]:
        return rank_by_n2en(
            data.X, data.positive, [own | {"gamma2": 0, "direction": "both"} for own in settings]
        )
