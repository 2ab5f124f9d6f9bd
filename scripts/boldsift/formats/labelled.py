"""A matrix of numbers with whatever its file says of its rows and columns."""

import re
from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array
from boldsift.formats.text import as_number

# What R, MATLAB and Excel call columns that have no names.
DEFAULT_NAME = re.compile(r"(V|X|Var|Column ?)(\d+)")
FEWEST_EVEN_STEPS = 8  # fewer values may be evenly spaced by chance


@dataclass(frozen=True)
class Labelled:
    values: Array
    columns: list[str] | None = None
    rows: list[str] | None = None
    time_runs_down: bool | None = None  # where the format fixes it
    atlases: list[str] | None = None  # each column's, where several may lie side by side
    sessions: Array | None = None  # each row's, where several lie end to end

    def transposed(self) -> "Labelled":
        return Labelled(self.values.T, self.rows, self.columns)


def is_evenly_spaced(values: Array) -> bool:
    """As row numbers and times are, to within their rounding."""
    if len(values) < FEWEST_EVEN_STEPS or not (np.abs(values) < 1e15).all():
        return False
    steps = np.diff(values)
    return bool(steps[0] > 0 and (np.abs(steps - steps[0]) <= 0.02 * steps[0]).all())


def counts_from(labels: list[str]) -> int | None:
    """0 or 1, if the labels only number their places from there, as 0, 1, 2 or V1, V2, V3 do."""
    numbers = [found[2] if (found := DEFAULT_NAME.fullmatch(text)) else text for text in labels]
    for first in (0, 1):
        if numbers == [str(first + at) for at in range(len(labels))]:
            return first
    return None


def are_times(labels: list[str]) -> bool:
    """Seconds, or names such as t1 and vol_001."""
    if all(re.fullmatch(r"(t|tr|tp|time|vol|volume|frame)[ _.]?\d+", x, re.I) for x in labels):
        return True
    numbers = np.array([as_number(text) for text in labels], float)
    fractions = bool((numbers != np.round(numbers)).any())
    return is_evenly_spaced(numbers) and (fractions or (numbers[0] == 0 and numbers[1] != 1))
