"""The H-TS paper's pipeline with any selector: screen, select per band, one SVM per band, vote."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.base import FALLBACK_FEATURES, Method, standardise
from boldsift.solvers import svm, ttest
from boldsift.solvers.solution import Solution
from boldsift.storage import Record

SCREEN_P = 0.05
MOST_FEATURES = 500
NOISE_LEVEL = 1e-4  # a weight below this share of the largest is a remainder of the solver


def _largest(merit: Array, count: int) -> Array:
    """A mask of the `count` largest along the last axis."""
    mask = np.zeros(merit.shape, bool)
    count = min(count, merit.shape[-1])
    np.put_along_axis(mask, np.argpartition(-merit, count - 1)[..., :count], True, -1)
    return mask


class BandVote(Method):
    @abstractmethod
    def weigh(self, X: Array, y: Array, settings: list[Record]) -> Solution:
        """Weights (settings, tasks, features) from z-scored (tasks, people, features) data."""

    @cached_property
    def values(self) -> Array:
        return self.adjust("values", self.features["values"])

    def _screen(self, rows: Array, positive: Array) -> tuple[Array, bool]:
        """The patches that differ in most bands, and whether none did."""
        values = self.values
        if "squares" not in self.features:
            return np.arange(values.shape[2]), False
        squares, counts = self.features["squares"][rows], self.features["counts"]
        if values is not (measured := self.features["values"]):
            # Adjusting moves a patch's mean, and leaves the spread of its voxels about it.
            squares = squares + counts * (values[rows] ** 2 - measured[rows] ** 2)
        p = ttest.from_sums(values[rows], squares, counts, positive)[1]
        deciding = np.sort(p, axis=0)[len(p) // 2]
        if (deciding < SCREEN_P).any():
            return np.flatnonzero(deciding < SCREEN_P), False
        return np.flatnonzero(_largest(-deciding, FALLBACK_FEATURES)), True

    def _prepare(self, rows: Array, kept: Array) -> Arrays:
        return standardise(self.values[rows][..., kept]) | {"kept": kept}

    def _choose(
        self, X: Array, positive: Array, settings: list[Record]
    ) -> tuple[Solution, Array, Array]:
        """The weights, a mask of the selected, and which (setting, task) selected nothing."""
        y = np.where(positive, 1.0, -1.0)
        solution = self.weigh(X, y, settings)
        sizes = np.abs(solution.weights)
        masks = sizes > NOISE_LEVEL * sizes.max(-1, keepdims=True)
        crowded, empty = masks.sum(-1) > MOST_FEATURES, ~masks.any(-1)
        masks[crowded] = _largest(sizes[crowded], MOST_FEATURES)
        masks |= empty[..., None] & _largest(np.abs(y @ X), FALLBACK_FEATURES)
        return solution, masks, empty

    def _classifiers(self, scaled: Arrays, masks: Array, positive: Array) -> Arrays:
        """For (settings, tasks, kept) masks: weights and biases that act on unscaled values."""
        tasks = scaled["values"].transpose(1, 0, 2)
        fits = [svm.fit_subsets(X, masks[:, at], positive) for at, X in enumerate(tasks)]
        weights, biases = (np.stack(each, axis=1) for each in zip(*fits))
        weights /= scaled["scale"]
        biases -= (weights * scaled["mean"]).sum(-1)
        return {"kept": scaled["kept"], "weights": weights, "biases": biases}

    def _votes(self, rows: Array, models: Arrays) -> Array:
        values = self.values[rows][..., models["kept"]]
        return np.einsum("stf,ptf->stp", models["weights"], values) + models["biases"][..., None]

    def select(self, rows: Array, positive: Array, setting: Record) -> Arrays:
        kept, nothing_passed = self._screen(rows, positive)
        X = self._prepare(rows, kept)["values"].transpose(1, 0, 2)
        solution, masks, empty = self._choose(X, positive, [setting])
        tasks, places = np.nonzero(masks[0])
        return {
            "kept": kept,
            "masks": masks,
            "selected": tasks * self.values.shape[2] + kept[places],
            "weights": solution.weights[masks],
            "fallback": np.array(nothing_passed or empty.any()),
            "converged": solution.converged[0],
        }

    def train(self, rows: Array, positive: Array, setting: Record, selection: Arrays) -> Arrays:
        return self._classifiers(
            self._prepare(rows, selection["kept"]), selection["masks"], positive
        )

    def vote(self, rows: Array, setting: Record, model: Arrays) -> Array:
        return self._votes(rows, model)[0]

    def trial(self, rows: Array, positive: Array, held_out: Array, settings: list[Record]) -> Array:
        scaled = self._prepare(rows, self._screen(rows, positive)[0])
        masks = self._choose(scaled["values"].transpose(1, 0, 2), positive, settings)[1]
        return self._votes(held_out, self._classifiers(scaled, masks, positive))
