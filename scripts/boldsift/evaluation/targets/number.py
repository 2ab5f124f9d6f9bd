"""Predicting a number. Labels, votes and scores are all in its column's units."""

import math

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.evaluation.outcome import Outcome
from boldsift.evaluation.scoring import Scale, correlation, standard_scores
from boldsift.evaluation.statistics import Z_95, evidence
from boldsift.evaluation.targets.base import Estimate, Target

QUARTILES = (0.25, 0.5, 0.75)
ALMOST_ONE = 1 - 1e-12


def _r_influence(outcome: Outcome) -> Array:
    """How far each row moves the correlation."""
    predicted, observed = standard_scores(outcome.score), standard_scores(outcome.labels)
    products = predicted * observed
    return (products - products.mean() * (predicted**2 + observed**2) / 2) / len(products)


def _log_influence(values: Array) -> Array:
    """How far each row moves the logarithm of the values' mean."""
    return (values - values.mean()) / (values.sum() or 1)


def _variance(influence: Array, brains: Array) -> float:
    """With each brain's rows taken together, and one person's share so that it is never 0."""
    return (np.bincount(brains, influence) ** 2).sum() + 1 / evidence(brains) ** 2


class Number(Target):
    headline, chance = "r", 0.0
    figures = ("predicted",)
    label_column = "observed"
    tuned_by = ("r2", "r")
    shortcut_measures = ("r", "mae")
    null_measures = ("mae", "r")
    design_effect = 2.8  # at the groups' 2.2, intervals of R² and of differences cover only 92%

    @property
    def measures(self) -> dict[str, str]:
        return {"r": "r", "r2": "R²", "mae": "Mean absolute error"}

    @property
    def answer_numbers(self) -> list[str]:
        return ["observed", "predicted", "training_mean"]

    def members(self, labels: Array) -> dict[str, Array]:
        return {"": np.ones(labels.shape, bool)}

    def strata(self, labels: Array) -> Array:
        return np.searchsorted(np.quantile(labels, QUARTILES), labels)

    def scale(self, votes: Array, labels: Array) -> Scale:
        return Scale(np.zeros(votes.shape[:-1]), np.ones(votes.shape[:-2]))

    def tally(self, votes: Array) -> tuple[Array, Array]:
        return votes.mean(-2), votes.mean(-2)

    def statistic(self, score: Array, labels: Array) -> Array:
        return correlation(score, labels)

    def merits(self, score: Array, predicted: Array, labels: Array) -> Arrays:
        """Only tuning reads `r2`, and there the labels are the training set's."""
        errors, variance = predicted - labels, labels.var(-1)
        return {
            "r": self.statistic(score, labels),
            "r2": 1 - (errors**2).mean(-1) / np.where(variance > 0, variance, 1),
            "mae": np.abs(errors).mean(-1),
        }

    def calibrate(self, score: Array, labels: Array) -> Arrays:
        return {"calibration/mean": labels.mean()}

    def answers(self, score: Array, predicted: Array, calibration: Arrays) -> Arrays:
        means = np.full(len(predicted), calibration["calibration/mean"])
        return {"predicted": predicted, "training_mean": means}

    def shown(self, labels: Array) -> Array:
        return labels

    def outcome(self, columns: Arrays) -> Outcome:
        observed, predicted, means = (columns[name] for name in self.answer_numbers)
        return Outcome(observed, predicted, predicted, columns["fold"], training_mean=means)

    def measure(self, outcome: Outcome) -> dict[str, Estimate]:
        """A weight is 1 over the variance of Fisher's z, of log(1 - R²) or of the log error."""
        assert outcome.training_mean is not None
        observed, brains = outcome.labels, outcome.brains
        errors, of_mean = outcome.predicted - observed, outcome.training_mean - observed
        measured = dict.fromkeys(self.measures, (math.nan, 0.0))
        if np.ptp(observed):
            r = float(self.statistic(outcome.score, observed))
            # Fisher's n - 3 holds for normal data, and outliers leave less than that.
            variance = (np.bincount(brains, _r_influence(outcome)) ** 2).sum()
            with_outliers = (1 - r**2) ** 2 / variance if variance > 0 else math.inf
            measured["r"] = r, min(evidence(brains) - 3, with_outliers)
        if of_mean.any():
            influence = _log_influence(errors**2) - _log_influence(of_mean**2)
            explained = 1 - (errors**2).sum() / (of_mean**2).sum()
            measured["r2"] = explained, 1 / _variance(influence, brains)
        sizes = np.abs(errors)
        measured["mae"] = sizes.mean(), 1 / _variance(_log_influence(sizes), brains)
        return measured

    def interval(self, name: str, value: float, weight: float) -> tuple[float, float]:
        half = Z_95 / math.sqrt(weight)
        if name == "mae":
            return value * math.exp(-half), value * math.exp(half)
        if name == "r2":
            return 1 - (1 - value) * math.exp(half), 1 - (1 - value) * math.exp(-half)
        z = math.atanh(np.clip(value, -ALMOST_ONE, ALMOST_ONE))
        # Cross-validation itself drives r below 0, so there the upper end is that of no effect.
        return math.tanh(z - half), math.tanh(max(z, 0) + half)

    def difference_variance(self, first: Outcome, second: Outcome) -> float:
        return _variance(_r_influence(first) - _r_influence(second), first.brains)
