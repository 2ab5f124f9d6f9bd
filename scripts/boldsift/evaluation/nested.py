"""The one nested loop: tune, select, train. Each stage works on any block of its items."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.evaluation.folds import Folds
from boldsift.evaluation.scoring import Scale
from boldsift.methods.base import Method, training_key
from boldsift.parts.feature import Fold
from boldsift.progress import progress
from boldsift.settings.fitting import Grid
from boldsift.settings.recipes import Setting
from boldsift.storage import prefixed, within

ByFold = dict[str, Arrays]
Uses = list[tuple[int, int]]  # the (outer, inner) folds that one training set serves


def candidates(grid: Grid) -> list[Setting]:
    """Every combination, strongest penalties first."""
    axes = dict(grid)
    return [dict(zip(axes, values)) for values in itertools.product(*axes.values())]


def training_sets(folds: Folds, across_folds: bool = True) -> list[Uses]:
    """The distinct inner training sets. Outer folds may share one, unless told otherwise."""
    sets: dict[tuple[int, bytes], Uses] = {}
    for outer, assignment in enumerate(folds.inner):
        for inner in range(assignment.max() + 1):
            absent = np.flatnonzero((assignment < 0) | (assignment == inner))
            key = 0 if across_folds else outer, absent.tobytes()
            sets.setdefault(key, []).append((outer, inner))
    return list(sets.values())


def _by_training_set(labellings: list[Folds]) -> list[list[tuple[int, int]]]:
    """The (labelling, outer fold) pairs that have the same people, in inner folds of like sizes."""
    sets: dict[tuple[bytes, bytes], list[tuple[int, int]]] = {}
    for at, folds in enumerate(labellings):
        for outer, assignment in enumerate(folds.inner):
            absent, sizes = np.minimum(assignment, 0), np.bincount(assignment[assignment >= 0])
            sets.setdefault((absent.tobytes(), sizes.tobytes()), []).append((at, outer))
    return list(sets.values())


@dataclass(frozen=True)
class Loop:
    method: Method
    folds: Folds
    settings: list[Setting]
    block: int = 0
    blocks: int = 1
    greedy: bool = False
    # What has been fitted without labels on each outer training set, by its `training_key`.
    fitted: dict[str, Arrays] = field(default_factory=dict)

    def method_on(self, training: Array, held_out: Array) -> Method:
        """The method as it is while these rows of the features train."""
        fitted = self.fitted.setdefault(training_key(training), {})
        return self.method.in_fold(Fold(training, held_out, fitted))

    def method_in(self, fold: int) -> Method:
        return self.method_on(*(self.folds.rows[people] for people in self.folds.split(fold)))

    @cached_property
    def training_keys(self) -> list[str]:
        rows = (self.folds.rows[self.folds.split(fold)[0]] for fold in range(len(self.folds)))
        return list(map(training_key, rows))

    def _fitting(self, people: Array) -> tuple[Array, Array]:
        """All that a method is told of people: their rows and their own labels."""
        return self.folds.rows[people], self.folds.labels[people]

    def _trial(self, uses: Uses, asked: list[int]) -> Arrays:
        """Some candidates' votes from one training set, for (outer fold, person) pairs."""
        outer, inner = uses[0]
        people = self.folds.split(outer)[0]
        training = people[self.folds.inner[outer, people] != inner]
        pairs = np.array(
            [
                (fold, person)
                for fold, number in uses
                for person in np.flatnonzero(self.folds.inner[fold] == number)
            ]
        )
        answers = self.method_in(outer).trial(
            *self._fitting(training),
            self.folds.rows[pairs[:, 1]],
            [self.settings[at] for at in asked],
        )
        votes = np.full((len(self.settings), *answers.shape[1:]), np.nan)
        votes[asked] = answers
        return {"pairs": pairs.T, "votes": votes}

    def _search(self, fold: int) -> list[Arrays]:
        """From the middle of the grid, move along one parameter at a time."""
        axes = {
            key: list(dict.fromkeys(setting[key] for setting in self.settings))
            for key in self.settings[0]
        }
        best = {key: values[len(values) // 2] for key, values in axes.items()}
        trials: list[Arrays] = []
        tried: list[int] = []
        for key, values in axes.items():
            line = [self.settings.index(best | {key: value}) for value in values]
            if len(line) > 1:
                asked = [at for at in line if at not in tried]
                inner = range(self.folds.inner[fold].max() + 1)
                trials += [self._trial([(fold, number)], asked) for number in inner]
                tried += asked
                best = self.settings[self.choose(fold, trials)["candidate"]]
        return trials

    def tune(self) -> Arrays:
        """Inner votes as (candidates, voters, pairs); NaN where a greedy search did not ask."""
        if len(self.settings) == 1:
            return {}
        if self.greedy:
            folds = range(self.block, len(self.folds.inner), self.blocks)
            trials = [
                trial for fold in progress(folds, "folds tuned") for trial in self._search(fold)
            ]
        else:
            sets = training_sets(self.folds, across_folds=not self.method.fitted_per_fold)
            asked = list(range(len(self.settings)))
            trials = [
                self._trial(uses, asked)
                for uses in progress(sets[self.block :: self.blocks], "training sets")
            ]
        if not trials:
            return {}
        return {key: np.concatenate([trial[key] for trial in trials], -1) for key in trials[0]}

    def inner_votes(self, fold: int, tuning: list[Arrays]) -> Array:
        """(candidates, voters, training people), each from a model that had not seen the person.

        A single candidate was never tuned, so its votes are found now.
        """
        people = self.folds.split(fold)[0]
        if len(self.settings) == 1:
            inner = self.folds.inner[fold, people]
            method = self.method_in(fold)
            return method.inner_votes(*self._fitting(people), inner, self.settings[0])[None]
        blocks = [block for block in tuning if block]
        votes = np.full((*blocks[0]["votes"].shape[:2], len(self.folds.ids)), np.nan)
        for block in blocks:
            places = np.flatnonzero(block["pairs"][0] == fold)
            candidate, at = np.nonzero(~np.isnan(block["votes"][:, 0, places]))
            person = block["pairs"][1, places[at]]
            votes[candidate, :, person] = block["votes"][candidate, :, places[at]]
        return votes[..., people]

    def choose(self, fold: int, tuning: list[Arrays]) -> Arrays:
        """The best candidate by its inner votes, with the scale and calibration that they give."""
        target, votes = self.folds.target, self.inner_votes(fold, tuning)
        labels = self.folds.labels[self.folds.split(fold)[0]]
        asked = np.flatnonzero(~np.isnan(votes).any((1, 2)))
        scale = target.scale(votes[asked], labels)
        score, predicted = target.tally(scale.apply(votes[asked]))
        merits = target.merits(score, predicted, labels)
        best = target.best(merits)
        of_all = np.full((len(target.tuned_by), len(votes)), np.nan)
        of_all[:, asked] = [merits[name] for name in target.tuned_by]
        return (
            {"candidate": np.array(asked[best])}
            | dict(zip(target.tuning_measures, of_all))
            | Scale(scale.threshold[best], scale.spread[best, ...]).arrays()
            | target.calibrate(score[best], labels)
        )

    def select(self, tuning: Iterable[Arrays]) -> ByFold:
        """Per outer fold: the chosen candidate, its scale, and the features selected with it."""
        tuning, selections = list(tuning), {}
        for fold in progress(range(self.block, len(self.folds.inner), self.blocks), "folds"):
            choice = self.choose(fold, tuning)
            fitting = self._fitting(self.folds.split(fold)[0])
            setting = self.settings[choice["candidate"]]
            selections[str(fold)] = self.method_in(fold).select(*fitting, setting) | choice
        return selections

    def train(self, selections: ByFold) -> ByFold:
        """Per outer fold: its calibration, and its held-out people's votes or else the model."""
        results = {}
        for fold, selection in selections.items():
            training, held_out = self.folds.split(int(fold))
            setting, scale = self.settings[selection["candidate"]], Scale.from_arrays(selection)
            method = self.method_in(int(fold))
            model = method.train(*self._fitting(training), setting, selection)
            results[fold] = prefixed("calibration/", within(selection, "calibration/"))
            if len(held_out):
                votes = method.vote(self.folds.rows[held_out], setting, model)
                results[fold]["votes"] = scale.apply(votes)
            else:
                results[fold] |= model | method.for_newcomers(setting) | scale.arrays()
        return results

    def run(self) -> ByFold:
        """All three stages in memory."""
        return self.train(self.select([self.tune()]))

    def votes(self, results: ByFold) -> Array:
        """Everyone's held-out votes, as (repeats, voters, people)."""
        folds = self.folds
        votes = np.empty((folds.repeats, len(results["0"]["votes"]), len(folds.ids)))
        for fold in range(len(folds)):
            votes[folds.repeat[fold]][:, folds.split(fold)[1]] = results[str(fold)]["votes"]
        return votes

    def answers(self, results: ByFold) -> tuple[Array, Array]:
        """Everyone's held-out score and prediction, as (repeats, ..., people)."""
        return self.folds.target.tally(self.votes(results))

    def votes_for(self, labellings: list[Folds]) -> Iterator[Array]:
        """The `votes` of the whole loop, for other labels and folds of the same people."""
        if len(self.settings) == 1:
            yield from self._untuned_votes_for(labellings)
        else:
            for folds in labellings:
                loop = self._keeping_its_fits(folds)
                yield loop.votes(loop.run())

    def _keeping_its_fits(self, folds: Folds) -> "Loop":
        """A loop that keeps what it fits only where this one has the same training set."""
        kept = {key: self.fitted.setdefault(key, {}) for key in self.training_keys}
        return replace(self, folds=folds, fitted=kept)

    def _untuned_votes_for(self, labellings: list[Folds]) -> list[Array]:
        """A training set is met once, with all the labellings that have it."""
        votes: dict[int, Array] = {}
        for uses in _by_training_set(labellings):
            folds, fold = labellings[uses[0][0]], uses[0][1]
            training, held_out = folds.split(fold)
            labels = np.array([labellings[at].labels[training] for at, _ in uses])
            inner = np.array([labellings[at].inner[outer, training] for at, outer in uses])
            method = self._keeping_its_fits(folds).method_in(fold)
            inner_votes, raw = method.for_labellings(
                folds.rows[training], labels, inner, folds.rows[held_out], self.settings[0]
            )
            scaled = folds.target.scale(inner_votes, labels).apply(raw)
            shape = folds.repeats, scaled.shape[1], len(folds.ids)
            for (at, outer), found in zip(uses, scaled):
                votes.setdefault(at, np.empty(shape))[folds.repeat[outer]][:, held_out] = found
        return [votes[at] for at in range(len(labellings))]
