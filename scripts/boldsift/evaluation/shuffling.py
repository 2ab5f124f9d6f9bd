"""Shuffled labels that keep what ties people together: sites, families and one person's rows.

A person takes another's label together with their place in every fold. So folds stay stratified,
and a shuffle is as if the two had traded their data. Where data and labels are unrelated, that
changes nothing, which makes a permutation test exact.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np

from boldsift.arrays import Array
from boldsift.evaluation.folds import Folds, numbered

# Trading within outer folds alone must leave so many labellings, and this share of the freedom.
FEWEST_LABELLINGS, LEAST_SHARE_OF_FREEDOM = 100_000, 0.6


def _shapes(owners: Array, parts: list[int]) -> Array:
    """For each row, a number that is equal where the rows' owners consist of equal parts."""
    held = defaultdict(list)
    for owner, part in zip(owners.tolist(), parts):
        held[owner].append(part)
    return numbered([tuple(sorted(held[owner])) for owner in owners.tolist()])


def _log_orders(owners: Array, pools: Array, kinds: Array) -> float:
    """The logarithm of how many ways the rows' owners can be ordered within their pools.

    Owners of one kind are not told apart.
    """
    first = np.unique(owners, return_index=True)[1]
    sizes, alike = Counter(pools[first].tolist()), Counter(zip(pools[first], kinds[first]))
    orders, same = (sum(math.lgamma(1 + n) for n in each.values()) for each in (sizes, alike))
    return orders - same


@dataclass(frozen=True)
class Shuffler:
    """Whole families trade with others of their shape, and like members among them."""

    folds: Folds
    seed: list[int]
    cell: Array  # for each row; rows trade within their cell
    person_shape: Array
    family_shape: Array

    @classmethod
    def of(cls, folds: Folds, seed: list[int]) -> "Shuffler":
        """It keeps people in their outer folds if it can, so that the training sets recur."""
        outer = [np.flatnonzero(places).tobytes() for places in folds.held_out.T]
        free = cls._within(folds.site, folds, seed)
        by_fold = cls._within(numbered(list(zip(folds.site.tolist(), outer))), folds, seed)
        needed = max(math.log(FEWEST_LABELLINGS), LEAST_SHARE_OF_FREEDOM * free.freedom)
        return by_fold if by_fold.freedom >= needed else free

    @classmethod
    def to_chance(cls, folds: Folds, seed: list[int]) -> "Shuffler":
        """For the audit, where neither a site nor having relatives may still tell the label.

        Relatives then trade within their outer fold, which keeps them together.
        """
        apart = replace(folds, site=np.zeros_like(folds.site), family=folds.same_brain)
        if len(set(folds.family)) < len(set(folds.same_brain)):
            return cls._within(folds.holder(), apart, seed)
        return cls.of(apart, seed)

    @classmethod
    def _within(cls, cell: Array, folds: Folds, seed: list[int]) -> "Shuffler":
        person_shape = _shapes(folds.same_brain, cell.tolist())
        return cls(folds, seed, cell, person_shape, _shapes(folds.family, person_shape.tolist()))

    @property
    def freedom(self) -> float:
        """The logarithm of how many labellings it can give. A number counts by its strata."""
        folds = self.folds
        strata = folds.target.strata(folds.labels).tolist()
        person_kind = _shapes(folds.same_brain, numbered(list(zip(self.cell, strata))).tolist())
        family_kind = _shapes(folds.family, person_kind.tolist())
        like_members = numbered(list(zip(folds.family, self.person_shape)))
        of_families = _log_orders(folds.family, self.family_shape, family_kind)
        return of_families + _log_orders(folds.same_brain, like_members, person_kind)

    def _lined_up(self, family_order: Array, person_order: Array) -> Array:
        return np.lexsort(
            (self.cell, person_order, self.person_shape, family_order, self.family_shape)
        )

    def shuffled(self, number: int) -> Folds:
        """It depends on the seed and its number alone."""
        folds, rng = self.folds, np.random.default_rng([*self.seed, number])
        of_family, of_person = rng.random((2, len(folds.ids)))
        donors = np.empty(len(folds.ids), int)
        donors[self._lined_up(folds.family, folds.same_brain)] = self._lined_up(
            of_family[folds.family], of_person[folds.same_brain]
        )
        return replace(folds, labels=folds.labels[donors], inner=folds.inner[:, donors])
