"""The N2EN paper's selector and classifier for scikit-learn."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from boldsift.arrays import Array
from boldsift.estimators.labels import groups, predicted
from boldsift.parts.model import Design
from boldsift.parts.models.kda import KDA
from boldsift.parts.selectors.n2en import N2EN, rank_by_n2en
from boldsift.solvers.labels import is_several, pairs


class N2ENSelector(SelectorMixin, BaseEstimator):
    """Keep the features that the non-negative elastic net ranks highest.

    `sparsity` is the share of features removed. `direction` says where a feature must be stronger:
    in "patients" (the second of the sorted classes), in "controls" (the first), or in "both".
    With more classes, it keeps what it would keep for any pair of them. With `regression=True`, y
    is a number, and "patients" are the features that rise with it.

    After `fit`, `weights_` holds every feature's weight, negative if the first class is stronger.
    Of several pairs' weights, it is the largest in size.
    """

    def __init__(
        self,
        gamma1: float = 1,
        gamma2: float = 1,
        sparsity: float = 0.75,
        direction: str = "both",
        regression: bool = False,
    ) -> None:
        self.gamma1 = gamma1
        self.gamma2 = gamma2
        self.sparsity = sparsity
        self.direction = direction
        self.regression = regression

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if self.direction not in ("patients", "controls", "both") or not 0 <= self.sparsity < 1:
            raise ValueError(
                "direction must be patients, controls or both, and sparsity in [0, 1)."
            )
        data, y = validate_data(self, X, y, dtype=float)
        if self.regression:
            labels = np.asarray(y, float)
        else:
            self.classes_, labels = groups(y)
        problems = [(data, labels)]
        if is_several(labels):
            problems = [(data[inside], ~first) for inside, first in pairs(labels)]
        part = N2EN(self.sparsity, self.gamma1, self.gamma2, self.direction)
        self.weights_, self.support_ = np.zeros(data.shape[1]), np.zeros(data.shape[1], bool)
        for values, aims in problems:
            (ranking,) = rank_by_n2en(values - values.mean(0), aims, [part])
            stronger = np.abs(ranking.weights) > np.abs(self.weights_)
            self.weights_[stronger] = ranking.weights[stronger]
            self.support_[ranking.kept(part.count(data.shape[1]))] = True
        return self

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return self.support_


class KernelDiscriminantClassifier(ClassifierMixin, BaseEstimator):
    """Discriminant analysis with a Gaussian kernel, then one nearest neighbour.

    The kernel's width is the median distance between training subjects.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        data, y = validate_data(self, X, y, dtype=float, copy=True)
        self.classes_, labels = groups(y)
        self.model_ = KDA().fit(Design.of(data, labels))
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """How much nearer the second class's nearest subject is than the first's.

        With more classes, how much nearer each one's is than their mean.
        """
        check_is_fitted(self)
        return KDA().decide(self.model_, validate_data(self, X, dtype=float, reset=False))

    def predict(self, X: ArrayLike) -> Array:
        decisions = self.decision_function(X)
        return predicted(self.classes_, decisions)
