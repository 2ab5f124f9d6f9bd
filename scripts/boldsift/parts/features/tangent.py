"""The field's baseline: covariances in the tangent space at the training set's mean."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.feature import LearntNetwork
from boldsift.solvers import tangent


@dataclass(frozen=True)
class Tangent(LearntNetwork):
    name = "tangent"
    words = (
        "Ledoit-Wolf covariances in the tangent space at the training set's geometric mean "
        "(Dadi et al. 2019)"
    )
    meaning = (
        "How each person's connectivity departs from the training set's average. It is the field's "
        "usual baseline."
    )
    reads = "covariances"
    seconds = 0.25

    def fit(self, people: list[Array]) -> Arrays:
        return {"reference": tangent.geometric_mean(np.array(people))}

    def networks(self, people: Iterable[Array], learnt: Arrays) -> Iterable[Array]:
        return tangent.embed(np.asarray(people), learnt["reference"])
