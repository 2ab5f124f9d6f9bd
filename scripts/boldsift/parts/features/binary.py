"""Networks that only say which pairs of regions are connected."""

from dataclasses import dataclass

from boldsift.arrays import Array
from boldsift.parts.base import SHARE, tuned
from boldsift.parts.feature import PersonNetwork


@dataclass(frozen=True)
class Binary(PersonNetwork):
    name = "binary"
    words = "binary networks, of the correlations above a threshold"

    threshold: float = tuned([0, 0.2], SHARE, words="correlation threshold")

    def network(self, data: Array) -> Array:
        return data > self.threshold
