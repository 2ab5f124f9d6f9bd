"""What every solver returns, and the checks that they share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boldsift.arrays import Array

Penalties = Sequence[Any] | Array


@dataclass(frozen=True)
class Solution:
    """The first axis of each array follows the penalties, in the order given."""

    weights: Array
    iterations: Array
    converged: Array

    @classmethod
    def empty(cls, penalties: int, shape: tuple[int, ...]) -> "Solution":
        return cls(
            np.zeros((penalties, *shape)), np.zeros(penalties, int), np.zeros(penalties, bool)
        )

    def put(self, places: Array, part: "Solution") -> None:
        self.weights[places] = part.weights
        self.iterations[places], self.converged[places] = part.iterations, part.converged


def finite(values: ArrayLike, name: str, axes: Sequence[str]) -> Array:
    array = np.asarray(values, float)
    if array.ndim != len(axes):
        raise ValueError(f"{name} must be ({', '.join(axes)}); got the shape {array.shape}.")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or infinite values.")
    return array


def targets(y: ArrayLike, subjects: int) -> Array:
    array = finite(y, "y", ["subjects"])
    if len(array) != subjects:
        raise ValueError(f"X has {subjects} subjects and y has {len(array)}.")
    return np.ascontiguousarray(array)


def penalty_pairs(penalties: Penalties) -> Array:
    pairs = finite(list(penalties), "penalties", ["pairs", "2"])
    if pairs.shape[1] != 2 or (pairs < 0).any():
        raise ValueError("penalties must be pairs of numbers, none below 0.")
    return pairs
