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
        if "edges" not in self.features:  # kept there for a method's adjusted copies
            matrices = self.features["correlations"]
            upper = np.flatnonzero(np.triu(np.ones(matrices.shape[1:]), 1))
            self.features["edges"] = matrices.reshape(len(matrices), -1).take(upper, 1)
        edges, adjust = self.features["edges"], self.adjust

        def thresholded(least: float) -> Array:
            return adjust(f"edges {least}", edges * (np.abs(edges) >= least) if least else edges)

        return cache(thresholded)

    @cached_property
    def gram(self) -> Callable[[float], Array]:
        """For a threshold: the inner product of each pair of people."""
        edges = self.edges
        return cache(lambda threshold: edges(threshold) @ edges(threshold).T)
