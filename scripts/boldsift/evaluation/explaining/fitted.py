"""A method as it was fitted on some people."""

from dataclasses import dataclass

from boldsift.arrays import Array, Arrays
from boldsift.errors import StudyError
from boldsift.evaluation.nested import Loop
from boldsift.evaluation.targets import Target
from boldsift.methods.base import Method
from boldsift.parts.measurements import FeatureSet
from boldsift.settings.recipes import SEVERAL_GROUPS, Setting

SMALLEST_GROUP = 3  # in a part of the people that a method is fitted on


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

    @property
    def is_linear(self) -> bool:
        return self.method.is_linear(self.setting)

    def feature_sets(self) -> list[FeatureSet]:
        return self.method.feature_sets(self.setting, self.model)

    def vote(self, rows: Array) -> Array:
        return self.method.vote(rows, self.setting, self.model)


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
