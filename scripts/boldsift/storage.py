"""The formats of our own files: TSV for people, JSON and NPZ between jobs. None holds a pickle."""

import csv
import json
import math
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from boldsift.arrays import Arrays

Record = dict[str, Any]
MISSING = "n/a"
# The columns of our tables that hold users' names, which may look like numbers.
NAME_COLUMNS = ["id", "same_person_as", "group", "site", "reason", "method", "task", "voter"]
NAME_COLUMNS += ["region", "other_region", "network", "covariate"]
# A spreadsheet runs a cell that starts with one of these; an apostrophe keeps it text.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
NEGATIVE = re.compile(r"-\d+(\.\d+)?")


def write_json(path: str | Path, content: Any) -> None:
    Path(path).write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_bytes())


def write_arrays(path: str | Path, arrays: Mapping[str, Any]) -> None:
    np.savez(path, **arrays)


def read_arrays(path: str | Path, prefix: str = "") -> Arrays:
    """The arrays whose names start with the prefix, without it."""
    with np.load(path) as archive:
        return within(archive, prefix)


def within(arrays: Mapping[str, Any], prefix: str) -> Arrays:
    return {name[len(prefix) :]: arrays[name] for name in arrays if name.startswith(prefix)}


def prefixed(prefix: str, arrays: Mapping[str, Any]) -> Arrays:
    return {prefix + name: array for name, array in arrays.items()}


def write_groups(path: str | Path, groups: Mapping[Any, Mapping[str, Any]]) -> None:
    """Several sets of arrays in one file, such as one set per fold."""
    flat = {f"{key}/{name}": array for key, each in groups.items() for name, array in each.items()}
    write_arrays(path, flat)


def read_groups(paths: Iterable[str | Path]) -> dict[str, Arrays]:
    groups: dict[str, Arrays] = {}
    for path in paths:
        for flat, array in read_arrays(path).items():
            key, name = flat.split("/", 1)
            groups.setdefault(key, {})[name] = array
    return groups


def as_cell(value: Any) -> str:
    if isinstance(value, np.generic | np.ndarray):
        value = value.item()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return MISSING
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.10g}"
    if (
        isinstance(value, str)
        and value.startswith(FORMULA_STARTS)
        and not NEGATIVE.fullmatch(value)
    ):
        return "'" + value
    return str(value)


def write_tsv(
    path: str | Path, records: Iterable[Mapping[str, Any]], if_empty: Iterable[str] = ()
) -> None:
    """`if_empty` is the header of a table that has no rows."""
    rows = list(records)
    columns = list(dict.fromkeys(column for row in rows for column in row) or if_empty)
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(map(as_cell, columns))
        writer.writerows([as_cell(row.get(column)) for column in columns] for row in rows)


def read_tsv(path: str | Path, numbers: Iterable[str] = ()) -> list[Record]:
    """What write_tsv wrote: text, but for the named columns."""
    with Path(path).open(newline="", encoding="utf-8") as file:
        rows = [[cell.removeprefix("'") for cell in row] for row in csv.reader(file, "excel-tab")]
    records: list[Record] = [dict(zip(rows[0], row)) for row in rows[1:]]
    for column in numbers:
        for record in records:
            record[column] = math.nan if record[column] == MISSING else float(record[column])
    return records
