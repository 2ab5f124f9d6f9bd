"""A linear support vector machine, for a number or for groups that are weighted equally."""

from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.model import Design, LinearModel, tuned_cost
from boldsift.solvers import svm


@dataclass(frozen=True)
class SVM(LinearModel):
    """The solver's C is 1. Any other is the same as scaling the features by its root."""

    name = "svm"
    words = "a linear SVM"
    words_for_number = "linear support vector regression"
    meaning = (
        "A support vector machine draws the flat boundary that leaves the widest margin between "
        "the groups."
    )
    regresses = True

    C: float = tuned_cost()

    def _from_gram(self, gram: Array, labels: Array) -> tuple[Array, Array]:
        """Each training person's coefficient, and the bias."""
        coefficients, bias = svm.fit(self.C * gram[: len(labels), : len(labels)], labels)
        return self.C * coefficients, bias

    def _from_values(self, known: list[Array], labels: Array) -> list[Arrays]:
        root = self.C**0.5
        fits = svm.fit_linear([X.T if root == 1 else root * X.T for X in known], labels)
        return [{"weights": root * weights, "bias": bias} for weights, bias in fits]

    def fit(self, design: Design) -> Arrays:
        known = design.split()[0]
        if not design.products:
            return self._from_values([known], design.labels)[0]
        coefficients, bias = self._from_gram(design.gram(), design.labels)
        return {"weights": coefficients @ known, "bias": bias}

    def score_all(self, designs: list[Design]) -> Array:
        labels, votes = designs[0].labels, []
        if not designs[0].products:
            known, new = zip(*(design.split() for design in designs))
            return np.array(list(map(self.decide, self._from_values(list(known), labels), new)))
        for gram in map(Design.gram, designs):
            coefficients, bias = self._from_gram(gram, labels)
            votes.append(gram[len(labels) :, : len(labels)] @ coefficients + bias)
        return np.array(votes)
