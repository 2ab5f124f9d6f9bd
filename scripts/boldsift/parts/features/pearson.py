"""Pearson's correlation between each pair of regions."""

from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.base import SHARE, tuned
from boldsift.parts.feature import Adjust, Inputs, PersonNetwork
from boldsift.parts.measures.edges import Edges
from boldsift.parts.table import Table

STRONGEST = 0.9999  # a correlation of 1 has no z


@dataclass(frozen=True)
class Pearson(PersonNetwork):
    name = "pearson"
    words = "Pearson networks"
    meaning = "The correlation between each pair of regions' time series: the usual connectome."
    ready_made = True

    threshold: float = tuned(
        [0],
        SHARE,
        words="correlation threshold",
        meaning="Correlations that are smaller in size become 0.",
    )

    def network(self, data: Array) -> Array:
        return data * (np.abs(data) >= self.threshold) if self.threshold else data

    def adjusted_table(self, inputs: Inputs, learnt: Arrays, adjust: Adjust) -> Table:
        """Edges are adjusted as Fisher's z, and before their threshold.

        Otherwise a site would still show in which of its edges are 0, and in their skew.
        """
        if not isinstance(inputs.measure, Edges):
            return super().adjusted_table(inputs, learnt, adjust)
        edges = Pearson(threshold=0).measured(inputs, learnt)
        memo = inputs.measurements.memo
        z = memo.once("fisher z", lambda: np.arctanh(edges.clip(-STRONGEST, STRONGEST)))
        return Table(self.network(np.tanh(adjust(inputs.prefix + "edges", z))))
