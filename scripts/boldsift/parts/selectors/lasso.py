"""The lasso, on z-scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from boldsift.parts.base import SHARE, tuned
from boldsift.parts.selector import FALLBACK_FEATURES, GridSelector, Selection
from boldsift.parts.table import Training, standardise


@dataclass(frozen=True)
class Lasso(GridSelector):
    name = "lasso"
    words = "selected by the lasso"
    meaning = (
        "A regression on all features at once, whose penalty sets most weights to 0. The rest are "
        "kept."
    )
    regresses = True

    l1: float = tuned(
        [0.1, 0.3, 0.6],
        SHARE,
        words="relative sparsity penalty",
        meaning="A share of the penalty that selects nothing, so higher values keep fewer "
        "features.",
    )

    @classmethod
    def select_all(cls, data: Training, grid: list[Self]) -> Iterator[tuple[Self, Selection]]:
        from boldsift.solvers import elastic_net

        Z = standardise(data.values)["values"]
        pull = np.abs(data.y @ Z)
        solution = elastic_net.solve(Z, data.y, [(each.l1 * pull.max(), 0) for each in grid])
        for candidate, weights, converged in zip(grid, solution.weights, solution.converged):
            nothing = not weights.any()
            kept = np.argsort(-pull)[:FALLBACK_FEATURES] if nothing else np.flatnonzero(weights)
            yield candidate, Selection([kept], weights[kept], {}, nothing, converged)
