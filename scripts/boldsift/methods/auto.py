"""`auto`: a ridge on each view of the cohort, blended into one score."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.base import Method
from boldsift.parts.measurements import AUTO_NETWORKS, CohortFeatures, FeatureSet
from boldsift.parts.measures.edges import Edges
from boldsift.parts.selector import kept_count
from boldsift.parts.table import Table, standardise
from boldsift.settings.recipes import Setting
from boldsift.solvers import ttest
from boldsift.solvers.blend import Blend, Ridge
from boldsift.solvers.labels import is_several
from boldsift.storage import prefixed

# Each view's ridge, against a kernel whose mean diagonal is 1. `values` is fALFF, maps or tables.
RIDGES = {"logarithm": 0.3, "wide": 0.3, "pearson": 1.0, "values": 1.0}
SHORTCUT_SPARSITY = 0.95


def _kind_of(view: str) -> str:
    return view.rpartition("/")[2]


class Auto(Method):
    """A model holds each view's weights under the view's name, with a row for each of several
    groups."""

    @cached_property
    def views(self) -> Arrays:
        """Those of the cohort's main source, and of any maps or tables beside it."""
        found: Arrays = {}
        for at, kind in enumerate(self.features.kinds):
            views = {name: kind.networks[name] for name in AUTO_NETWORKS if name in kind.networks}
            if kind.in_tasks:
                views["values"] = kind.in_tasks.values
            found |= prefixed(self.recipe.prefix(at), views)
        return {name: self.adjust(name, X) for name, X in found.items()}

    @cached_property
    def kernels(self) -> Arrays:
        return {name: X @ X.T for name, X in self.views.items() if _kind_of(name) != "values"}

    def _kernel(self, view: str, rows: Array, held_out: Array) -> Array:
        """(rows and then held out, rows)."""
        people = np.concatenate([rows, held_out])
        if view in self.kernels:
            return self.kernels[view][people].take(rows, 1)
        known = standardise(self.views[view][rows])
        new = (self.views[view][held_out] - known["mean"]) / known["scale"]
        return np.vstack([known["values"] @ known["values"].T, new @ known["values"].T])

    def _ridges(self, rows: Array, labellings: Array, held_out: Array) -> list[Ridge]:
        return [
            Ridge(self._kernel(view, rows, held_out), labellings, RIDGES[_kind_of(view)])
            for view in self.views
        ]

    def select(self, rows: Array, labels: Array, setting: Setting) -> Arrays:
        return {}

    def for_labellings(
        self, rows: Array, labellings: Array, inner: Array, held_out: Array, setting: Setting
    ) -> tuple[Array, Array]:
        ridges = self._ridges(rows, labellings, held_out)
        blend = Blend(ridges)
        inside = blend.of([ridge.without_folds(inner) for ridge in ridges])
        return inside, blend.of([ridge.of_others() for ridge in ridges])

    def inner_votes(self, rows: Array, labels: Array, inner: Array, setting: Setting) -> Array:
        return self.for_labellings(rows, labels[None], inner[None], rows[:0], setting)[0][0]

    def trial(self, rows: Array, labels: Array, held_out: Array, settings: list[Setting]) -> Array:
        ridges = self._ridges(rows, labels[None], held_out)
        votes = Blend(ridges).of([ridge.of_others() for ridge in ridges])
        return votes.repeat(len(settings), 0)

    def train(self, rows: Array, labels: Array, setting: Setting, selection: Arrays) -> Arrays:
        ridges = self._ridges(rows, labels[None], rows[:0])
        blend = Blend(ridges)
        model, bias = {}, blend.offset[0, 0]
        for (view, X), ridge, weight in zip(self.views.items(), ridges, blend.weights[0]):
            (coefficients,) = ridge.coefficients
            on_everyone = np.zeros((1 + len(coefficients), len(X)))
            on_everyone[0, rows], on_everyone[1:, rows] = 1 / len(rows), coefficients
            mean, *slopes = on_everyone @ X
            scale = 1 if view in self.kernels else standardise(X[rows])["scale"]
            model[view] = weight * np.array(slopes) / scale**2
            bias = bias + weight * ridge.bias[0] - model[view] @ mean
        model["bias"] = bias
        if not is_several(labels):
            model = {name: np.asarray(row) for name, (row,) in model.items()}
        return model | {"shares": blend.shares[0]}

    def vote(self, rows: Array, setting: Setting, model: Arrays) -> Array:
        return self.vote_on([X[rows] for X in self.views.values()], setting, model)

    def vote_on(self, values: list[Array], setting: Setting, model: Arrays) -> Array:
        scores = sum(X @ model[view].T for view, X in zip(self.views, values))
        return np.atleast_2d((scores + model["bias"]).T)

    def selected_by_shortcut(self, rows: Array, labels: Array) -> CohortFeatures:
        def best(X: Array) -> Array:
            order = np.argsort(-np.abs(ttest.effect(X[rows], labels)), kind="stable")
            return X[:, order[: kept_count(len(order), SHORTCUT_SPARSITY)]]

        kinds = [
            replace(
                kind,
                networks={name: best(X) for name, X in kind.networks.items()},
                in_tasks=Table(best(kind.in_tasks.values)) if kind.in_tasks else None,
            )
            for kind in self.features.kinds
        ]
        return replace(self.features, kinds=kinds)

    def feature_sets(self, setting: Setting, model: Arrays) -> list[FeatureSet]:
        found = []
        for (view, X), share in zip(self.views.items(), model["shares"]):
            place, _, name = view.rpartition("/")
            kind = self.features.kinds[int(place or 0)]
            if name == "values":
                found.append(FeatureSet(kind.in_tasks_name, X, kind.columns, share))
            else:
                found.append(FeatureSet(name, X, Edges().columns(kind.regions), share))
        return found
