"""LIBSVM's C-SVC problem with the groups weighted equally, and its epsilon-SVR; both with C = 1.

Nested leave-one-out needs hundreds of thousands of tiny SVMs, so many are fitted in one call.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boldsift.arrays import Array
from boldsift.solvers.labels import centred_response, class_weights, is_number, response, unit

WIDE = 200  # with more features than this and than people, pairwise ascent is the quicker
EPSILON = 0.1  # the error that costs nothing, in units of the number's spread


@dataclass(frozen=True)
class _Problem:
    """Hinges: each has a cost for as far as a person's value lies on the wrong side of its aim.

    A member of a group has one hinge. A number has two, one on either side.
    """

    labels: Array
    sides: Array  # 1 where the value should lie above the aim, and -1 where below
    aims: Array
    costs: Array

    @classmethod
    def of(cls, labels: Array) -> "_Problem":
        if not is_number(labels):
            return cls(labels, response(labels), response(labels), class_weights(labels))
        sides = np.repeat([1.0, -1.0], len(labels))
        aims = np.tile(centred_response(labels), 2) - EPSILON * sides
        return cls(labels, sides, aims, np.ones(len(sides)))

    def by_hinge(self, values: Array) -> Array:
        """From a value per person, along the last axis."""
        return np.tile(values, 2) if is_number(self.labels) else values

    @cached_property
    def bounds(self) -> Array:
        """(2, hinges): the least and the most that each signed coefficient can be."""
        return np.sort([np.zeros(len(self.sides)), self.costs * self.sides], axis=0)

    def ascend(self, kernel: Array) -> Array:
        """Each person's coefficient."""
        from boldsift.solvers.svm_pairwise import ascend  # planning must not load numba

        rows = np.ascontiguousarray(self.by_hinge(kernel), float)
        return ascend(rows, self.aims, *self.bounds).reshape(-1, len(kernel)).sum(0)

    def biases(self, fitted: Array) -> Array:
        """The best bias for (problems, people) fitted values; the middle one if many are best."""
        kinks = self.aims - self.by_hinge(fitted)
        order = np.argsort(kinks)
        kinks, passed = np.take_along_axis(kinks, order, 1), np.cumsum(self.costs[order], axis=1)
        above = self.costs[self.sides > 0].sum()
        ends = [(passed < above + nudge).sum(1) for nudge in (-1e-9, 1e-9)]
        return np.take_along_axis(kinks, np.transpose(ends), 1).mean(1)

    def in_units(self, weights: Array, bias: Array) -> tuple[Array, Array]:
        if not is_number(self.labels):
            return weights, bias
        return unit(self.labels) * weights, unit(self.labels) * bias + self.labels.mean()


def fit(kernel: Array, labels: Array) -> tuple[Array, Array]:
    """Coefficients and bias: a decision value is kernel row @ coefficients + bias."""
    problem = _Problem.of(labels)
    coefficients = problem.ascend(kernel)
    return problem.in_units(coefficients, problem.biases((kernel @ coefficients)[None])[0])


def fit_linear(designs: Sequence[Array], labels: Array) -> list[tuple[Array, Array]]:
    """The weights and bias of a linear SVM on each (features, people) design.

    It is quickest where each design is like the one before.
    """
    from boldsift.solvers import svm_margin

    problem, weights = _Problem.of(labels), []
    coefficients = np.zeros(len(problem.aims))
    for design in designs:
        if len(design) > max(len(labels), WIDE):
            weights.append(design @ problem.ascend(design.T @ design))
        else:
            X = np.ascontiguousarray(problem.by_hinge(design).T, float)
            weights.append(svm_margin.fit(X, problem.aims, problem.bounds, coefficients))
    fitted = np.array([each @ design for each, design in zip(weights, designs)])
    return list(map(problem.in_units, weights, problem.biases(fitted)))
