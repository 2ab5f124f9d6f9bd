"""The SSN paper's networks and autoencoders for scikit-learn."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from boldsift.arrays import Array
from boldsift.parts.joint_networks import JointNetworks, symmetric
from boldsift.parts.selectors.autoencoders import SparseAutoencoder, encode_stack, live_layers
from boldsift.solvers import graphs
from boldsift.solvers.solution import finite


def _is_correlation(values: Array) -> bool:
    is_square = values.shape[0] == values.shape[1]
    return is_square and np.allclose(values, values.T) and np.allclose(np.diag(values), 1)


def _correlations(X: Any) -> Array:
    matrices = []
    for at, each in enumerate(X):
        values = finite(each, f"X[{at}]", ["time", "regions"])
        if not _is_correlation(values):
            if not np.ptp(values, axis=0).all():
                raise ValueError(f"X[{at}] has a constant region. Remove it from every subject.")
            values = np.corrcoef(values, rowvar=False)
        matrices.append(values)
    if len(sizes := {len(each) for each in matrices}) != 1:
        raise ValueError(f"Every subject needs the same regions; got {sorted(sizes)}.")
    return np.array(matrices)


class SparseNetworks(TransformerMixin, BaseEstimator):
    """Smoothing sparse networks, or group-constrained ones if `smooth=0`. Labels are never used.

    X is a sequence with each subject's (time, regions) series or correlation matrix. `fit` solves
    the cohort jointly, chained by similarity. `transform` solves each subject by itself with the
    cohort held fixed, and members in the same way as newcomers, so that the two are comparable.

    The penalties are fractions of each region's lambda-max. `output` is "clustering", for
    (subjects, regions) weighted clustering coefficients, or "networks", for symmetric matrices.

    After `fit`: `networks_` (the joint fit, symmetric), `chain_` (the order of the subjects) and
    `converged_`.
    """

    def __init__(
        self, group: float = 0.2, smooth: float = 0.05, output: str = "clustering"
    ) -> None:
        self.group = group
        self.smooth = smooth
        self.output = output

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags

    def fit(self, X: Any, y: Any = None) -> Self:
        if self.output not in ("clustering", "networks"):
            raise ValueError(f"output must be 'clustering' or 'networks'; got {self.output!r}.")
        joint = JointNetworks.fit(_correlations(X), self.group, self.smooth)
        self.networks_, self.reference_ = symmetric(joint.weights), joint.reference()
        self.chain_, self.converged_ = joint.chain, joint.converged
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        correlations = _correlations(X)
        if correlations.shape[1] != (expected := self.networks_.shape[1]):
            raise ValueError(f"X has {correlations.shape[1]} regions; fit saw {expected}.")
        networks = symmetric(self.reference_.join(correlations)[0].astype(float))
        return networks if self.output == "networks" else graphs.clustering(networks)


class StackedSparseAutoencoder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Sparse autoencoders trained one layer at a time; `transform` gives the last layer's units.

    `hidden` holds the layers' sizes: one size is the paper's SAE. `decay` weighs half the squared
    weights, and `sparsity_weight` the divergence of each unit's mean activation from `sparsity`.
    `decay` can differ by layer; by default it is 0.001 for the first, and 0.0001 for later ones.
    Each layer scales its inputs to [0, 1] and takes up to `max_iter` steps.

    After `fit`: `encoders_` (per layer, (inputs + 1, units) with the biases last) and `losses_`.
    """

    def __init__(
        self,
        hidden: int | Sequence[int] = (64, 32),
        decay: float | Sequence[float] | None = None,
        sparsity: float = 0.3,
        sparsity_weight: float = 1,
        max_iter: int = 100,
        random_state: int | None = 0,
    ) -> None:
        self.hidden = hidden
        self.decay = decay
        self.sparsity = sparsity
        self.sparsity_weight = sparsity_weight
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        sizes = np.atleast_1d(self.hidden).tolist()
        if not 0 < self.sparsity < 1 or min(sizes, default=0) < 1:
            raise ValueError("sparsity must lie between 0 and 1, and every layer needs a unit.")
        seed = self.random_state
        if not isinstance(seed, int):
            seed = check_random_state(seed).randint(2**31)
        part = SparseAutoencoder(
            sparsity=self.sparsity, sparsity_weight=self.sparsity_weight, iterations=self.max_iter
        )
        data = validate_data(self, X, dtype=float)
        decay = [0.001] + [0.0001] * (len(sizes) - 1) if self.decay is None else self.decay
        shapes = list(zip(sizes, np.broadcast_to(decay, len(sizes)).tolist()))
        layers = part.train_stack(data, shapes, seed)
        self.encoders_ = [layer[0].copy() for layer in layers]
        self.losses_ = [layer[1] for layer in layers]
        self.n_iter_ = max(layer[2] for layer in layers)
        self._n_features_out = sizes[-1]
        if (depth := live_layers(data, self.encoders_)) < len(sizes):
            message = f"Layer {depth + 1} gives everyone the same units. Lower decay, or drop it."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def transform(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return encode_stack(validate_data(self, X, dtype=float, reset=False), self.encoders_)
