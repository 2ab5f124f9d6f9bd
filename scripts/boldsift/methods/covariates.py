"""Covariates as numbers, coded by a training set; and what they predict alone."""

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.base import Method, standardise
from boldsift.solvers import logistic
from boldsift.storage import Record


def column(features: Arrays, name: str) -> Array:
    """One covariate of everyone: numbers with NaN, or text with "", where it is missing."""
    return features[f"covariate/{features['covariates'].tolist().index(name)}"]


def _numbers(features: Arrays, coding: Arrays) -> Array:
    """(people, terms). A category that the training set lacks counts as missing."""
    terms = np.empty((len(coding["terms"]), len(features["covariate/0"])))
    for term, (name, level) in zip(terms, coding["terms"]):
        values = column(features, name)
        known = coding["terms"][coding["terms"][:, 0] == name, 1]
        term[:] = np.where(np.isin(values, known), values == level, np.nan) if level else values
    return terms.T


def fit_coding(features: Arrays, names: list[str], rows: Array) -> Arrays:
    terms = []
    for name in names:
        values = column(features, name)[rows]
        levels = sorted(set(values) - {""}) if values.dtype.kind == "U" else [""]
        terms += [(name, level) for level in levels]
    coding = {"terms": np.array(terms, str).reshape(-1, 2)}
    values = _numbers(features, coding)[rows]
    mean = np.nansum(values, 0) / np.isfinite(values).sum(0).clip(1)
    scale = standardise(np.where(np.isnan(values), mean, values))["scale"]
    return coding | {"mean": mean, "scale": scale}


def encode(features: Arrays, coding: Arrays) -> Array:
    """Everyone's z-scores. A missing value becomes the training set's mean."""
    return np.nan_to_num((_numbers(features, coding) - coding["mean"]) / coding["scale"])


class CovariatesLogistic(Method):
    def select(self, rows: Array, positive: Array, setting: Record) -> Arrays:
        return {}

    def train(self, rows: Array, positive: Array, setting: Record, selection: Arrays) -> Arrays:
        coding = fit_coding(self.features, self.features["covariates"].tolist(), rows)
        weights, bias = logistic.fit(encode(self.features, coding)[rows], positive, setting["C"])
        return coding | {"weights": weights, "bias": bias}

    def vote(self, rows: Array, setting: Record, model: Arrays) -> Array:
        # Rounding keeps people with equal covariates tied.
        scores = encode(self.features, model)[rows] @ model["weights"] + model["bias"]
        return scores.round(9)[None]
