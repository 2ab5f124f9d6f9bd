"""All that the folds, the nested loop and the metrics need to know of what is predicted."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.evaluation.outcome import Outcome
from boldsift.evaluation.scoring import Scale
from boldsift.evaluation.statistics import DESIGN_EFFECT
from boldsift.settings.targets import TargetSettings
from boldsift.storage import Record

# A measure's value, and the weight of its evidence: for a share, the people that it rests on.
Estimate = tuple[float, float]


@dataclass(frozen=True)
class Target(TargetSettings, ABC):
    """Votes, scores and labels have people on their last axis, and may have any axes in front."""

    headline: ClassVar[str]  # the measure by which methods are compared and permutations test
    chance: ClassVar[float]  # its value where nothing is predicted
    figures: ClassVar[tuple[str, ...]]
    label_column: ClassVar[str]  # of folds.tsv and predictions.tsv
    tuned_by: ClassVar[tuple[str, str]]  # the second settles ties
    shortcut_measures: ClassVar[tuple[str, ...]]  # of audit.tsv
    null_measures: ClassVar[tuple[str, ...]]  # of permutations.tsv
    design_effect: ClassVar[float] = DESIGN_EFFECT  # by which cross-validation widens variances
    error_tests: ClassVar[tuple[str, ...]] = ()  # paired tests beside the headline's

    @property
    @abstractmethod
    def measures(self) -> dict[str, str]:
        """The columns of metrics.tsv that have intervals, with their names for people."""

    @property
    @abstractmethod
    def answer_numbers(self) -> list[str]:
        """The numeric columns of predictions.tsv."""

    @property
    def probability_columns(self) -> dict[str, str]:
        """Those of predictions.tsv, by group."""
        return {}

    @property
    def paired_tests(self) -> list[str]:
        """The numeric columns of metrics.tsv that compare a method with the first."""
        ends = ("difference", "difference_low", "difference_high", "p", "p_holm")
        of_errors = [name + end for name in self.error_tests for end in ("", "_holm")]
        return of_errors + [f"{self.headline}_{end}" for end in ends]

    @property
    def tests(self) -> list[str]:
        """Those, and the columns that compare it with chance."""
        return [*self.paired_tests, "permutations", "permutation_p", "permutation_p_corrected"]

    @property
    def tuning_measures(self) -> list[str]:
        """The columns of tuning.tsv."""
        return [f"inner_{name}" for name in self.tuned_by]

    @abstractmethod
    def members(self, labels: Array) -> dict[str, Array]:
        """A mask for each group, all of which every training set needs. A number's is named ""."""

    @abstractmethod
    def strata(self, labels: Array) -> Array:
        """Folds get equal shares of the people who have the same value here."""

    def outputs(self, labels: Array) -> Array:
        """Labels as numbers, with a row for each of a person's scores."""
        return np.atleast_2d(labels).astype(float)

    def voters(self, tasks: list[str]) -> list[str]:
        """Their names, for a method that has a model for each of these tasks."""
        return tasks

    @abstractmethod
    def scale(self, votes: Array, labels: Array) -> Scale:
        """From votes on people whom the voters had not seen."""

    @abstractmethod
    def tally(self, votes: Array) -> tuple[Array, Array]:
        """Scores and predictions, from scaled votes."""

    @abstractmethod
    def statistic(self, score: Array, labels: Array) -> Array:
        """The headline measure."""

    @abstractmethod
    def merits(self, score: Array, predicted: Array, labels: Array) -> Arrays:
        """What tuning, the audit and permutations measure, without intervals."""

    def best(self, merits: Arrays) -> int:
        """Which of several candidates tuning takes. Of equals, that is the earliest."""
        # Rounding lets equal fractions tie, in whatever order they were summed.
        return int(np.lexsort([-merits[name].round(10) for name in reversed(self.tuned_by)])[0])

    @abstractmethod
    def calibrate(self, score: Array, labels: Array) -> Arrays:
        """What `answers` needs of a training set, from its inner scores: `calibration/...`."""

    @abstractmethod
    def answers(self, score: Array, predicted: Array, calibration: Arrays) -> Arrays:
        """The columns of predictions.tsv that one model gives."""

    @abstractmethod
    def shown(self, labels: Array) -> Array:
        """Labels as tables show them."""

    @abstractmethod
    def outcome(self, columns: Arrays) -> Outcome:
        """From the columns of predictions.tsv."""

    @abstractmethod
    def measure(self, outcome: Outcome) -> dict[str, Estimate]:
        """Each of `measures`. One that is undefined is NaN."""

    @abstractmethod
    def interval(self, name: str, value: float, weight: float) -> tuple[float, float]:
        """A measure's 95% interval."""

    @abstractmethod
    def difference_variance(self, first: Outcome, second: Outcome) -> float:
        """Of the difference between two methods' headlines, were the people independent."""

    def compare_errors(self, first: Outcome, second: Outcome) -> dict[str, float]:
        """The p-value of each of `error_tests`."""
        return {}

    def counts(self, outcome: Outcome) -> dict[str, int]:
        """The columns of metrics_by_site.tsv that count people."""
        return {"n": outcome.people()}

    def summary(self, repeats: list[Outcome], design_effect: float | None = None) -> Record:
        """The mean over repeats. They bring no new people, so intervals keep their width."""
        measured = list(map(self.measure, repeats))
        design_effect = design_effect or self.design_effect
        columns: Record = {}
        for name in self.measures:
            defined = [each[name] for each in measured if not math.isnan(each[name][0])]
            value, weight = np.mean(defined, axis=0) if defined else (math.nan, 0)
            low, high = math.nan, math.nan
            if weight > 0:
                low, high = self.interval(name, value, weight / design_effect)
            columns |= {name: value, f"{name}_low": low, f"{name}_high": high}
        return columns
