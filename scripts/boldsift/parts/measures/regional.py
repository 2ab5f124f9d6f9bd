"""Measures with one value per region."""

from dataclasses import dataclass

from boldsift.arrays import Array
from boldsift.parts.feature import Measure
from boldsift.solvers import graphs


@dataclass(frozen=True)
class Clustering(Measure):
    name = "clustering"
    words = "the weighted clustering coefficients (Onnela et al. 2005)"
    meaning = (
        "One feature for each region: how strongly its neighbours are linked to each other. "
        "Negative edges count as none."
    )

    def of(self, network: Array) -> Array:
        return graphs.clustering(network)


@dataclass(frozen=True)
class Strength(Measure):
    name = "strength"
    words = "each region's summed edges"
    meaning = (
        "One feature for each region: how strongly it is linked to the rest. Edges keep their "
        "signs."
    )

    def of(self, network: Array) -> Array:
        return graphs.without_diagonal(network).sum(1)
