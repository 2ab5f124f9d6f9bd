"""The N2EN paper's selector and classifier for scikit-learn."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import ClassifierTags
from sklearn.utils.validation import check_is_fitted, validate_data

from boldsift.arrays import Array
from boldsift.estimators.binary import two_classes
from boldsift.parts.selectors.n2en import N2EN, rank_by_n2en
from boldsift.solvers import kda


class N2ENSelector(SelectorMixin, BaseEstimator):
    """Keep the features that the non-negative elastic net ranks highest.

    `sparsity` is the share of features removed. `direction` says where a feature must be stronger:
    in "patients" (the second of the sorted classes), in "controls" (the first), or in "both".

    After `fit`, `weights_` holds every feature's weight, negative if the first class is stronger.
    """

    def __init__(
        self, gamma1: float = 1, gamma2: float = 1, sparsity: float = 0.75, direction: str = "both"
    ) -> None:
        self.gamma1 = gamma1
        self.gamma2 = gamma2
        self.sparsity = sparsity
        self.direction = direction

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if self.direction not in ("patients", "controls", "both") or not 0 <= self.sparsity < 1:
            raise ValueError(
                "direction must be patients, controls or both, and sparsity in [0, 1)."
            )
        data, y = validate_data(self, X, y, dtype=float)
        self.classes_, positive = two_classes(y)
        part, features = N2EN(**self.get_params()), data.shape[1]
        (ranking,) = rank_by_n2en(data - data.mean(0), positive, [part])
        self.weights_ = ranking.weights
        self.support_ = np.isin(np.arange(features), ranking.kept(part.count(features)))
        return self

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return self.support_


class KernelDiscriminantClassifier(ClassifierMixin, BaseEstimator):
    """Two-class discriminant analysis with a Gaussian kernel, then one nearest neighbour.

    The kernel's width is the median distance between training subjects.
    """

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        data, y = validate_data(self, X, y, dtype=float, copy=True)
        self.classes_, positive = two_classes(y)
        self.model_ = kda.fit_people(data, positive)
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """How much nearer the second class's nearest subject is than the first's."""
        check_is_fitted(self)
        return kda.decide_people(self.model_, validate_data(self, X, dtype=float, reset=False))

    def predict(self, X: ArrayLike) -> Array:
        second = self.decision_function(X) > 0
        return self.classes_[second.astype(int)]
