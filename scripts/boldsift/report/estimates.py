"""Measures with their intervals, and p-values, as they are shown."""

import math
from dataclasses import dataclass

import pandas as pd

from boldsift.storage import MISSING, Record

PLAIN_NUMBERS = ("auc", "r", "r2", "mae")  # the other measures are shown as percentages


@dataclass(frozen=True)
class Estimate:
    """A measure and its 95% interval."""

    measure: str
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, row: pd.Series | Record, measure: str) -> "Estimate":
        return cls(measure, row[measure], row[f"{measure}_low"], row[f"{measure}_high"])

    @property
    def is_share(self) -> bool:
        return self.measure.removesuffix("_difference") not in PLAIN_NUMBERS

    def _number(self, value: float) -> str:
        """An error is in its column's units, whatever their size."""
        digits = 2
        if self.measure == "mae" and self.value > 0:
            digits = max(0, 2 - math.floor(math.log10(self.value)))
        return f"{value:z.{digits}f}"

    @property
    def short(self) -> str:
        if math.isnan(self.value):
            return MISSING
        return f"{self.value:.1%}" if self.is_share else self._number(self.value)

    @property
    def text(self) -> str:
        if math.isnan(self.value) or math.isnan(self.low):
            return self.short
        if self.is_share:
            return f"{self.short} ({100 * self.low:.0f} to {100 * self.high:.0f})"
        return f"{self.short} ({self._number(self.low)} to {self._number(self.high)})"


def p_text(p: float) -> str:
    if math.isnan(p):
        return MISSING
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def p_words(p: float) -> str:
    return f"p {p_text(p)}" if p < 0.001 else f"p = {p_text(p)}"
