"""Any features, any selector and any model, as one method."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.base import Method, unadjusted
from boldsift.methods.designs import Selected, score_grid, voters
from boldsift.parts.base import grouped, load
from boldsift.parts.feature import Adjust, Features, Inputs, JointFit, Measure
from boldsift.parts.measurements import CohortFeatures, FeatureSet
from boldsift.parts.model import Model
from boldsift.parts.selector import Selection, Selector
from boldsift.parts.table import Table, Training
from boldsift.settings.recipes import Ingredient, Recipe, Setting
from boldsift.solvers.labels import is_number, is_several
from boldsift.storage import prefixed, within


@dataclass(frozen=True)
class Candidate:
    """A pipeline's parts, with one value for each of their settings."""

    features: tuple[Features, ...]
    selector: Selector | None
    model: Model

    def selector_of(self, kind: int) -> Selector | None:
        return None if self.features[kind].clinical else self.selector


def part_of(ingredient: Ingredient, setting: Setting) -> Any:
    tuned = {name: setting[in_grid] for name, in_grid in ingredient.tuned.items()}
    return load(ingredient.implementation).with_settings(ingredient.fixed | tuned)


def candidate_of(recipe: Recipe, setting: Setting) -> Candidate:
    assert recipe.model
    return Candidate(
        tuple(part_of(kind, setting) for kind in recipe.features),
        part_of(recipe.selector, setting) if recipe.selector else None,
        part_of(recipe.model, setting),
    )


def measure_of(recipe: Recipe) -> Measure:
    return part_of(recipe.measure, {}) if recipe.measure else Measure()


def _needs_pairs(selector: Selector, data: Training) -> bool:
    return is_several(data.labels) and not selector.several_groups


def _select(selector: Selector, data: Training) -> Selection:
    if _needs_pairs(selector, data):
        return Selection.union(list(map(selector.select, data.pairs())))
    return selector.select(data)


def _select_grid(
    selector: Selector, data: Training, grid: list[Selector]
) -> Iterator[tuple[Selector, Selection]]:
    if not _needs_pairs(selector, data):
        return selector.select_all(data, grid)
    by_pair = [dict(selector.select_all(pair, grid)) for pair in data.pairs()]
    return ((each, Selection.union([found[each] for found in by_pair])) for each in grid)


@dataclass(frozen=True)
class _Kept:
    """A table, and what it was made from."""

    table: Table
    learnt: list[bytes]
    fitted: Arrays | None


class Pipeline(Method):
    """The selector works on each kind of features by itself, and the model on all of them.

    A selection or a model holds each kind's arrays under `kind0/`, `kind1/` and so on. A model
    holds each classifier's under `voter0/` and so on.
    """

    def __init__(
        self, features: CohortFeatures, recipe: Recipe, adjust: Adjust = unadjusted
    ) -> None:
        super().__init__(features, recipe, adjust)
        self.measure = measure_of(recipe)
        kinds = [load(kind.implementation) for kind in recipe.features]
        self.fitted_per_fold = any(kind.fitted_per_fold for kind in kinds)
        self._only_clinical = all(kind.clinical for kind in kinds)
        self._candidates: dict[str, Candidate] = {}
        self._tables: dict[tuple[int, Features], _Kept] = {}

    def candidate(self, setting: Setting) -> Candidate:
        if (key := repr(setting)) not in self._candidates:
            self._candidates[key] = candidate_of(self.recipe, setting)
        return self._candidates[key]

    def _inputs(self, kind: int) -> Inputs:
        return Inputs(self.features.kinds[kind], self.measure, self.recipe.prefix(kind), self.fold)

    def table(self, kind: int, features: Features, learnt: Arrays) -> Table:
        """Everyone's features, which are kept for as long as what they were made from stays."""
        content = [array.tobytes() for array in learnt.values()]
        fitted = self.fold.fitted if self.fold and features.fitted_per_fold else None
        kept = self._tables.get((kind, features))
        if not kept or kept.learnt != content or kept.fitted is not fitted:
            if features.clinical or self.adjust is unadjusted:
                table = features.table(self._inputs(kind), learnt)
            else:
                table = features.adjusted_table(self._inputs(kind), learnt, self.adjust)
            kept = self._tables[kind, features] = _Kept(table, content, fitted)
        return kept.table

    def _selected(self, candidate: Candidate, arrays: Arrays) -> list[Selected]:
        return [
            Selected(
                self.table(kind, features, within(arrays, f"kind{kind}/learnt/")),
                candidate.selector_of(kind),
                Selection.from_arrays(within(arrays, f"kind{kind}/")),
            )
            for kind, features in enumerate(candidate.features)
        ]

    def _as_votes(self, decided: Array) -> Array:
        """From (voters, people), or for several groups from (voters, people, groups)."""
        votes = decided.mean(0).T if decided.ndim == 3 else decided
        return votes.round(9) if self._only_clinical else votes  # equal covariates must stay tied

    def select(self, rows: Array, labels: Array, setting: Setting) -> Arrays:
        candidate = self.candidate(setting)
        arrays: Arrays = {}
        selections: dict[int, Selection] = {}
        for kind, features in enumerate(candidate.features):
            if features.clinical:
                continue
            learnt = features.learn(self._inputs(kind), rows)
            arrays |= prefixed(f"kind{kind}/learnt/", learnt)
            if candidate.selector:
                data = Training(self.table(kind, features, learnt), rows, labels)
                selections[kind] = _select(candidate.selector, data)
                arrays |= prefixed(f"kind{kind}/", selections[kind].arrays())
        solved = [part.converged(self._inputs(at)) for at, part in enumerate(candidate.features)]
        if selections or not all(solved):
            solved += [selection.converged for selection in selections.values()]
            arrays["converged"] = np.array(all(solved))
        return arrays | _reported(selections)

    def train(self, rows: Array, labels: Array, setting: Setting, selection: Arrays) -> Arrays:
        candidate = self.candidate(setting)
        model = {name: array for name, array in selection.items() if name.startswith("kind")}
        for kind, features in enumerate(candidate.features):
            if features.clinical:
                model |= prefixed(f"kind{kind}/learnt/", features.learn(self._inputs(kind), rows))
        for at, voter in enumerate(voters(self._selected(candidate, model), candidate.model)):
            model |= prefixed(f"voter{at}/scaling/", voter.scaling(rows))
            model |= prefixed(f"voter{at}/fit/", candidate.model.fit(voter.design(rows, labels)))
        if self._only_clinical and not is_number(labels):
            model |= _training_scale(self.vote(rows, setting, model))
        return model

    def _vote(self, kinds: list[Selected], rows: Array, decider: Model, model: Arrays) -> Array:
        votes = []
        for at, voter in enumerate(voters(kinds, decider)):
            X = voter.values(rows, within(model, f"voter{at}/scaling/"))
            votes.append(decider.decide(within(model, f"voter{at}/fit/"), X))
        found = self._as_votes(np.array(votes))
        if "votes/mean" not in model:
            return found
        return (found - model["votes/mean"]) / model["votes/spread"]

    def vote(self, rows: Array, setting: Setting, model: Arrays) -> Array:
        candidate = self.candidate(setting)
        return self._vote(self._selected(candidate, model), rows, candidate.model, model)

    def vote_on(self, values: list[Array], setting: Setting, model: Arrays) -> Array:
        """They join the table's end, since an imported selector is fitted anew on its rows."""
        candidate = self.candidate(setting)
        kinds = [
            replace(kind, table=replace(kind.table, values=np.vstack([kind.table.values, more])))
            for kind, more in zip(self._selected(candidate, model), values)
        ]
        rows = np.arange(len(kinds[0].table.values))[-len(values[0]) :]
        return self._vote(kinds, rows, candidate.model, model)

    def feature_sets(self, setting: Setting, model: Arrays) -> list[FeatureSet]:
        parts, found = self.candidate(setting).features, []
        for kind, part in enumerate(parts):
            learnt = within(model, f"kind{kind}/learnt/")
            is_alone = sum(other.name == part.name for other in parts) == 1
            found.append(
                FeatureSet(
                    part.name if is_alone else f"{part.name}{kind + 1}",
                    self.table(kind, part, learnt).values,
                    part.learnt_columns(self._inputs(kind), learnt),
                )
            )
        return found

    def _select_all(
        self, rows: Array, labels: Array, alike: list[Candidate]
    ) -> dict[Selector | None, list[Selected]]:
        """Each kind's selection by each selector, for candidates with the same features."""
        grid = list(dict.fromkeys(each.selector for each in alike if each.selector))
        found: dict[Selector | None, list[Selected]] = {}
        tables = [
            self.table(kind, features, features.learn(self._inputs(kind), rows))
            for kind, features in enumerate(alike[0].features)
        ]
        for kind, table in enumerate(tables):
            if selector := alike[0].selector_of(kind):
                for each, selection in _select_grid(selector, Training(table, rows, labels), grid):
                    found.setdefault(each, []).append(Selected(table, each, selection))
            else:
                for passed_by in dict.fromkeys(candidate.selector for candidate in alike):
                    found.setdefault(passed_by, []).append(Selected(table, None, Selection()))
        return found

    def _score_all(
        self, rows: Array, labels: Array, held_out: Array, alike: list[Candidate]
    ) -> Iterator[tuple[Candidate, Array]]:
        """Each selection is made once, and each model is given all its designs at once."""
        selected, people = self._select_all(rows, labels, alike), np.concatenate([rows, held_out])
        order = {selector: at for at, selector in enumerate(selected)}  # like designs stay together
        for model, asked in grouped(alike, lambda candidate: candidate.model).items():
            asked.sort(key=lambda candidate: order[candidate.selector])
            by_voter = zip(*(voters(selected[candidate.selector], model) for candidate in asked))
            votes = [score_grid(list(grid), people, labels) for grid in by_voter]
            yield from zip(asked, np.stack(votes, axis=1))

    def trial(self, rows: Array, labels: Array, held_out: Array, settings: list[Setting]) -> Array:
        if self._only_clinical:  # each model needs its scale
            return super().trial(rows, labels, held_out, settings)
        candidates = list(map(self.candidate, settings))
        votes: dict[Candidate, Array] = {}
        for alike in grouped(candidates, lambda candidate: candidate.features).values():
            votes.update(self._score_all(rows, labels, held_out, alike))
        return np.array([self._as_votes(votes[candidate]) for candidate in candidates])

    def for_newcomers(self, setting: Setting) -> Arrays:
        arrays: Arrays = {}
        for kind, features in enumerate(self.candidate(setting).features):
            arrays |= prefixed(f"kind{kind}/learnt/", features.for_newcomers(self._inputs(kind)))
        return arrays

    def joint_fits(self, setting: Setting) -> list[JointFit]:
        kinds = enumerate(self.candidate(setting).features)
        return [fit for kind, features in kinds if (fit := features.joint_fit(self._inputs(kind)))]


def _training_scale(training_votes: Array) -> Arrays:
    """With few features, a model's weights shrink just when its held-out people bear them out.

    Their size would then rank people of different folds against their labels, so it is removed.
    """
    mean = training_votes.mean(-1, keepdims=True)
    return {"votes/mean": mean, "votes/spread": np.array((training_votes - mean).std() or 1.0)}


def _reported(selections: dict[int, Selection]) -> Arrays:
    """What the tables show of each kind's selection."""
    if not selections:
        return {}
    arrays = {"fallback": np.array(any(each.fallback for each in selections.values()))}
    kept = {kind: np.concatenate(each.columns) for kind, each in selections.items() if each.columns}
    if kept:
        arrays["selected"] = np.concatenate(list(kept.values()))
        arrays["weights"] = np.concatenate([selections[kind].weights for kind in kept])
        sizes = list(map(len, kept.values()))
        arrays["selected_from"] = np.repeat(np.array(list(kept), np.uint8), sizes)
    return arrays
