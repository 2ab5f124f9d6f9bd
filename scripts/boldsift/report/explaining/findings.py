"""A method's features, regions and networks, ranked once for figures, tables and the viewer."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from boldsift.evaluation.explaining.fitted import output_groups
from boldsift.report.results import Results, read_table
from boldsift.report.words import band_name
from boldsift.storage import NAME_COLUMNS, Record

MOST_FINDINGS = 30  # in each band or view
MOST_FEATURED = 4
IDENTITY = ["region", "other_region", "network", "covariate", "task"]
AXES = ["x", "y", "z"]


@dataclass(frozen=True)
class RankedRow:
    """A row of features.tsv, regions.tsv or networks.tsv."""

    ends: list[str]  # an edge's two regions, or the one name of anything else
    places: list[list[int]]  # theirs in MNI millimetres; empty where one is unknown
    value: float  # by whose size it is ranked
    row: Record

    @property
    def task(self) -> str:
        return band_name(self.row["task"])

    @property
    def name(self) -> str:
        return " to ".join(self.ends) + (f" ({self.task})" if self.task else "")


def _read(path: Path) -> pd.DataFrame:
    """Text that a kind of features lacks is empty. `place` counts the rows of each kind."""
    table = read_table(path, [*NAME_COLUMNS, "features"])
    if table.empty:
        return table
    texts = {column: table[column].fillna("") if column in table else "" for column in IDENTITY}
    return table.assign(**texts, place=table.groupby("features").cumcount())


def _place(row: Record) -> list[int]:
    place = [row.get(axis, math.nan) for axis in AXES]
    return [] if any(map(math.isnan, place)) else list(map(int, place))


class Findings:
    def __init__(self, results: Results, method: str) -> None:
        self.results = results
        self.method = method
        self.label = results.labels[method]
        self.files = results.files.method(method)
        self.groups = output_groups(results.target)
        self.views = _read(self.files.views)
        self.has_patterns = "importance" not in self.views
        self.is_signed = self.has_patterns and not self.groups

    @cached_property
    def _regions(self) -> pd.DataFrame:
        return _read(self.files.regions)

    @cached_property
    def _centres(self) -> dict[tuple[str, str], Record]:
        return {(row["features"], row["region"]): row for row in self._regions.to_dict("records")}

    def _as_written(self, term: str) -> str:
        """A covariate, and any category of it in the user's spelling."""
        name, _, category = term.partition(" ")
        spelling = self.results.settings.spellings.get(name, {}).get(category)
        return f"{name} {spelling}" if spelling else term

    def _finding(self, row: Record, value: str, name: str) -> RankedRow:
        """A patch has a place of its own. Other features have those of their regions."""
        ends = [row[key] for key in (name, "other_region") if row[key]]
        ends += [self._as_written(row["covariate"])] if row["covariate"] else []
        ends = ends or [f"{row['features']} {row['feature']}"]
        centres = [self._centres.get((row["features"], end), {}) for end in ends]
        places = list(map(_place, [row] if _place(row) else centres))
        return RankedRow(ends, places if all(places) else [], row[value], row)

    def _ranked(
        self, table: pd.DataFrame, merit: pd.Series, value: str, name: str
    ) -> list[RankedRow]:
        """Of the views of one edge, or the patches of one region, only the best is listed."""
        table = table.loc[merit.sort_values(ascending=False, kind="stable").index]
        is_unnamed = (table[IDENTITY] == "").all(axis=1)
        table = table[is_unnamed | ~table.duplicated(IDENTITY)].groupby("task").head(MOST_FINDINGS)
        return [self._finding(row, value, name) for row in table.to_dict("records")]

    @cached_property
    def features(self) -> list[RankedRow]:
        """By their patterns or, without any, by a selector's weights."""
        table = _read(self.files.features)
        if table.empty:
            return []
        if self.has_patterns:
            return self._ranked(table, table["pattern"].abs(), "pattern", "region")
        return self._ranked(table, table["cumulative_weight"], "mean_weight", "region")

    def _summed(self, table: pd.DataFrame, name: str) -> list[RankedRow]:
        value = "rms_pattern" if self.has_patterns else "importance"
        return [] if table.empty else self._ranked(table, table[value], value, name)

    @cached_property
    def regions(self) -> list[RankedRow]:
        return self._summed(self._regions, "region")

    @cached_property
    def networks(self) -> list[RankedRow]:
        return self._summed(_read(self.files.networks), "network")

    @property
    def directions(self) -> str:
        """What a pattern's sign means."""
        if self.groups:
            return (
                "A group's pattern is positive where the feature is higher in that group. The "
                "brain shows only the size of the largest, in purple."
            )
        if column := self.results.target.column:
            return f"Positive (red) rises with {column}, and negative (blue) falls with it."
        first, second = self.results.names
        return f"Positive (red) is higher in {first}, and negative (blue) in {second}."


def featured(results: Results) -> list[str]:
    """The methods that get figures and tables of their own. A paper's comparators get none."""
    methods = [method for method in results.labels if method not in results.comparators]
    return [method for method in methods if results.beats_chance(method)][:MOST_FEATURED]
