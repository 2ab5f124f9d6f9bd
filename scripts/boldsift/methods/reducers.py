"""The SSN paper's pipeline: clustering coefficients of one network, a reducer, a linear SVM."""

from abc import abstractmethod
from copy import copy
from typing import Self

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.base import Method, grouped
from boldsift.solvers import svm
from boldsift.storage import Record
from boldsift.study.network_names import network_name


class Reducer(Method):
    """Its features are those of several networks, each under the network's name."""

    site = ""

    def holding_out(self, site: str) -> Self:
        own = copy(self)
        own.site = site
        return own

    def _network(self, setting: Record) -> Array:
        name = network_name(setting, self.site)
        return self.adjust(name, self.features[f"{name}/clustering"])

    @abstractmethod
    def reduce(self, X: Array, positive: Array, settings: list[Record]) -> list[Arrays]:
        """Fit a reduction of the (people, regions) training data for each setting."""

    def apply(self, X: Array, reduction: Arrays) -> Array:
        return X @ reduction["projection"]

    def _classifiers(self, X: Array, positive: Array, reductions: list[Arrays]) -> list[Arrays]:
        """Reduced features are scaled together to a mean variance of 1, so C means the same."""
        reduced = [self.apply(X, reduction) for reduction in reductions]
        scales = [np.sqrt(each.var(0).mean()) or 1 for each in reduced]
        designs = [(each - each.mean(0)).T / scale for each, scale in zip(reduced, scales)]
        return [
            reduction | {"svm": weights / scale, "bias": bias - each.mean(0) @ weights / scale}
            for reduction, each, scale, weights, bias in zip(
                reductions, reduced, scales, *svm.fit_linear(designs, positive)
            )
        ]

    def select(self, rows: Array, positive: Array, setting: Record) -> Arrays:
        (reduction,) = self.reduce(self._network(setting)[rows], positive, [setting])
        solved = self.features[f"{network_name(setting, self.site)}/converged"]
        converged = reduction.get("converged", True) & solved
        return reduction | {"converged": np.array(converged)}

    def train(self, rows: Array, positive: Array, setting: Record, selection: Arrays) -> Arrays:
        return self._classifiers(self._network(setting)[rows], positive, [selection])[0]

    def vote(self, rows: Array, setting: Record, model: Arrays) -> Array:
        return (self.apply(self._network(setting)[rows], model) @ model["svm"] + model["bias"])[
            None
        ]

    def trial(self, rows: Array, positive: Array, held_out: Array, settings: list[Record]) -> Array:
        votes = np.empty((len(settings), 1, len(held_out)))
        for places in grouped(settings, *(settings[0].keys() & {"group", "smooth"})).values():
            own = [settings[at] for at in places]
            X = self._network(own[0])[rows]
            models = self._classifiers(X, positive, self.reduce(X, positive, own))
            votes[places] = [self.vote(held_out, *pair) for pair in zip(own, models)]
        return votes
