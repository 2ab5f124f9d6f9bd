"""Principal components of the clustering coefficients."""

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.base import standardise
from boldsift.methods.reducers import Reducer
from boldsift.storage import Record


class PCA(Reducer):
    def reduce(self, X: Array, positive: Array, settings: list[Record]) -> list[Arrays]:
        scaled = standardise(X)
        variances, axes = np.linalg.eigh(scaled["values"].T @ scaled["values"])
        rank = max(1, np.count_nonzero(variances > 1e-10 * variances[-1]))
        axes = axes[:, ::-1][:, :rank] / scaled["scale"][:, None]
        return [{"projection": axes[:, : setting["components"]]} for setting in settings]
