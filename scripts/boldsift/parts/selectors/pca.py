"""Principal components of the z-scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.base import SIZE, tuned
from boldsift.parts.selector import GridSelector, Selection
from boldsift.parts.table import Table, Training, standardise


@dataclass(frozen=True)
class PCA(GridSelector):
    name = "pca"
    words = "reduced to principal components"
    meaning = (
        "It keeps the mixtures of the z-scored features in which people differ most, and uses no "
        "label."
    )
    transforms = True
    several_groups = regresses = True

    components: int = tuned(
        [5, 10, 20, 40],
        SIZE,
        False,
        words="number of components",
        meaning="How many new features it makes.",
    )

    @classmethod
    def select_all(cls, data: Training, grid: list[Self]) -> Iterator[tuple[Self, Selection]]:
        scaled = standardise(data.values)
        Z = scaled["values"]
        wide = Z.shape[1] > len(Z)
        variances, axes = np.linalg.eigh(Z @ Z.T if wide else Z.T @ Z)
        rank = max(1, np.count_nonzero(variances > 1e-10 * variances[-1]))
        needed = min(rank, max(candidate.components for candidate in grid))
        variances, axes = variances[::-1][:needed], axes[:, ::-1][:, :needed]
        if wide:
            axes = Z.T @ axes / np.sqrt(variances.clip(1e-300))
        axes = axes / scaled["scale"][:, None]
        for candidate in grid:
            yield candidate, Selection(learnt={"projection": axes[:, : candidate.components]})

    def transform(self, table: Table, rows: Array, learnt: Arrays) -> Array:
        return table.values[rows] @ learnt["projection"]
