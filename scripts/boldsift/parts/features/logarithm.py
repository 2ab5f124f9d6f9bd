"""Tangent vectors at the identity: unlike the geometric mean, no fold has to fit it."""

from dataclasses import dataclass

from boldsift.arrays import Array
from boldsift.logarithm import shrunk_logarithm
from boldsift.parts.base import POSITIVE, tuned
from boldsift.parts.feature import PersonNetwork


@dataclass(frozen=True)
class Logarithm(PersonNetwork):
    name = "logarithm"
    words = "the matrix logarithms of shrunk Pearson networks"
    meaning = (
        "Much like `tangent`, but measured from a network with no edges, so that it needs no "
        "training set."
    )

    shrinkage: float = tuned(
        [0.3],
        POSITIVE | {"exclusiveMaximum": 1},
        meaning="The share by which every correlation is first moved towards 0, which steadies the "
        "logarithm.",
    )

    def network(self, data: Array) -> Array:
        return shrunk_logarithm(data, self.shrinkage)
