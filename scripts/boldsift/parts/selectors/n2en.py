"""N2EN: features ranked by the non-negative elastic net."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from boldsift.arrays import Array
from boldsift.parts.base import PENALTY, grouped, tuned
from boldsift.parts.ranking import Ranker, Ranking
from boldsift.parts.table import Centred
from boldsift.solvers.labels import centred_response

DIRECTIONS = ["patients", "controls", "both"]


@dataclass(frozen=True)
class N2EN(Ranker):
    name = "n2en"
    words = "ranked by the non-negative elastic net (Zhu et al. 2018)"
    meaning = (
        "A regression on all features at once, whose weights may not be negative. It keeps the "
        "features with the largest weights."
    )
    regresses = True
    needs_gram = False
    seconds = 0.1

    gamma1: float = tuned(
        [0.25, 1, 4],
        PENALTY,
        words="sparsity penalty",
        meaning="Higher values leave fewer features with a weight.",
    )
    gamma2: float = tuned(
        [1],
        PENALTY,
        words="ridge penalty",
        meaning="Higher values spread the weight more evenly over correlated features.",
    )
    direction: str = tuned(
        DIRECTIONS,
        {"enum": DIRECTIONS},
        words="side of the stronger edges",
        meaning="It looks for features that are higher in the contrast's first group (`patients`), "
        "in the second (`controls`), or in either (`both`).",
    )

    @classmethod
    def rank(cls, data: Centred, grid: list[Self]) -> Iterator[Ranking]:
        return rank_by_n2en(data.X, data.labels, grid)


def rank_by_n2en(X: Array, labels: Array, grid: Sequence[N2EN]) -> Iterator[Ranking]:
    """Weights are positive where features are higher in the first group, or rise with a number."""
    from boldsift.solvers import n2en

    X, y = np.asarray(X, float, order="F"), centred_response(labels)
    rankings = {}
    for direction, alike in grouped(grid, lambda candidate: candidate.direction).items():
        sign, signed = -1 if direction == "controls" else 1, direction == "both"
        solution = n2en.solve(X, sign * y, [(each.gamma1, each.gamma2) for each in alike], signed)
        # A feature's pull on the residual says how near a zero weight is to entering.
        for candidate, weights, pull, converged in zip(
            alike, solution.weights, solution.pulls, solution.converged
        ):
            pull = np.abs(pull) if signed else pull
            merit = np.where(weights != 0, np.abs(weights), pull - pull.max())
            rankings[candidate] = Ranking(merit, sign * weights, converged)
    return (rankings[candidate] for candidate in grid)
