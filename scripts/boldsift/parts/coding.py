"""Covariates as numbers, coded by a training set."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.table import standardise


@dataclass(frozen=True)
class Covariates:
    """Everyone's value of each: numbers with NaN, or text with "", where it is missing."""

    names: list[str]
    columns: list[Array]

    @classmethod
    def read(cls, file: Mapping[str, Array]) -> "Covariates":
        names = file["covariates"].tolist() if "covariates" in file else []
        return cls(names, [file[f"covariate/{at}"] for at in range(len(names))])

    def __getitem__(self, name: str) -> Array:
        return self.columns[self.names.index(name)]

    @property
    def people(self) -> int:
        return len(self.columns[0])

    def _numbers(self, terms: Array) -> Array:
        """(people, terms). A category that the training set lacks counts as missing."""
        numbers = np.empty((len(terms), self.people))
        for row, (name, level) in zip(numbers, terms):
            values, known = self[name], terms[terms[:, 0] == name, 1]
            row[:] = np.where(np.isin(values, known), values == level, np.nan) if level else values
        return numbers.T

    def coding(self, names: list[str], rows: Array) -> Arrays:
        """A term for each number and each category in these rows, with its mean and scale."""
        pairs = []
        for name in names:
            values = self[name][rows]
            levels = sorted(set(values) - {""}) if values.dtype.kind == "U" else [""]
            pairs += [(name, level) for level in levels]
        terms = np.array(pairs, str).reshape(-1, 2)
        values = self._numbers(terms)[rows]
        mean = np.nansum(values, 0) / np.isfinite(values).sum(0).clip(1)
        scale = standardise(np.where(np.isnan(values), mean, values))["scale"]
        return {"terms": terms, "mean": mean, "scale": scale}

    def encode(self, coding: Arrays) -> Array:
        """Everyone's z-scores. A missing value becomes the training set's mean."""
        return np.nan_to_num((self._numbers(coding["terms"]) - coding["mean"]) / coding["scale"])
