"""From selected features to what a model is given: scaled, and joined across their kinds."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.subset_products import subset_products
from boldsift.parts.model import Design, Model
from boldsift.parts.ranking import Ranker
from boldsift.parts.selector import Selection, Selector
from boldsift.parts.table import Table, standardise

# So many inner products are held at once, for this least and most number of designs.
BATCH_VALUES, BATCH_SIZES = 1 << 24, (3, 64)


@dataclass(frozen=True)
class Selected:
    """One kind's features, and what was selected from them."""

    table: Table
    selector: Selector | None
    selection: Selection

    @property
    def transformed(self) -> bool:
        return bool(self.selector and self.selector.transforms)

    def values(self, rows: Array, voter: int | None, in_order: bool) -> Array:
        """One voter's features, or else those of all."""
        if self.selector and self.selector.transforms:
            return self.selector.transform(self.table, rows, self.selection.learnt)
        if not (columns := self.selection.columns):
            return self.table.values[rows]
        chosen = np.concatenate(columns) if voter is None else columns[voter]
        return self.table.values[rows].take(np.sort(chosen) if in_order else chosen, 1)

    def scale(self, known: Array) -> Array:
        """New features get a mean variance of 1, so that a model's penalty means the same."""
        if self.transformed:
            return np.full(known.shape[1], np.sqrt(known.var(0).mean()) or 1)
        return standardise(known)["scale"] if self.table.mixed_units else np.ones(known.shape[1])


@dataclass(frozen=True)
class Voter:
    """The features of one classifier."""

    kinds: list[Selected]
    task: int | None
    model: Model

    @property
    def is_scaled(self) -> bool:
        if len(self.kinds) > 1:
            return True
        (kind,) = self.kinds
        as_they_are = self.model.is_imported or self.model.only_for
        return not as_they_are and (kind.transformed or kind.table.mixed_units)

    def _blocks(self, rows: Array) -> list[Array]:
        return [kind.values(rows, self.task, self.model.is_imported) for kind in self.kinds]

    def _scaling(self, known: list[Array]) -> Arrays:
        scales = [kind.scale(X) for kind, X in zip(self.kinds, known)]
        if len(scales) > 1:  # each kind gets a total variance of 1, so none wins by its size
            totals = [(X.var(0) / scale**2).sum() for X, scale in zip(known, scales)]
            scales = [scale * (np.sqrt(total) or 1) for scale, total in zip(scales, totals)]
        return {"centre": np.hstack([X.mean(0) for X in known]), "scale": np.hstack(scales)}

    def scaling(self, rows: Array) -> Arrays:
        return self._scaling(self._blocks(rows)) if self.is_scaled else {}

    def values(self, rows: Array, scaling: Arrays) -> Array:
        return _scaled(self._blocks(rows), scaling)

    def design(self, people: Array, labels: Array) -> Design:
        """The first of the people are the training set."""

        def values() -> Array:
            blocks = self._blocks(people)
            known = [block[: len(labels)] for block in blocks]
            return _scaled(blocks, self._scaling(known) if self.is_scaled else {})

        first = self.kinds[0]
        if self.is_scaled or first.selector:
            return Design(labels, values)
        is_wide = first.table.values.shape[1] > len(labels)
        return Design(labels, values, partial(first.table.products, people), is_wide)


def _scaled(blocks: list[Array], scaling: Arrays) -> Array:
    X = np.hstack(blocks) if len(blocks) > 1 else blocks[0]
    return (X - scaling["centre"]) / scaling["scale"] if scaling else X


def voters(kinds: list[Selected], model: Model) -> list[Voter]:
    """A classifier for each task that was selected from. Several kinds are joined into one."""
    if len(kinds) > 1 or not kinds[0].selection.columns:
        return [Voter(kinds, None, model)]
    return [Voter(kinds, task, model) for task in range(len(kinds[0].selection.columns))]


def _ranked_designs(grid: list[Voter], people: Array, labels: Array) -> list[Design]:
    """Their inner products build on each other, in batches."""
    table, size = grid[0].kinds[0].table, np.clip(BATCH_VALUES // len(people) ** 2, *BATCH_SIZES)
    subsets = [voter.kinds[0].selection.columns[0] for voter in grid]

    @lru_cache(maxsize=1)
    def batch(start: int) -> Array:
        return subset_products(table, people, subsets[start : start + size])

    def products(at: int) -> Array:
        return batch(at - at % size)[at % size]

    return [
        Design(labels, partial(voter.values, people, {}), partial(products, at))
        for at, voter in enumerate(grid)
    ]


def _z_scored_designs(
    table: Table, subsets: list[Array], people: Array, labels: Array
) -> list[Design]:
    """A column is z-scored once, however many of the subsets hold it."""
    used = np.zeros(table.values.shape[1], bool)
    used[np.concatenate(subsets)] = True
    values, places = table.values[:, used][people], np.cumsum(used) - 1
    known = standardise(values[: len(labels)])
    by_column = np.ascontiguousarray(((values - known["mean"]) / known["scale"]).T)

    def subset_values(subset: Array) -> Array:
        return by_column[places[subset]].T

    return [Design(labels, partial(subset_values, subset)) for subset in subsets]


def score_grid(grid: list[Voter], people: Array, labels: Array) -> Array:
    """(candidates, people after the training set), for voters that differ only in selection."""
    first, model = grid[0], grid[0].model
    kind = first.kinds[0]
    if len(first.kinds) == 1 and isinstance(kind.selector, Ranker) and not first.is_scaled:
        return model.score_all(_ranked_designs(grid, people, labels))
    if first.task is None or not first.is_scaled:
        return model.score_all([voter.design(people, labels) for voter in grid])
    subsets = [voter.kinds[0].selection.columns[first.task] for voter in grid]
    distinct = {subset.tobytes(): subset for subset in subsets}
    designs = _z_scored_designs(kind.table, list(distinct.values()), people, labels)
    votes = dict(zip(distinct, model.score_all(designs)))
    return np.array([votes[subset.tobytes()] for subset in subsets])
