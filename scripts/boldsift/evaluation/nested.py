"""The one nested loop: tune, select, train. Each stage works on any block of its items."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.evaluation.folds import HELD_OUT, Folds
from boldsift.evaluation.scoring import auc, balanced_accuracy, tally
from boldsift.methods.base import Method, load
from boldsift.storage import Record, read_arrays

Grid = list[tuple[str, list[object]]]
ByFold = dict[str, Arrays]


def candidates(grid: Grid) -> list[Record]:
    """Every combination, strongest penalties first."""
    names = [name for name, _ in grid]
    return [dict(zip(names, values)) for values in itertools.product(*(v for _, v in grid))]


def training_sets(folds: Folds) -> list[list[tuple[int, int]]]:
    """The (outer, inner) folds that share each distinct training set."""
    sets: dict[bytes, list[tuple[int, int]]] = {}
    for outer, assignment in enumerate(folds.inner):
        for inner in range(assignment.max() + 1):
            absent = np.flatnonzero((assignment == HELD_OUT) | (assignment == inner))
            sets.setdefault(absent.tobytes(), []).append((outer, inner))
    return list(sets.values())


@dataclass(frozen=True)
class Loop:
    method: Method
    folds: Folds
    settings: list[Record]
    block: int = 0
    blocks: int = 1

    def _fitting(self, people: Array) -> tuple[Array, Array]:
        """All that a method is told of people: their rows and their own labels."""
        return self.folds.rows[people], self.folds.positive[people]

    def tune(self) -> Arrays:
        """Every candidate's inner prediction for (outer fold, person) pairs."""
        pairs, scores, predictions = [], [], []
        for uses in training_sets(self.folds)[self.block :: self.blocks]:
            assignment, inner = self.folds.inner[uses[0][0]], uses[0][1]
            training = np.flatnonzero((assignment != HELD_OUT) & (assignment != inner))
            asked = [
                (o, person) for o, i in uses for person in np.flatnonzero(self.folds.inner[o] == i)
            ]
            held_out = self.folds.rows[[person for _, person in asked]]
            score, predicted = tally(
                self.method.trial(*self._fitting(training), held_out, self.settings)
            )
            pairs += asked
            scores.append(score)
            predictions.append(predicted)
        if not pairs:
            return {}
        return {
            "pairs": np.array(pairs),
            "score": np.hstack(scores),
            "predicted": np.hstack(predictions),
        }

    def _choose(self, fold: int, tuning: list[Arrays]) -> Arrays:
        """The best inner balanced accuracy, then AUC, then the strongest penalty."""
        if len(self.settings) == 1:
            return {"candidate": np.array(0)}
        shape = len(self.settings), len(self.folds.ids)
        score, predicted = np.zeros(shape), np.zeros(shape, bool)
        for block in filter(None, tuning):
            own = block["pairs"][:, 0] == fold
            people = block["pairs"][own, 1]
            score[:, people], predicted[:, people] = (
                block["score"][:, own],
                block["predicted"][:, own],
            )
        people = self.folds.split(fold)[0]
        positive, inner = self.folds.positive[people], self.folds.inner[fold, people]
        # Rounding lets equal fractions tie, in whatever order they were summed.
        accuracies = balanced_accuracy(predicted[:, people], positive).round(10)
        areas = auc(score[:, people], positive, inner, bool(self.folds.pool_inner)).round(10)
        best = np.lexsort((-areas, -accuracies))[0]
        return {
            "candidate": np.array(best),
            "inner_balanced_accuracy": accuracies,
            "inner_auc": areas,
        }

    def select(self, tuning: Iterable[Arrays]) -> ByFold:
        """Per outer fold: the chosen candidate, and the features selected with it."""
        tuning, selections = list(tuning), {}
        for fold in range(self.block, len(self.folds), self.blocks):
            choice = self._choose(fold, tuning)
            fitting = self._fitting(self.folds.split(fold)[0])
            setting = self.settings[choice["candidate"]]
            selections[str(fold)] = self.method.select(*fitting, setting) | choice
        return selections

    def train(self, selections: ByFold) -> ByFold:
        """Per outer fold: the votes on its held-out people."""
        results = {}
        for fold, selection in selections.items():
            training, held_out = self.folds.split(int(fold))
            setting = self.settings[selection["candidate"]]
            model = self.method.train(*self._fitting(training), setting, selection)
            results[fold] = {"votes": self.method.vote(self.folds.rows[held_out], setting, model)}
        return results

    def run(self) -> ByFold:
        """All three stages in memory."""
        return self.train(self.select([self.tune()] if len(self.settings) > 1 else []))


def load_loop(settings: Record, features: str, folds: str) -> Loop:
    method = load(settings["implementation"])(read_arrays(features))
    grid = candidates(settings["grid"])
    return Loop(method, Folds.load(folds), grid, settings["block"], settings["blocks"])
