"""What the methods on Pearson edges share."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from boldsift.arrays import Array
from boldsift.methods.base import Method


class EdgeMethod(Method):
    @cached_property
    def edges(self) -> Callable[[float], Array]:
        """For a threshold: (people, edges), row by row above the diagonal; weak ones are 0."""
        matrices, adjust = self.features["correlations"], self.adjust
        upper = np.flatnonzero(np.triu(np.ones(matrices.shape[1:]), 1))
        edges = self.once("edges", lambda: matrices.reshape(len(matrices), -1).take(upper, 1))

        def thresholded(least: float) -> Array:
            return adjust(f"edges {least}", edges * (np.abs(edges) >= least) if least else edges)

        return cache(thresholded)

    @cached_property
    def gram(self) -> Callable[[float], Array]:
        """For a threshold: the inner product of each pair of people."""
        edges = self.edges
        return cache(lambda threshold: edges(threshold) @ edges(threshold).T)
