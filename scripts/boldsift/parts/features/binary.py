"""Networks that only say which pairs of regions are connected."""

from dataclasses import dataclass

from boldsift.arrays import Array
from boldsift.parts.base import SHARE, tuned
from boldsift.parts.feature import PersonNetwork


@dataclass(frozen=True)
class Binary(PersonNetwork):
    name = "binary"
    words = "binary networks, of the correlations above a threshold"
    meaning = "An edge is 1 where two regions' correlation is above the threshold, and else 0."

    threshold: float = tuned(
        [0, 0.2], SHARE, words="correlation threshold", meaning="Higher values leave fewer edges."
    )

    def network(self, data: Array) -> Array:
        return data > self.threshold
