"""A method as it was fitted on some people."""

from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.errors import StudyError
from boldsift.evaluation.nested import Loop
from boldsift.evaluation.targets import Target
from boldsift.methods.base import MakeUp, Method
from boldsift.parts.measurements import FeatureSet
from boldsift.settings.recipes import SEVERAL_GROUPS, Setting

SMALLEST_GROUP = 3  # in a part of the people that a method is fitted on
PROBED_PEOPLE = 40
MOST_BEND = 1e-6  # of a linear model, as a share of its votes' range
ROUNDING = 2e-9  # a model of covariates alone rounds its votes


@dataclass(frozen=True)
class Fitted:
    method: Method
    setting: Setting
    model: Arrays

    @classmethod
    def in_fold(cls, loop: Loop, fold: int, selection: Arrays) -> "Fitted":
        """The model that the fold's answers came from. It is quick to train again."""
        folds, method = loop.folds, loop.method_in(fold)
        training, setting = folds.split(fold)[0], loop.settings[selection["candidate"]]
        model = method.train(folds.rows[training], folds.labels[training], setting, selection)
        return cls(method, setting, model)

    def on_others(self, rows: Array, labels: Array) -> "Fitted":
        """Selected and trained anew, with the same setting."""
        selection = self.method.select(rows, labels, self.setting)
        model = self.method.train(rows, labels, self.setting, selection)
        return Fitted(self.method, self.setting, model)

    def is_linear(self, rows: Array) -> bool:
        """Whether a mixture of two of these people always gets that mixture of their votes.

        It is measured, since an imported part does not say.
        """
        some, others = rows[:PROBED_PEOPLE], np.roll(rows[:PROBED_PEOPLE], 1)

        def with_mixtures(sets: list[Array]) -> list[Array]:
            ends = [(X[some].astype(float), X[others].astype(float)) for X in sets]
            return [np.vstack([one, 0.3 * one + 0.7 * other]) for one, other in ends]

        votes, of_mixtures = np.split(self.vote_on_made_up(with_mixtures), 2, axis=1)
        bend = of_mixtures - 0.3 * votes - 0.7 * np.roll(votes, 1, axis=1)
        return bool(np.abs(bend).max() <= MOST_BEND * np.ptp(votes) + ROUNDING)

    def feature_sets(self) -> list[FeatureSet]:
        return self.method.feature_sets(self.setting, self.model)

    def vote(self, rows: Array) -> Array:
        return self.method.vote(rows, self.setting, self.model)

    def vote_on_made_up(self, make_up: MakeUp) -> Array:
        return self.method.vote_on_made_up(make_up, self.setting, self.model)


def require_sizeable(labels: Array, target: Target) -> None:
    if min(map(sum, target.members(labels).values())) < SMALLEST_GROUP:
        raise StudyError(f"some group has fewer than {SMALLEST_GROUP} of these people.")


def output_groups(target: Target) -> list[str]:
    """The groups that have a score each; none where one score says all."""
    return target.groups if target.kind == SEVERAL_GROUPS else []


def linear_scores(votes: Array, target: Target) -> Array:
    """(outputs, people). Each of several groups keeps its own vote.

    Their scores are not linear in the votes, and mix each group's noise into the others'.
    """
    return votes if output_groups(target) else votes.mean(0, keepdims=True)
