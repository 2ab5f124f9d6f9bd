"""H-TS. Its halves are H-T, with a beta of 0, and H-S, with a lambda of 0."""

from dataclasses import dataclass
from typing import Self

from boldsift.arrays import Array
from boldsift.parts.base import tuned
from boldsift.parts.tasks import TaskSelector, strength
from boldsift.solvers.solution import Solution


@dataclass(frozen=True)
class Hierarchical(TaskSelector):
    name = "hts"
    words = "selected by hierarchical structured sparse learning (Wang et al. 2019)"
    meaning = (
        "It selects in all bands or views together, and finds both the places that they share and "
        "those of one alone."
    )
    needs_tasks = True
    seconds = 0.6

    beta: float = strength(
        "sparsity penalty", meaning="Higher values leave fewer features with a weight."
    )
    lambda_: float = strength(
        "fusion penalty", meaning="Higher values make the bands' or views' weights more alike."
    )
    levels: int = tuned(
        [5],
        {"type": "integer", "minimum": 1, "maximum": 30},
        False,
        words="number of levels",
        meaning="The weights are the sum of this many fits, each with less fusion and more "
        "sparsity than the one before.",
    )
    sigma: float = tuned(
        [2],
        {"type": "number", "minimum": 1, "maximum": 100},
        words="ratio between levels' penalties",
        meaning="From one level to the next, `lambda` is divided by it and `beta` multiplied.",
    )

    @classmethod
    def weigh(cls, X: Array, y: Array, grid: list[Self]) -> Solution:
        from boldsift.solvers import hts

        return hts.solve_hierarchies(
            X, y, [(each.lambda_, each.beta, each.levels, each.sigma) for each in grid]
        )
