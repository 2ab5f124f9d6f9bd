"""Penalised least squares on a number, or on the labels of groups that are weighted equally."""

from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.base import POSITIVE, tuned
from boldsift.parts.model import Design, LinearModel
from boldsift.solvers import ridge
from boldsift.solvers.labels import class_weights, is_several, response


@dataclass(frozen=True)
class Ridge(LinearModel):
    name = "ridge"
    words = "a ridge classifier"
    words_for_number = "ridge regression"
    meaning = "It fits the labels by least squares, while a penalty keeps the weights small."
    several_groups = regresses = True

    alpha: float = tuned(
        [1],
        POSITIVE,
        words="ridge penalty",
        meaning="Higher values give a simpler model. Its unit is the features' total variance.",
    )

    def _solve(self, gram: Array, labels: Array) -> tuple[Array, Array]:
        """Each training person's coefficient, and the bias. Several groups have a column each."""
        variance = gram.diagonal().mean() - gram.mean()
        ridges = self.alpha * (variance if variance > 0 else 1) / class_weights(labels)
        coefficients, (biases,) = ridge.solve(gram + np.diag(ridges), response(labels))
        return (coefficients, biases) if is_several(labels) else (coefficients[:, 0], biases[0])

    def fit(self, design: Design) -> Arrays:
        known = design.split()[0]
        gram = design.gram() if design.products else known @ known.T
        coefficients, bias = self._solve(gram, design.labels)
        return {"weights": known.T @ coefficients, "bias": np.asarray(bias)}

    def score_all(self, designs: list[Design]) -> Array:
        size, votes = len(designs[0].labels), []
        for design in designs:
            gram = design.gram()
            coefficients, bias = self._solve(gram[:size, :size], design.labels)
            votes.append(gram[size:, :size] @ coefficients + bias)
        return np.array(votes)
