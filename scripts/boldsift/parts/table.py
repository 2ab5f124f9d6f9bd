"""Everyone's features of one kind, and a training set's view of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.solvers.labels import centred_response, is_number, pairs, response

CHUNK_COLUMNS, CHUNK_VALUES = 2048, 1 << 16  # at a time, to stay in the processor's cache


def standardise(values: Array) -> Arrays:
    """z-scores over the first axis, with their mean and scale. A constant feature becomes 0."""
    mean, spread = values.mean(0), values.std(0)
    scale = np.where(spread > 1e-12 * np.abs(mean), spread, np.inf)
    return {"values": (values - mean) / scale, "mean": mean, "scale": scale}


class Memo:
    """Arrays that are costly to compute, by name."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[bytes, Array]] = {}

    def once(self, name: str, compute: Callable[[], Array], made_from: bytes = b"") -> Array:
        """A name keeps only the array that was last asked for."""
        if name not in self._known or self._known[name][0] != made_from:
            self._known[name] = made_from, compute()
        return self._known[name][1]


@dataclass(frozen=True)
class Voxels:
    """Where features are patches' means: what lets any training set test their voxels."""

    squares: Array  # (people, tasks, patches)
    counts: Array  # per patch


@dataclass(frozen=True)
class Table:
    """It holds no label, and what it caches treats each pair of people apart from the rest."""

    values: Array  # (people, columns), with any tasks side by side
    tasks: int = 1
    mixed_units: bool = False  # if so, each training set z-scores the columns
    voxels: Voxels | None = None
    memo: Memo = field(default_factory=Memo, init=False)

    @cached_property
    def gram(self) -> Array:
        """The inner product of each pair of people."""
        return self.values @ self.values.T

    @cached_property
    def by_column(self) -> Array:
        """(columns, people), in single precision: sets of columns are quick to multiply."""
        return np.ascontiguousarray(self.values.T, np.float32)

    def with_values(self, values: Array) -> "Table":
        """Moving a patch's mean leaves the spread of its voxels about it."""
        if voxels := self.voxels:
            change = (values**2 - self.values**2).reshape(voxels.squares.shape)
            voxels = replace(voxels, squares=voxels.squares + voxels.counts * change)
        return replace(self, values=values, voxels=voxels)

    def products(self, people: Array) -> Array:
        return self.gram[people].take(people, 1)


@dataclass(frozen=True)
class Centred:
    """A training set's features and the inner products of its people, both centred."""

    X: Array
    gram: Array  # empty if it was not asked for
    labels: Array


@dataclass(frozen=True)
class Training:
    """All that a selector is told: the rows to fit on, and their labels alone."""

    table: Table
    rows: Array
    labels: Array  # as `solvers.labels` describes

    @property
    def positive(self) -> Array:
        """Of two groups: who is in the first."""
        assert self.labels.dtype == bool
        return self.labels

    @property
    def values(self) -> Array:
        """(people, columns), as they were measured."""
        return self.table.values[self.rows]

    @property
    def y(self) -> Array:
        """What least squares aims at: 1 and -1 for two groups, or a number's z-scores."""
        return centred_response(self.labels) if is_number(self.labels) else response(self.labels)

    def pairs(self) -> Iterator["Training"]:
        """Of several groups."""
        for inside, positive in pairs(self.labels):
            yield Training(self.table, self.rows[inside], positive)

    def centred(self, with_gram: bool = True) -> Centred:
        if self.table.mixed_units:
            Z = standardise(self.values)["values"]
            return Centred(Z, Z @ Z.T if with_gram else np.empty(0), self.labels)
        everyone, size = self.table.by_column, len(self.rows)
        by_column = np.empty((len(everyone), size), everyone.dtype)
        shares, count = np.full(size, 1 / size, everyone.dtype), 1 + CHUNK_VALUES // size
        for start in range(0, len(everyone), count):
            chunk = by_column[start : start + count]
            everyone[start : start + count].take(self.rows, 1, chunk, "wrap")  # unbuffered
            chunk -= (chunk @ shares)[:, None]
        if not with_gram:
            return Centred(by_column.T, np.empty(0), self.labels)
        gram = self.table.products(self.rows)
        means = gram.mean(0)
        return Centred(by_column.T, gram - means - (means - means.mean())[:, None], self.labels)
