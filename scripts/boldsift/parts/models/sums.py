"""The model of connectome-based predictive modelling (Shen et al. 2017)."""

from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Arrays
from boldsift.parts.model import Design, LinearModel
from boldsift.solvers.labels import response


@dataclass(frozen=True)
class SummedNetworks(LinearModel):
    name = "sums"
    words = (
        "least squares on two sums, of the features that rose with the target and of those that "
        "fell (Shen et al. 2017)"
    )
    meaning = "The model of connectome-based predictive modelling."
    regresses = True

    def fit(self, design: Design) -> Arrays:
        X, y = design.split()[0], response(design.labels)
        centred = y - y.mean()
        covariances = centred @ X
        networks = np.column_stack([covariances > 0, covariances < 0]).astype(float)
        sums = X @ networks
        slopes = np.linalg.lstsq(sums - sums.mean(0), centred, rcond=None)[0]
        return {"weights": networks @ slopes, "bias": np.asarray(y.mean() - sums.mean(0) @ slopes)}
