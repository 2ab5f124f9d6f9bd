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
        edges = np.ascontiguousarray(matrices[:, *np.triu_indices(matrices.shape[1], 1)])
        return cache(lambda least: adjust(f"edges {least}", edges * (np.abs(edges) >= least)))
