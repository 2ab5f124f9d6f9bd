"""Each pair of regions' correlation, given all the others."""

from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array
from boldsift.parts.feature import PersonNetwork


@dataclass(frozen=True)
class Partial(PersonNetwork):
    name = "partial"
    words = "partial correlations, from shrunk covariances"
    meaning = (
        "What two regions share once all the others are accounted for. The covariances are shrunk "
        "by Ledoit and Wolf's method."
    )
    reads = "covariances"

    def network(self, data: Array) -> Array:
        from scipy.linalg import cholesky, lapack

        # Shrinking has made it positive definite. It is symmetric, and its transpose needs no copy.
        factor = cholesky(data.T, lower=True, check_finite=False)
        # The precision is root.T @ root, so its correlations are those of the root's columns.
        root = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
        root *= np.einsum("ij,ij->j", root, root) ** -0.5
        return -(root.T @ root)
