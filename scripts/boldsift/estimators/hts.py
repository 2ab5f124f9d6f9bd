"""H-TS for scikit-learn."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from boldsift.arrays import Array, Arrays
from boldsift.estimators.labels import groups, predicted
from boldsift.evaluation.scoring import tally
from boldsift.methods.adjusted import build_method
from boldsift.methods.base import Method
from boldsift.parts.measurements import CohortFeatures
from boldsift.settings.recipes import NUMBER, SEVERAL_GROUPS, TWO_GROUPS, Setting
from boldsift.study.methods import METHODS

RECIPE = METHODS["falff-hts"].recipe
CHECKS: Any = {"allow_nd": True, "dtype": float, "ensure_all_finite": "allow-nan"}


class HTSEstimator(BaseEstimator):
    """Hierarchical structured sparse selection, and then one linear SVM per task.

    X is one of:

    - (subjects, tasks, features);
    - (subjects, tasks * features), the tasks side by side, with `n_tasks` set;
    - (subjects, tasks, patches, voxels), with NaN outside the mask. The patches are screened in
      `fit`, and their means are the features.

    `lam` (fusion) and `beta` (sparsity) are the first level's penalties. Each of the `levels` has
    `sigma` times less fusion and more sparsity than the one before. `beta=0` is H-T, and
    `lam=0` is H-S.

    After `fit`, `weights_` and `support_` are (tasks, features): the summed weights of the selected
    features, and which those are.
    """

    def __init__(
        self, lam: float = 1, beta: float = 1, levels: int = 5, sigma: float = 2, n_tasks: int = 1
    ) -> None:
        self.lam = lam
        self.beta = beta
        self.levels = levels
        self.sigma = sigma
        self.n_tasks = n_tasks

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags

    def _measured(self, X: Array) -> Arrays:
        if X.ndim == 4:
            counts = np.isfinite(X[0, 0]).sum(-1)
            if not counts.all() or (np.isfinite(X) != np.isfinite(X[0, 0])).any():
                raise ValueError("Every patch needs a voxel, and NaN in the same places for all.")
            moments = {"values": np.nanmean(X, -1), "squares": np.nansum(X**2, -1)}
            return moments | {"counts": counts}
        if not np.isfinite(X).all():
            raise ValueError("X holds NaN.")
        if X.ndim > 4 or (X.ndim == 2 and X.shape[1] % self.n_tasks):
            raise ValueError(f"X of shape {X.shape} does not split into n_tasks={self.n_tasks}.")
        values = X if X.ndim == 3 else X.reshape(len(X), self.n_tasks, -1)
        return {"values": values}

    def _setting(self) -> Setting:
        return {"lambda": self.lam, "beta": self.beta, "levels": self.levels, "sigma": self.sigma}

    def _method(self, measured: Arrays) -> Method:
        return build_method(replace(RECIPE, target=self.target_), CohortFeatures.read([measured]))

    def _fit(self, data: Array, labels: Array, target: str) -> None:
        if self.levels < 1 or self.sigma < 1:
            raise ValueError("levels and sigma must be 1 or more.")
        self.target_ = target
        measured = self._measured(data)
        method, rows, setting = self._method(measured), np.arange(len(data)), self._setting()
        selection = method.select(rows, labels, setting)
        self.model_ = method.train(rows, labels, setting, selection)
        self.weights_ = np.zeros(measured["values"].shape[1:])
        self.support_ = np.zeros(self.weights_.shape, bool)
        self.weights_.flat[selection["selected"]] = selection["weights"]
        self.support_.flat[selection["selected"]] = True

    def votes(self, X: ArrayLike) -> Array:
        """(subjects, tasks): each task's answer. With more classes, (subjects, classes)."""
        check_is_fitted(self)
        measured = self._measured(validate_data(self, X, reset=False, **CHECKS))
        people, *shape = measured["values"].shape
        if tuple(shape) != self.weights_.shape:
            raise ValueError(
                f"X has (tasks, features) {tuple(shape)}; fit saw {self.weights_.shape}."
            )
        return self._method(measured).vote(np.arange(people), self._setting(), self.model_).T


class HTSClassifier(ClassifierMixin, HTSEstimator):
    """H-TS with a majority vote of the tasks. `HTSEstimator` describes X and the parameters.

    More than two classes are told apart pair by pair, each with its own selection. A feature's
    weight is then that of the pair where it is largest, and positive if the later class is higher.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        data, y = validate_data(self, X, y, **CHECKS)
        self.classes_, labels = groups(y)
        self._fit(data, labels, TWO_GROUPS if len(self.classes_) == 2 else SEVERAL_GROUPS)
        if self.target_ == SEVERAL_GROUPS:
            self.weights_ = -self.weights_
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """The mean decision value. It settles ties, but a majority can overrule its sign.

        With more than two classes, each one's mean lead over the others.
        """
        votes = self.votes(X)
        return votes if self.target_ == SEVERAL_GROUPS else votes.mean(1)

    def predict(self, X: ArrayLike) -> Array:
        votes = self.votes(X)
        return predicted(
            self.classes_, votes if self.target_ == SEVERAL_GROUPS else tally(votes.T)[1]
        )


class HTSRegressor(RegressorMixin, HTSEstimator):
    """H-TS on a number, with the mean of the tasks' support vector regressions.

    `HTSEstimator` describes X and the parameters. The penalties apply to the z-scores of y.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        data, y = validate_data(self, X, y, y_numeric=True, **CHECKS)
        self._fit(data, np.asarray(y, float), NUMBER)
        return self

    def predict(self, X: ArrayLike) -> Array:
        return self.votes(X).mean(1)
