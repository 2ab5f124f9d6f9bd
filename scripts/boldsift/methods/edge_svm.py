"""A linear SVM on every edge."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.edges import EdgeMethod
from boldsift.solvers import svm
from boldsift.storage import Record


class EdgeSVM(EdgeMethod):
    @cached_property
    def kernel(self) -> Callable[[float], Array]:
        edges = self.edges
        return cache(lambda threshold: edges(threshold) @ edges(threshold).T)

    def select(self, rows: Array, positive: Array, setting: Record) -> Arrays:
        return {}

    def train(self, rows: Array, positive: Array, setting: Record, selection: Arrays) -> Arrays:
        threshold = setting["threshold"]
        coefficients, bias = svm.fit(self.kernel(threshold)[np.ix_(rows, rows)], positive)
        return {"weights": coefficients @ self.edges(threshold)[rows], "bias": bias}

    def vote(self, rows: Array, setting: Record, model: Arrays) -> Array:
        return (self.edges(setting["threshold"])[rows] @ model["weights"] + model["bias"])[None]
