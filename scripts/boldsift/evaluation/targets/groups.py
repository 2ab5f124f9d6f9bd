"""Telling groups apart. Every group counts equally, whatever its size."""

import itertools
import math
from abc import abstractmethod

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.evaluation import scoring
from boldsift.evaluation.calibration import fit_calibration, probabilities
from boldsift.evaluation.outcome import Outcome
from boldsift.evaluation.scoring import LEAST_SPREAD, Scale, auc, mean_among, softmax
from boldsift.evaluation.statistics import auc_influence, auc_people, evidence, mcnemar, wilson
from boldsift.evaluation.targets.base import Estimate, Target

Ranking = tuple[Array, Array, Array]  # a score, who should be high in it, and who low


def _share_correct(outcome: Outcome, among: Array) -> Estimate:
    share = outcome.correct[among].mean() if among.any() else math.nan
    return share, evidence(outcome.brains[among])


class Groups(Target):
    headline, chance = "auc", 0.5
    label_column = "group"
    tuned_by = null_measures = ("balanced_accuracy", "auc")
    shortcut_measures = ("accuracy", "balanced_accuracy", "auc")
    error_tests = ("mcnemar_p",)

    @abstractmethod
    def _rankings(self, score: Array, labels: Array) -> list[Ranking]:
        """Those whose AUCs are averaged."""

    @abstractmethod
    def _squared_size(self, centred_votes: Array) -> Array:
        """For each person."""

    @abstractmethod
    def _evidence(self, score: Array) -> Array:
        """For each group, as (groups, people)."""

    def members(self, labels: Array) -> dict[str, Array]:
        return {group: labels == label for group, label in self.labels.items()}

    def strata(self, labels: Array) -> Array:
        return labels

    def scale(self, votes: Array, labels: Array) -> Scale:
        """Each voter's threshold is the mean of the groups' means.

        One spread serves all voters, so that people keep their order.
        """
        members = self.members(labels).values()
        shares = sum(each / each.sum(-1, keepdims=True) for each in members) / len(members)
        threshold = (votes * np.expand_dims(shares, -2)).sum(-1)
        spread = np.sqrt((self._squared_size(votes - threshold[..., None]) * shares).sum(-1))
        return Scale(threshold, np.where(spread > LEAST_SPREAD, spread, 1))

    def statistic(self, score: Array, labels: Array) -> Array:
        return np.mean([auc(*ranking) for ranking in self._rankings(score, labels)], axis=0)

    def merits(self, score: Array, predicted: Array, labels: Array) -> Arrays:
        correct = predicted == labels
        sensitivities = [mean_among(correct, each) for each in self.members(labels).values()]
        return {
            "accuracy": correct.mean(-1),
            "balanced_accuracy": np.mean(sensitivities, axis=0),
            "auc": self.statistic(score, labels),
        }

    def calibrate(self, score: Array, labels: Array) -> Arrays:
        members = np.array(list(self.members(labels).values()))
        return fit_calibration(self._evidence(score), members)

    def shown(self, labels: Array) -> Array:
        names = {label: group for group, label in self.labels.items()}
        return np.array([names[label] for label in labels.tolist()])

    def _coded(self, names: Array) -> Array:
        labels = self.labels
        return np.array([labels[name] for name in names])

    def measure(self, outcome: Outcome) -> dict[str, Estimate]:
        sizes = [evidence(outcome.brains[each]) for each in self.members(outcome.labels).values()]
        balanced = ranking = math.nan, 0.0
        if all(sizes):
            merits = self.merits(outcome.score, outcome.predicted, outcome.labels)
            area, count = float(merits["auc"]), len(sizes)
            balanced = float(merits["balanced_accuracy"]), count**2 / sum(1 / n for n in sizes)
            # A pair has the evidence of two groups, and the mean over pairs that of them all.
            by_pair = [auc_people(area, *pair) for pair in itertools.combinations(sizes, 2)]
            ranking = area, count / 2 * len(by_pair) / sum(1 / people for people in by_pair)
        accuracy = outcome.correct.mean(), evidence(outcome.brains)
        return {"accuracy": accuracy, "balanced_accuracy": balanced, "auc": ranking}

    def interval(self, name: str, value: float, weight: float) -> tuple[float, float]:
        return wilson(value, weight)

    def difference_variance(self, first: Outcome, second: Outcome) -> float:
        """DeLong's, with each brain's rows taken together."""
        labels, brains = first.labels, first.brains

        def influence(score: Array) -> Array:
            rankings = self._rankings(score, labels)
            return np.mean([auc_influence(*ranking, brains) for ranking in rankings], axis=0)

        by_brain = np.bincount(brains, influence(first.score) - influence(second.score))
        # Without this share of one person, two methods that rank alike would have no error at all.
        sizes = [evidence(brains[each]) for each in self.members(labels).values()]
        return (by_brain**2).sum() + sum(1 / size**2 for size in sizes) / len(sizes) ** 2

    def compare_errors(self, first: Outcome, second: Outcome) -> dict[str, float]:
        return {"mcnemar_p": mcnemar(first.correct, second.correct, first.brains)}


class TwoGroups(Groups):
    """A label is True for the positive class, and a vote above 0 points to it."""

    figures = ("roc",)

    @property
    def measures(self) -> dict[str, str]:
        return {
            "accuracy": "Accuracy",
            "balanced_accuracy": "Balanced accuracy",
            "sensitivity": "Sensitivity",
            "specificity": "Specificity",
            "ppv": "PPV",
            "npv": "NPV",
            "auc": "AUC",
        }

    @property
    def answer_numbers(self) -> list[str]:
        return ["score", "probability"]

    @property
    def probability_columns(self) -> dict[str, str]:
        return {self.groups[0]: "probability"}

    def _rankings(self, score: Array, labels: Array) -> list[Ranking]:
        return [(score, labels, ~labels)]

    def _squared_size(self, centred_votes: Array) -> Array:
        return centred_votes.mean(-2) ** 2

    def _evidence(self, score: Array) -> Array:
        return np.array([score, np.zeros_like(score)])

    def tally(self, votes: Array) -> tuple[Array, Array]:
        return scoring.tally(votes)

    def answers(self, score: Array, predicted: Array, calibration: Arrays) -> Arrays:
        probability = probabilities(self._evidence(score), calibration)[0]
        return {"predicted": self.shown(predicted), "score": score, "probability": probability}

    def outcome(self, columns: Arrays) -> Outcome:
        labels, predicted = self._coded(columns["group"]), self._coded(columns["predicted"])
        return Outcome(labels, predicted, columns["score"], columns["fold"])

    def measure(self, outcome: Outcome) -> dict[str, Estimate]:
        return super().measure(outcome) | {
            "sensitivity": _share_correct(outcome, outcome.labels),
            "specificity": _share_correct(outcome, ~outcome.labels),
            "ppv": _share_correct(outcome, outcome.predicted),
            "npv": _share_correct(outcome, ~outcome.predicted),
        }

    def counts(self, outcome: Outcome) -> dict[str, int]:
        return super().counts(outcome) | {"n_positive": outcome.people(outcome.labels)}


class SeveralGroups(Groups):
    """A label is the group's place in the contrast. Each group is a voter, and votes for itself."""

    figures = ("confusion", "roc")

    @property
    def measures(self) -> dict[str, str]:
        overall = {"accuracy": "Accuracy", "balanced_accuracy": "Balanced accuracy", "auc": "AUC"}
        return overall | {f"{name}_sensitivity": f"Sensitivity for {name}" for name in self.groups}

    @property
    def answer_numbers(self) -> list[str]:
        return [*(f"score_{group}" for group in self.groups), *self.probability_columns.values()]

    @property
    def probability_columns(self) -> dict[str, str]:
        return {group: f"probability_{group}" for group in self.groups}

    def outputs(self, labels: Array) -> Array:
        return np.array(list(self.members(labels).values()), float)

    def voters(self, tasks: list[str]) -> list[str]:
        return self.groups

    def _rankings(self, score: Array, labels: Array) -> list[Ranking]:
        """Hand and Till's: each group's score, against each other group in turn."""
        return [
            (score[..., group, :], labels == group, labels == other)
            for group, other in itertools.permutations(range(len(self.groups)), 2)
        ]

    def _squared_size(self, centred_votes: Array) -> Array:
        return centred_votes.var(-2)  # what all groups' votes share changes no score

    def _evidence(self, score: Array) -> Array:
        return np.log(np.maximum(score, np.finfo(float).tiny))

    def tally(self, votes: Array) -> tuple[Array, Array]:
        return softmax(votes), votes.argmax(-2)

    def answers(self, score: Array, predicted: Array, calibration: Arrays) -> Arrays:
        numbers = [*score, *probabilities(self._evidence(score), calibration)]
        return {"predicted": self.shown(predicted)} | dict(zip(self.answer_numbers, numbers))

    def outcome(self, columns: Arrays) -> Outcome:
        labels, predicted = self._coded(columns["group"]), self._coded(columns["predicted"])
        score = np.array([columns[f"score_{group}"] for group in self.groups])
        return Outcome(labels, predicted, score, columns["fold"])

    def measure(self, outcome: Outcome) -> dict[str, Estimate]:
        return super().measure(outcome) | {
            f"{group}_sensitivity": _share_correct(outcome, among)
            for group, among in self.members(outcome.labels).items()
        }
