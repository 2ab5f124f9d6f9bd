"""Principal components of the clustering coefficients."""

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.base import standardise
from boldsift.methods.reducers import Reducer
from boldsift.storage import Record


class PCA(Reducer):
    def reduce(self, X: Array, positive: Array, settings: list[Record]) -> list[Arrays]:
        scaled = standardise(X)
        Z, wide = scaled["values"], X.shape[1] > len(X)
        variances, axes = np.linalg.eigh(Z @ Z.T if wide else Z.T @ Z)
        rank = max(1, np.count_nonzero(variances > 1e-10 * variances[-1]))
        variances, axes = variances[::-1][:rank], axes[:, ::-1][:, :rank]
        axes = (Z.T @ axes / np.sqrt(variances.clip(1e-300)) if wide else axes) / scaled["scale"][
            :, None
        ]
        return [{"projection": axes[:, : setting["components"]]} for setting in settings]
