"""What one method answered in one repeat, beside the truth."""

from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array


@dataclass(frozen=True)
class Outcome:
    """Rows are in the order of their ids. Labels and predictions are coded as in `Folds.labels`."""

    labels: Array
    predicted: Array
    score: Array  # for several groups, (groups, rows)
    fold: Array
    person: Array | None = None  # equal for rows that are declared to be one person
    same_brain: Array | None = None  # likewise, with the rows that seem to be
    training_mean: Array | None = None  # of a number, in each row's training set

    @property
    def correct(self) -> Array:
        return self.labels == self.predicted

    @property
    def brains(self) -> Array:
        """Each row's brain, numbered from 0."""
        if self.same_brain is None:
            return np.arange(len(self.labels))
        return np.unique(self.same_brain, return_inverse=True)[1]

    def people(self, among: Array | slice = slice(None)) -> int:
        persons = np.arange(len(self.labels)) if self.person is None else self.person
        return len(np.unique(persons[among]))
