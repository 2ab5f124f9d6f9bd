"""Ridge logistic regression, with the classes weighted equally."""

from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.model import Design, LinearModel, tuned_cost
from boldsift.solvers import logistic


@dataclass(frozen=True)
class Logistic(LinearModel):
    name = "logistic"
    words = "ridge logistic regression"
    words_for_several = "multinomial ridge logistic regression"
    meaning = "It fits the odds of being in a group, while a penalty keeps the weights small."
    several_groups = True
    seconds = 0.001

    C: float = tuned_cost()

    def fit(self, design: Design) -> Arrays:
        known = design.split()[0]
        if design.full_rank:
            coefficients, bias = logistic.fit_kernel(design.gram(), design.labels, self.C)
            return {"weights": known.T @ coefficients, "bias": bias}
        weights, bias = logistic.fit(known, design.labels, self.C)
        return {"weights": weights, "bias": bias}

    def score_all(self, designs: list[Design]) -> Array:
        if not designs[0].full_rank:
            return super().score_all(designs)
        labels, votes = designs[0].labels, []
        for gram in map(Design.gram, designs):
            known, new = np.split(gram[:, : len(labels)], [len(labels)])
            coefficients, bias = logistic.fit_kernel(known, labels, self.C)
            votes.append(new @ coefficients + bias)
        return np.array(votes)
