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

    penalty: float = tuned([0.1], PENALTY, words="sparsity penalty")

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
    """The more two regions correlate, the less their weight is penalised."""

    name = "wsr"
    words = "correlation-weighted sparse representation networks, each fitted on one person"

    width: float = tuned([0.2], {"type": "number", "minimum": 0.1}, words="width of the weights")

    def penalties(self, correlation: Array) -> Array:
        return self.penalty * np.exp(-(correlation**2) / self.width)
