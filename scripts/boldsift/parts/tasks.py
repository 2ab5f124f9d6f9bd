"""Selectors in the H-TS paper's manner: screen the patches, then weigh each task's features."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from boldsift.arrays import Array
from boldsift.parts.base import PENALTY, tuned
from boldsift.parts.selector import FALLBACK_FEATURES, GridSelector, Selection
from boldsift.parts.table import Training, standardise
from boldsift.solvers import ttest
from boldsift.solvers.solution import Solution

SCREEN_P = 0.05
MOST_FEATURES = 500
NOISE_LEVEL = 1e-4  # a weight below this share of the largest is a remainder of the solver


def strength(words: str, meaning: str) -> Any:
    """A penalty with the paper's grid."""
    return tuned(
        [2.0**power if power < 0 else 2**power for power in range(-4, 4)],
        PENALTY,
        words=words,
        meaning=meaning,
    )


def _largest(merit: Array, count: int) -> Array:
    """A mask of the `count` largest along the last axis."""
    mask = np.zeros(merit.shape, bool)
    count = min(count, merit.shape[-1])
    np.put_along_axis(mask, np.argpartition(-merit, count - 1)[..., :count], True, -1)
    return mask


def screen(data: Training, values: Array) -> tuple[Array, bool]:
    """The patches that differ in most tasks, and whether none did. Regions all pass."""
    if not (voxels := data.table.voxels):
        return np.arange(values.shape[2]), False
    p = ttest.from_sums(values, voxels.squares[data.rows], voxels.counts, data.labels)[1]
    deciding = np.sort(p, axis=0)[len(p) // 2]
    if (deciding < SCREEN_P).any():
        return np.flatnonzero(deciding < SCREEN_P), False
    return np.flatnonzero(_largest(-deciding, FALLBACK_FEATURES)), True


@dataclass(frozen=True)
class TaskSelector(GridSelector):
    by_task: ClassVar[bool] = True
    regresses: ClassVar[bool] = True

    @classmethod
    def weigh(cls, X: Array, y: Array, grid: list[Self]) -> Solution:
        """Weights (candidates, tasks, features) from z-scored (tasks, people, features) data."""
        raise NotImplementedError

    @classmethod
    def select_all(cls, data: Training, grid: list[Self]) -> Iterator[tuple[Self, Selection]]:
        values = data.values.reshape(len(data.rows), data.table.tasks, -1)
        kept, nothing_passed = screen(data, values)
        X = standardise(values[..., kept])["values"].transpose(1, 0, 2)
        solution = cls.weigh(X, data.y, grid)
        sizes = np.abs(solution.weights)
        masks = sizes > NOISE_LEVEL * sizes.max(-1, keepdims=True)
        crowded, empty = masks.sum(-1) > MOST_FEATURES, ~masks.any(-1)
        masks[crowded] = _largest(sizes[crowded], MOST_FEATURES)
        masks |= empty[..., None] & _largest(np.abs(data.y @ X), FALLBACK_FEATURES)
        columns = np.arange(len(X))[:, None] * values.shape[2] + kept
        fallbacks = empty.any(1) | nothing_passed
        for at, candidate in enumerate(grid):
            chosen = [task[mask] for task, mask in zip(columns, masks[at])]
            weights = solution.weights[at][masks[at]]
            yield candidate, Selection(chosen, weights, {}, fallbacks[at], solution.converged[at])
