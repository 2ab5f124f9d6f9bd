"""Features ranked by ridge regression."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from boldsift.parts.base import POSITIVE, tuned
from boldsift.parts.ranking import Ranker, Ranking
from boldsift.parts.table import Centred
from boldsift.solvers.labels import centred_response


@dataclass(frozen=True)
class Tikhonov(Ranker):
    name = "tikhonov"
    words = "ranked by ridge regression"
    meaning = (
        "A regression on all features at once, whose penalty keeps the weights small. It keeps the "
        "features with the largest weights."
    )
    regresses = True
    seconds = 0.05

    gamma2: float = tuned(
        [1, 30, 1000],
        POSITIVE,
        words="ridge penalty",
        meaning="Higher values spread the weight more evenly over correlated features.",
    )

    @classmethod
    def rank(cls, data: Centred, grid: list[Self]) -> Iterator[Ranking]:
        y, identity = centred_response(data.labels), np.eye(len(data.X))
        duals = [np.linalg.solve(data.gram + each.gamma2 * identity, y) for each in grid]
        for weights in np.array(duals, data.X.dtype) @ data.X:
            yield Ranking(np.abs(weights), weights)
