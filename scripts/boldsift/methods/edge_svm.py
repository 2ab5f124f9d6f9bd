"""A linear SVM on every edge."""

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.edges import EdgeMethod
from boldsift.solvers import svm
from boldsift.storage import Record


class EdgeSVM(EdgeMethod):
    def _fit(self, rows: Array, positive: Array, threshold: float) -> tuple[Array, Array]:
        """Everyone's coefficient, which is 0 outside the rows, and the bias."""
        gram = self.gram(threshold)
        coefficients = np.zeros(len(gram))
        coefficients[rows], bias = svm.fit(gram[rows].take(rows, 1), positive)
        return coefficients, bias

    def select(self, rows: Array, positive: Array, setting: Record) -> Arrays:
        return {}

    def train(self, rows: Array, positive: Array, setting: Record, selection: Arrays) -> Arrays:
        coefficients, bias = self._fit(rows, positive, setting["threshold"])
        return {"weights": coefficients @ self.edges(setting["threshold"]), "bias": bias}

    def vote(self, rows: Array, setting: Record, model: Arrays) -> Array:
        return (self.edges(setting["threshold"])[rows] @ model["weights"] + model["bias"])[None]

    def trial(self, rows: Array, positive: Array, held_out: Array, settings: list[Record]) -> Array:
        fits = (
            (own["threshold"], *self._fit(rows, positive, own["threshold"])) for own in settings
        )
        return np.array([[self.gram(least)[held_out] @ c + bias] for least, c, bias in fits])
