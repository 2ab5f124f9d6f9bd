"""The N2EN paper's classifier, and regression with the same kernel."""

from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.model import Design, Model
from boldsift.solvers import kda

STACK_VALUES = 1 << 16  # small problems are stacked up to what the cache holds


@dataclass(frozen=True)
class KDA(Model):
    name = "kda"
    words = "kernel discriminant analysis with one nearest neighbour"
    words_for_number = "ridge regression with a Gaussian kernel"
    meaning = (
        "The N2EN paper's model. It finds a curved axis that separates the groups, and gives a "
        "person the group of their nearest neighbour on it."
    )
    several_groups = regresses = True

    def fit(self, design: Design) -> Arrays:
        known = design.split()[0]
        return kda.fit(kda.distances_within(known @ known.T), design.labels) | {"people": known}

    def decide(self, fitted: Arrays, X: Array) -> Array:
        return kda.decide(fitted, kda.distances_to(fitted["people"], X))

    def score_all(self, designs: list[Design]) -> Array:
        labels, votes = designs[0].labels, []
        size = len(labels)
        count = 1 + STACK_VALUES // size**2
        for start in range(0, len(designs), count):
            grams = [design.gram() for design in designs[start : start + count]]
            distances = kda.distances_within(np.array(grams) if count > 1 else grams[0][None])
            fitted = kda.fit(distances[:, :size, :size], labels)
            votes.append(kda.decide(fitted, distances[:, size:, :size]))
        return np.concatenate(votes)
