"""`auto`: a ridge classifier on each view of the cohort, blended into one score."""

from collections.abc import Iterable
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
from boldsift.storage import prefixed

# Each view's ridge, against a kernel whose mean diagonal is 1. `values` is fALFF, maps or tables.
RIDGES = {"logarithm": 0.3, "wide": 0.3, "pearson": 1.0, "values": 1.0}
INTERCEPT = 10  # a constant in the kernel, which leaves the bias all but unpenalised
SHORTCUT_SPARSITY = 0.95


class Ridge:
    """One view's classifier. Its scores are scaled by its leave-one-out values, so that views can
    be blended: those have a spread of 1, with 0 halfway between the classes."""

    def __init__(self, kernel: Array, positive: Array, ridge: float) -> None:
        centred = kernel - kernel.mean(0) - kernel.mean(1)[:, None] + kernel.mean()
        self.size = centred.trace() / len(kernel) or 1.0
        self.y = np.where(positive, 1.0, -1.0)
        self.inverse = np.linalg.inv(centred / self.size + INTERCEPT + ridge * np.eye(len(kernel)))
        self.dual = self.inverse @ self.y
        self.left_out = self.y - self.dual / np.diag(self.inverse)
        self.middle = (self.left_out[positive].mean() + self.left_out[~positive].mean()) / 2
        self.spread = self.left_out.std()

    @property
    def coefficients(self) -> Array:
        """On the centred people."""
        return (self.dual - self.dual.mean()) / self.size / self.spread

    @property
    def bias(self) -> float:
        return (INTERCEPT * self.dual.sum() - self.middle) / self.spread

    def held_out(self, folds: Array) -> Array:
        """Each person's score from a fit without their fold, which follows from the inverse."""
        values = self.y.copy()
        for people in (np.flatnonzero(folds == number) for number in np.unique(folds)):
            block = self.inverse[np.ix_(people, people)]
            values[people] -= np.linalg.solve(block, self.dual[people])
        return (values - self.middle) / self.spread


def _shares(ridges: Iterable[Ridge], positive: Array) -> Array:
    """Each view's weight in the blend: equal, but for as far as their AUCs truly differ.

    That is the share of the AUCs' variance that exceeds what chance gives a cohort of this size.
    """
    areas = np.array(
        [np.mean(each.left_out[positive, None] > each.left_out[~positive]) for each in ridges]
    )
    merits = np.maximum(areas - 0.5, 1e-3) ** 2
    by_chance = (1 / positive.sum() + 1 / (~positive).sum()) / 12
    observed = areas.var(ddof=1) if len(areas) > 1 else 0
    trust = 1 - by_chance / max(observed, by_chance)
    return trust * merits / merits.sum() + (1 - trust) / len(areas)


def _kind_of(view: str) -> str:
    return view.rpartition("/")[2]


class Auto(Method):
    @cached_property
    def measured(self) -> Arrays:
        """The views of the cohort's main source, and of any maps or tables beside it."""
        found: Arrays = {}
        for at, kind in enumerate(self.features.kinds):
            views = {name: kind.networks[name] for name in AUTO_NETWORKS if name in kind.networks}
            if kind.in_tasks:
                views["values"] = kind.in_tasks.values
            found |= prefixed(self.recipe.prefix(at), views)
        return found

    @cached_property
    def views(self) -> Arrays:
        return {name: self.adjust(name, X) for name, X in self.measured.items()}

    def selected_by_shortcut(self, rows: Array, positive: Array) -> CohortFeatures:
        def best(X: Array) -> Array:
            order = np.argsort(-np.abs(ttest.statistic(X[rows], positive)), kind="stable")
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

    @cached_property
    def kernels(self) -> Arrays:
        return {name: X @ X.T for name, X in self.views.items() if _kind_of(name) != "values"}

    def select(self, rows: Array, positive: Array, setting: Setting) -> Arrays:
        return {}

    def _ridges(self, rows: Array, positive: Array) -> dict[str, Ridge]:
        ridges = {}
        for name, X in self.views.items():
            if name in self.kernels:
                kernel = self.kernels[name][np.ix_(rows, rows)]
            else:
                values = standardise(X[rows])["values"]
                kernel = values @ values.T
            ridges[name] = Ridge(kernel, positive, RIDGES[_kind_of(name)])
        return ridges

    def inner_votes(self, rows: Array, positive: Array, inner: Array, setting: Setting) -> Array:
        ridges = self._ridges(rows, positive).values()
        return (_shares(ridges, positive) @ [ridge.held_out(inner) for ridge in ridges])[None]

    def train(self, rows: Array, positive: Array, setting: Setting, selection: Arrays) -> Arrays:
        ridges = self._ridges(rows, positive)
        model = {"bias": np.array(0.0), "shares": _shares(ridges.values(), positive)}
        for (name, ridge), share in zip(ridges.items(), model["shares"]):
            X = self.views[name]
            on_everyone = np.zeros((2, len(X)))
            on_everyone[0, rows], on_everyone[1, rows] = ridge.coefficients, 1 / len(rows)
            weights, mean = on_everyone @ X
            scale = 1 if name in self.kernels else standardise(X[rows])["scale"]
            model[name] = share * weights / scale**2
            model["bias"] += share * ridge.bias - mean @ model[name]
        return model

    def vote(self, rows: Array, setting: Setting, model: Arrays) -> Array:
        return self.vote_on([X[rows] for X in self.views.values()], setting, model)

    def vote_on(self, values: list[Array], setting: Setting, model: Arrays) -> Array:
        scores = sum(X @ model[name] for name, X in zip(self.views, values))
        return (scores + model["bias"])[None]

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

    def is_linear(self, setting: Setting) -> bool:
        return True
