"""The interface between a method and the nested loop."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from typing import Self

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.feature import Adjust, Fold, JointFit
from boldsift.parts.measurements import CohortFeatures, FeatureSet
from boldsift.settings.recipes import Recipe, Setting

# From everyone's values in each feature set, to those of some made-up people.
MakeUp = Callable[[list[Array]], list[Array]]


def unadjusted(name: str, values: Array) -> Array:
    return values


def training_key(rows: Array) -> str:
    """Names a training set by its people."""
    return hashlib.sha256(np.sort(rows).astype(np.int64).tobytes()).hexdigest()[:20]


class Method(ABC):
    """A method holds a cohort's features and never its labels.

    Each call is given the rows to fit on and those rows' labels alone. Whatever is computed for
    the whole cohort must treat each person, or each pair of people, apart from the rest.

    Labels are coded as `solvers.labels` describes. A method answers with votes, as (voters,
    people). For two groups a vote is higher for the first, and for a number it is a prediction.
    Most methods have one voter for those. Several groups have one each, with an offset of its own.

    It passes everyone's feature vectors, under a name, through `adjust` before it selects from
    them. That is where a study's confounds are removed.

    Costly features that need no label, such as sparse networks, may be fitted once on an outer
    fold's training rows and serve its inner folds too. Such a method sets `fitted_per_fold`, and
    finds those rows in `fold`.
    """

    fitted_per_fold = False
    fold: Fold | None = None

    def __init__(
        self, features: CohortFeatures, recipe: Recipe, adjust: Adjust = unadjusted
    ) -> None:
        self.features = features
        self.recipe = recipe
        self.adjust = adjust

    def in_fold(self, fold: Fold | None) -> Self:
        if not self.fitted_per_fold:
            return self
        bound = copy(self)
        bound.fold = fold
        return bound

    @abstractmethod
    def select(self, rows: Array, labels: Array, setting: Setting) -> Arrays:
        """Choose or learn the features that the classifier will see.

        The report reads these optional entries: `selected` (feature indices) with their `weights`,
        `fallback` (nothing passed, so the best-ranked were taken) and `converged`.
        """

    @abstractmethod
    def train(self, rows: Array, labels: Array, setting: Setting, selection: Arrays) -> Arrays:
        """Fit the classifier. With the setting, the result is all that `vote` needs."""

    @abstractmethod
    def vote(self, rows: Array, setting: Setting, model: Arrays) -> Array:
        """(voters, rows)."""

    def trial(self, rows: Array, labels: Array, held_out: Array, settings: list[Setting]) -> Array:
        """(settings, voters, held out). Override it to share work between settings."""
        votes = []
        for setting in settings:
            model = self.train(rows, labels, setting, self.select(rows, labels, setting))
            votes.append(self.vote(held_out, setting, model))
        return np.array(votes)

    def inner_votes(self, rows: Array, labels: Array, inner: Array, setting: Setting) -> Array:
        """(voters, rows), each from the other inner folds. Override it where a formula is known."""
        parts = [inner == number for number in np.unique(inner)]
        votes = [self.trial(rows[~part], labels[~part], rows[part], [setting]) for part in parts]
        return np.concatenate(votes, -1)[0][:, np.argsort(np.argsort(inner, kind="stable"))]

    def for_labellings(
        self, rows: Array, labellings: Array, inner: Array, held_out: Array, setting: Setting
    ) -> tuple[Array, Array]:
        """The inner votes and the held-out votes, each with a first axis of labellings.

        Each of the (labellings, rows) has its own inner folds, and those have the same sizes for
        all. Override it to share work between them.
        """
        inside = [
            self.inner_votes(rows, labels, folds, setting)
            for labels, folds in zip(labellings, inner)
        ]
        outside = [self.trial(rows, labels, held_out, [setting])[0] for labels in labellings]
        return np.array(inside), np.array(outside)

    def for_newcomers(self, setting: Setting) -> Arrays:
        """What a saved model must hold of the fold's fit, so that `vote` needs no fold."""
        return {}

    def joint_fits(self, setting: Setting) -> list[JointFit]:
        """Those of its features that a paper fits on everyone at once."""
        return []

    def selected_by_shortcut(self, rows: Array, labels: Array) -> CohortFeatures | None:
        """For the audit, where a method selects nothing: the features that a t-test would leave."""
        return None

    def feature_sets(self, setting: Setting, model: Arrays) -> list[FeatureSet]:
        """What the model's votes follow from."""
        return []

    def vote_on(self, values: list[Array], setting: Setting, model: Arrays) -> Array:
        """As `vote`, for made-up people who have these rows of each feature set."""
        raise NotImplementedError

    def vote_on_made_up(self, make_up: MakeUp, setting: Setting, model: Arrays) -> Array:
        """The same, where parts of the model may each have their own coding of the features."""
        sets = [each.values for each in self.feature_sets(setting, model)]
        return self.vote_on(make_up(sets), setting, model)
