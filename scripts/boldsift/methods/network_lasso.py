"""The lasso on the clustering coefficients."""

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.base import FALLBACK_FEATURES, standardise
from boldsift.methods.reducers import Reducer
from boldsift.solvers import elastic_net
from boldsift.storage import Record


class Lasso(Reducer):
    """`l1` is a fraction of the penalty that would select nothing, as in SLEP."""

    def reduce(self, X: Array, positive: Array, settings: list[Record]) -> list[Arrays]:
        scaled, y = standardise(X), np.where(positive, 1.0, -1.0)
        pull = np.abs(y @ scaled["values"])
        pairs = [(setting["l1"] * pull.max(), 0) for setting in settings]
        solution = elastic_net.solve(scaled["values"], y, pairs)
        reductions = []
        for weights, converged in zip(solution.weights, solution.converged):
            kept = (
                np.flatnonzero(weights) if weights.any() else np.argsort(-pull)[:FALLBACK_FEATURES]
            )
            reductions.append(
                {"projection": np.diag(1 / scaled["scale"])[:, kept], "selected": kept}
                | {"weights": weights[kept], "fallback": ~weights.any(), "converged": converged}
            )
        return reductions
