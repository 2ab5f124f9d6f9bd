"""Several groups, for a method that knows two: it selects and trains for each pair."""

import itertools
from collections.abc import Iterable
from copy import copy
from typing import Self

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.base import MakeUp, Method
from boldsift.parts.feature import Fold, JointFit
from boldsift.parts.measurements import FeatureSet
from boldsift.parts.selector import strongest
from boldsift.settings.recipes import Setting
from boldsift.solvers.labels import pairs
from boldsift.storage import prefixed, within


def _by_group(by_pair: Iterable[Array], groups: int) -> Array:
    """(..., groups, people) from each pair's (..., voters, people): a group's mean lead."""
    leads = np.stack([votes.mean(-2) for votes in by_pair], -2)
    signs = np.zeros((groups, leads.shape[-2]))
    for at, pair in enumerate(itertools.combinations(range(groups), 2)):
        signs[pair, at] = 1, -1
    return signs @ leads / (groups - 1)


def _reported(selections: list[Arrays]) -> Arrays:
    """What the tables show: all that any pair selected."""
    report = {}
    for name, overall in (("fallback", any), ("converged", all)):
        if flags := [each[name] for each in selections if name in each]:
            report[name] = np.array(overall(flags))
    if "selected" in selections[0]:
        kinds, columns, weights = (
            np.concatenate([each[name] for each in selections])
            for name in ("selected_from", "selected", "weights")
        )
        kept = strongest(columns + (columns.max() + 1) * kinds.astype(int), weights)
        report |= {
            "selected_from": kinds[kept],
            "selected": columns[kept],
            "weights": weights[kept],
        }
    return report


def _of_each_pair(model: Arrays) -> list[Arrays]:
    """Each has what was saved for newcomers, which they share."""
    groups = int(model["groups"])
    return [model | within(model, f"pair{at}/") for at in range(groups * (groups - 1) // 2)]


class ByPairs(Method):
    """A selection or a model holds each pair's arrays under `pair0/`, `pair1/` and so on."""

    def __init__(self, method: Method) -> None:
        super().__init__(method.features, method.recipe)
        self.method = method
        self.fitted_per_fold = method.fitted_per_fold

    def in_fold(self, fold: Fold | None) -> Self:
        bound = copy(self)
        bound.method = self.method.in_fold(fold)
        return bound

    def select(self, rows: Array, labels: Array, setting: Setting) -> Arrays:
        selections = [
            self.method.select(rows[inside], positive, setting)
            for inside, positive in pairs(labels)
        ]
        arrays = _reported(selections)
        for at, selection in enumerate(selections):
            arrays |= prefixed(f"pair{at}/", selection)
        return arrays

    def train(self, rows: Array, labels: Array, setting: Setting, selection: Arrays) -> Arrays:
        model = {"groups": np.array(labels.max() + 1)}
        for at, (inside, positive) in enumerate(pairs(labels)):
            selected = within(selection, f"pair{at}/")
            model |= prefixed(
                f"pair{at}/", self.method.train(rows[inside], positive, setting, selected)
            )
        return model

    def vote(self, rows: Array, setting: Setting, model: Arrays) -> Array:
        votes = (self.method.vote(rows, setting, each) for each in _of_each_pair(model))
        return _by_group(votes, int(model["groups"]))

    def trial(self, rows: Array, labels: Array, held_out: Array, settings: list[Setting]) -> Array:
        votes = (
            self.method.trial(rows[inside], positive, held_out, settings)
            for inside, positive in pairs(labels)
        )
        return _by_group(votes, labels.max() + 1)

    def for_newcomers(self, setting: Setting) -> Arrays:
        return self.method.for_newcomers(setting)

    def joint_fits(self, setting: Setting) -> list[JointFit]:
        return self.method.joint_fits(setting)

    def feature_sets(self, setting: Setting, model: Arrays) -> list[FeatureSet]:
        return self.method.feature_sets(setting, _of_each_pair(model)[0])

    def vote_on_made_up(self, make_up: MakeUp, setting: Setting, model: Arrays) -> Array:
        models = _of_each_pair(model)
        votes = (self.method.vote_on_made_up(make_up, setting, each) for each in models)
        return _by_group(votes, int(model["groups"]))
