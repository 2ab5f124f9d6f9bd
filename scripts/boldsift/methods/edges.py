"""What the methods on Pearson edges share."""

from functools import cache

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.base import Method


class EdgeMethod(Method):
    def __init__(self, features: Arrays) -> None:
        super().__init__(features)
        self.edges = cache(self._edges)

    def _edges(self, threshold: float) -> Array:
        """(people, edges), row by row above the diagonal; weak correlations are 0."""
        matrices = self.features["correlations"]
        edges = np.ascontiguousarray(matrices[:, *np.triu_indices(matrices.shape[1], 1)])
        return np.where(np.abs(edges) >= threshold, edges, 0)
