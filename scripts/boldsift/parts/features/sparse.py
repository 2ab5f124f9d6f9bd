"""Sparse representation: each of a person's regions as a sparse sum of the others."""

from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array
from boldsift.errors import StudyError
from boldsift.parts.base import tuned
from boldsift.parts.feature import PersonNetwork

PENALTY = {"type": "number", "minimum": 0.01, "maximum": 100}


@dataclass(frozen=True)
class SparseRepresentation(PersonNetwork):
    name = "sr"
    words = "sparse representation networks, each fitted on one person"
    meaning = (
        "Each region's series is rebuilt from a few of the others by the lasso. An edge is the "
        "mean of its two weights."
    )

    penalty: float = tuned(
        [0.1],
        PENALTY,
        words="sparsity penalty",
        meaning="Higher values leave fewer edges. It is set against half the mean squared error of "
        "standardised series.",
    )

    def penalties(self, correlation: Array) -> Array | float:
        return self.penalty

    def network(self, data: Array) -> Array:
        from boldsift.solvers import sparse_representation

        weights = sparse_representation.solve(data, self.penalties(data))
        if not np.abs(weights).max() < 1e6:
            raise StudyError(
                f"{self.name} needs whole correlation matrices, and one is not positive "
                "semidefinite, as after a threshold. Give unthresholded ones, or use pearson."
            )
        return (weights + weights.T) / 2


@dataclass(frozen=True)
class WeightedRepresentation(SparseRepresentation):
    name = "wsr"
    words = "correlation-weighted sparse representation networks, each fitted on one person"
    meaning = "As `sr`, but the more two regions correlate, the less their edge is penalised."

    width: float = tuned(
        [0.2],
        {"type": "number", "minimum": 0.1},
        words="width of the weights",
        meaning="An edge's penalty is multiplied by exp(-r² / width), so lower values favour "
        "strong correlations more.",
    )

    def penalties(self, correlation: Array) -> Array:
        return self.penalty * np.exp(-(correlation**2) / self.width)
