"""A network's own entries."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.feature import Measure


@cache
def _above_diagonal(regions: int) -> Array:
    return np.flatnonzero(np.triu(np.ones((regions, regions)), 1))


@dataclass(frozen=True)
class Edges(Measure):
    """They are numbered row by row above the diagonal."""

    name = "edges"
    words = "the edges"
    meaning = "One feature for each pair of regions. This is the default."
    mixed_units = False

    def of(self, network: Array) -> Array:
        return network.take(_above_diagonal(len(network)))

    def of_each(self, networks: Iterable[Array]) -> Array:
        if not isinstance(networks, np.ndarray):
            return super().of_each(networks)
        return networks.reshape(len(networks), -1).take(_above_diagonal(networks.shape[1]), 1)

    def columns(self, regions: Array) -> Arrays:
        first, second = np.triu_indices(len(regions), 1)
        return {"region": regions[first], "other_region": regions[second]}
