"""`auto`: a ridge classifier on each view of the cohort, blended by their inner results."""

from functools import cached_property

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.base import Method, standardise
from boldsift.storage import Record

# Each view's ridge, against a kernel whose mean diagonal is 1. `values` is fALFF or the tables.
RIDGES = {"logarithm": 0.3, "wide": 0.3, "pearson": 1.0, "values": 1.0}
INTERCEPT = 10  # a constant in the kernel, which leaves the bias all but unpenalised


def _ridge(kernel: Array, positive: Array, ridge: float) -> tuple[Array, float, Array]:
    """Coefficients on the centred people, the bias, and each person's leave-one-out value.

    Those values have a spread of 1, with 0 halfway between the classes.
    """
    centred = kernel - kernel.mean(0) - kernel.mean(1)[:, None] + kernel.mean()
    scale, y = centred.trace() / len(kernel) or 1.0, np.where(positive, 1.0, -1.0)
    inverse = np.linalg.inv(centred / scale + INTERCEPT + ridge * np.eye(len(y)))
    coefficients = inverse @ y
    left_out = y - coefficients / np.diag(inverse)
    middle, spread = (left_out[positive].mean() + left_out[~positive].mean()) / 2, left_out.std()
    bias = (INTERCEPT * coefficients.sum() - middle) / spread
    return (coefficients - coefficients.mean()) / scale / spread, bias, left_out


class Auto(Method):
    @cached_property
    def views(self) -> Arrays:
        own = {name: self.features[name] for name in RIDGES if name in self.features}
        return {name: self.adjust(name, X.reshape(len(X), -1)) for name, X in own.items()}

    @cached_property
    def kernels(self) -> Arrays:
        return {name: X @ X.T for name, X in self.views.items() if name != "values"}

    def select(self, rows: Array, positive: Array, setting: Record) -> Arrays:
        return {}

    def train(self, rows: Array, positive: Array, setting: Record, selection: Arrays) -> Arrays:
        model, biases, merits = {}, [], []
        for name, X in self.views.items():
            if name in self.kernels:
                kernel, scale = self.kernels[name][np.ix_(rows, rows)], np.ones(1)
            else:
                scaled = standardise(X[rows])
                kernel, scale = scaled["values"] @ scaled["values"].T, scaled["scale"]
            coefficients, bias, left_out = _ridge(kernel, positive, RIDGES[name])
            on_everyone = np.zeros((2, len(X)))
            on_everyone[0, rows], on_everyone[1, rows] = coefficients, 1 / len(rows)
            weights, mean = on_everyone @ X
            model[name] = weights / scale**2
            biases.append(bias - mean @ model[name])
            area = np.mean(left_out[positive, None] > left_out[~positive])
            merits.append(max(area - 0.5, 1e-3) ** 2)
        shares = np.divide(merits, sum(merits))
        blended = {name: share * model[name] for name, share in zip(model, shares)}
        return blended | {"bias": shares @ biases, "shares": shares}

    def vote(self, rows: Array, setting: Record, model: Arrays) -> Array:
        scores = sum(X[rows] @ model[name] for name, X in self.views.items())
        return (scores + model["bias"])[None]
