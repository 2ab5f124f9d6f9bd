"""Any method, with covariates and sites removed from its features. No label reaches the removal."""

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.errors import StudyError, listing
from boldsift.methods.base import MakeUp, Method, unadjusted
from boldsift.methods.pairs import ByPairs
from boldsift.parts.base import goes_by_pairs, load
from boldsift.parts.feature import Adjust, JointFit
from boldsift.parts.measurements import CohortFeatures, FeatureSet
from boldsift.settings.fitting import Adjustment
from boldsift.settings.recipes import Recipe, Setting
from boldsift.solvers import combat
from boldsift.storage import prefixed, within


def _learner(recipe: Recipe, features: CohortFeatures, adjust: Adjust = unadjusted) -> Method:
    method = load(recipe.implementation)(features, recipe, adjust)
    return ByPairs(method) if goes_by_pairs(recipe) else method


class Adjusted(Method):
    def __init__(self, features: CohortFeatures, recipe: Recipe, removed: Adjustment) -> None:
        super().__init__(features, recipe)
        self.regressed = removed.regress
        self.unadjusted = _learner(recipe, features)
        self.fitted_per_fold = self.unadjusted.fitted_per_fold
        name, people = removed.harmonize, features.confounds.people
        self.sites = features.confounds[name] if name else np.full(people, "all")

    def _design(self, rows: Array) -> Arrays:
        sites = np.unique(self.sites[rows])
        return self.features.confounds.coding(self.regressed, rows) | {"sites": sites}

    def _method(self, fitted: Arrays, training: Array | None, scored: Array) -> Method:
        """The method on adjusted vectors. What it fits on the training rows joins `fitted`."""
        if unseen := sorted(set(self.sites[scored]) - set(fitted["sites"])):
            raise StudyError(
                f"adjust.harmonize cannot harmonise {listing(unseen)}, which training never saw. "
                "Leave the site out with 'where', or remove 'harmonize'."
            )
        covariates = self.features.confounds.encode(fitted)
        sites = np.searchsorted(fitted["sites"], self.sites).clip(max=len(fitted["sites"]) - 1)

        def adjust(name: str, values: Array) -> Array:
            flat = values.reshape(len(values), -1)
            if not within(fitted, f"{name}/"):
                found = combat.fit(flat[training], covariates[training], sites[training])
                fitted.update(prefixed(f"{name}/", found))
            model = within(fitted, f"{name}/")
            return combat.apply(model, flat, covariates, sites).reshape(values.shape)

        return _learner(self.recipe, self.features, adjust).in_fold(self.fold)

    def select(self, rows: Array, labels: Array, setting: Setting) -> Arrays:
        return self._method(self._design(rows), rows, rows).select(rows, labels, setting)

    def train(self, rows: Array, labels: Array, setting: Setting, selection: Arrays) -> Arrays:
        fitted = self._design(rows)
        model = self._method(fitted, rows, rows).train(rows, labels, setting, selection)
        return model | prefixed("adjust/", fitted)

    def vote(self, rows: Array, setting: Setting, model: Arrays) -> Array:
        return self._method(within(model, "adjust/"), None, rows).vote(rows, setting, model)

    def _as_fitted(self, model: Arrays) -> Method:
        return self._method(within(model, "adjust/"), None, np.arange(0))

    def feature_sets(self, setting: Setting, model: Arrays) -> list[FeatureSet]:
        return self._as_fitted(model).feature_sets(setting, model)

    def vote_on_made_up(self, make_up: MakeUp, setting: Setting, model: Arrays) -> Array:
        return self._as_fitted(model).vote_on_made_up(make_up, setting, model)

    def trial(self, rows: Array, labels: Array, held_out: Array, settings: list[Setting]) -> Array:
        method = self._method(self._design(rows), rows, held_out)
        return method.trial(rows, labels, held_out, settings)

    def for_newcomers(self, setting: Setting) -> Arrays:
        return self.unadjusted.in_fold(self.fold).for_newcomers(setting)

    def selected_by_shortcut(self, rows: Array, labels: Array) -> CohortFeatures | None:
        return self.unadjusted.selected_by_shortcut(rows, labels)

    def joint_fits(self, setting: Setting) -> list[JointFit]:
        return self.unadjusted.joint_fits(setting)


def build_method(
    recipe: Recipe, features: CohortFeatures, adjust: Adjustment | None = None
) -> Method:
    if adjust:
        return Adjusted(features, recipe, adjust)
    return _learner(recipe, features)
