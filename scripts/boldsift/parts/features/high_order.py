"""Networks of how alike two regions' profiles of connections are."""

from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array
from boldsift.parts.feature import PersonNetwork

FLAT = 1e-12


class Profiles:
    """A network's rows, centred and of length 1 without the diagonal.

    Leaving out one more column only corrects a row's mean and length, so one product serves every
    pair of regions.
    """

    def __init__(self, network: Array) -> None:
        others = len(network) - 1
        self.compared = max(1, others - 1)
        self.rows = network - ((network.sum(1) - network.diagonal()) / others)[:, None]
        np.fill_diagonal(self.rows, 0)
        squares = np.einsum("ij,ij->i", self.rows, self.rows)
        self.rows *= np.where(squares > FLAT, squares, np.inf)[:, None] ** -0.5
        # Row i's length without its column j. An infinite one gives a flat row correlations of 0.
        self.lengths = 1 - np.square(self.rows) * (1 + 1 / self.compared)
        self.lengths[self.lengths < FLAT] = np.inf
        np.sqrt(self.lengths, out=self.lengths)

    def correlations(self, other: "Profiles") -> Array:
        """Row i against the other's row j, without the columns i and j."""
        products = self.rows @ other.rows.T
        products -= self.rows * other.rows.T / self.compared
        products /= self.lengths * other.lengths.T
        return products


@dataclass(frozen=True)
class Topographical(PersonNetwork):
    name = "thofc"
    words = "topographical high-order networks"
    meaning = "Two regions are linked if they correlate alike with all the other regions."

    def network(self, data: Array) -> Array:
        profiles = Profiles(data)
        return profiles.correlations(profiles)


@dataclass(frozen=True)
class Associated(PersonNetwork):
    name = "ahofc"
    words = "associated high-order networks"
    meaning = (
        "How well one region's row of `thofc` matches the other's row of `pearson`, averaged both "
        "ways round."
    )

    def network(self, data: Array) -> Array:
        profiles = Profiles(data)
        one_way = Profiles(profiles.correlations(profiles)).correlations(profiles)
        return (one_way + one_way.T) / 2
