"""N2EN: edges ranked by the non-negative elastic net."""

from collections.abc import Iterator

import numpy as np

from boldsift.arrays import Array
from boldsift.methods.base import grouped
from boldsift.methods.edge_kda import EdgeKDA, Ranking, Training
from boldsift.solvers import n2en
from boldsift.storage import Record


def rank_by_n2en(X: Array, positive: Array, settings: list[Record]) -> Iterator[Ranking]:
    """Weights are positive for edges that are stronger in the positive class, else negative."""
    X, y = np.asarray(X, float, order="F"), 2 * (positive - positive.mean())
    rankings = {}
    for (direction,), places in grouped(settings, "direction").items():
        sign, signed = -1 if direction == "controls" else 1, direction == "both"
        pairs = [(settings[at]["gamma1"], settings[at]["gamma2"]) for at in places]
        solution = n2en.solve(X, sign * y, pairs, signed)
        # An edge's pull on the residual says how near a zero weight is to entering.
        pulls = (sign * y - solution.weights @ X.T) @ X
        for at, weights, pull, converged in zip(
            places, solution.weights, pulls, solution.converged
        ):
            pull = np.abs(pull) if signed else pull
            merit = np.where(weights != 0, np.abs(weights), pull - pull.max())
            rankings[at] = Ranking(merit, sign * weights, converged)
    return (rankings[at] for at in range(len(settings)))


class N2EN(EdgeKDA):
    def rank(self, data: Training, settings: list[Record]) -> Iterator[Ranking]:
        return rank_by_n2en(data.X, data.positive, settings)
