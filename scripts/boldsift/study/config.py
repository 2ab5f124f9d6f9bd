"""Check a config against the schema and fill in its defaults."""

import copy
import math
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from boldsift.errors import Problems, StudyError, about, listing, nearest
from boldsift.storage import Record
from boldsift.study import abide

SOURCES = ("fmriprep", "bold", "timeseries", "tables", "simulate", "abide")
MAX_VALUES, MAX_DEPTH = 200_000, 12
# The config's names for BIDS entities, and their spelling in file names.
ENTITIES = {
    "space": "space",
    "task": "task",
    "session": "ses",
    "acquisition": "acq",
    "direction": "dir",
    "reconstruction": "rec",
    "resolution": "res",
    "run": "run",
}
ONLY_BESIDE = dict.fromkeys(ENTITIES, "fmriprep") | {
    "mask": "bold",
    "confounds": "bold",
    "orientation": "timeseries",
}


@cache
def schema() -> Record:
    return yaml.safe_load(Path(__file__).with_name("schema.yaml").read_bytes())


def cohort_schema() -> Record:
    return schema()["properties"]["cohorts"]["additionalProperties"]


def analysis_schema() -> Record:
    return schema()["properties"]["analyses"]["additionalProperties"]


def source_of(cohort: Mapping[str, Any]) -> str:
    named = [source for source in SOURCES if source in cohort]
    if len(named) != 1:
        raise StudyError(f"give exactly one of {listing(SOURCES)}; found {listing(named) or 0}.")
    return named[0]


def child_rules(rules: Record, key: str) -> Record:
    child = rules.get("properties", {}).get(key, rules.get("additionalProperties"))
    return child if isinstance(child, dict) else {}


def types_of(rules: Record) -> list[str]:
    types = rules.get("type", [])
    return [types] if isinstance(types, str) else types


def _as_meant(value: Any, rules: Record) -> Any:
    """Undo YAML's guesses: it reads 1e-3 as text, and a group named 1 as a number."""
    types = types_of(rules)
    if isinstance(value, Mapping):
        return {str(key): _as_meant(item, child_rules(rules, key)) for key, item in value.items()}
    if value is None:
        return {} if types == ["object"] else None
    if types == ["array"] and not isinstance(value, list | tuple):
        value = [value]
    if isinstance(value, list | tuple):
        return [_as_meant(item, rules.get("items", {})) for item in value]
    if types == ["string"] and type(value) in (int, float):
        return str(value)
    if "string" not in types and {"number", "integer"} & set(types) and isinstance(value, str):
        try:
            value = float(value)
        except ValueError:
            return value
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    # 1 and 1.0 must be one setting, or respelling a number would rerun a study.
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _explain(error: jsonschema.ValidationError, path: Iterable[str]) -> str:
    place = ".".join(map(str, [*path, *error.absolute_path])) or "the top level"
    rules: Any = error.schema
    given: Any = error.instance
    if error.validator == "additionalProperties":
        known = rules["properties"]
        unknown = next(key for key in given if key not in known)
        return f"unknown key '{unknown}' in {place}. {nearest(unknown, known)}"
    if "description" in rules and error.validator != "required":
        return f"{place}: expected {rules['description']}, got {given!r}."
    return f"{place}: {error.message}."


def require_modest(value: Any) -> None:
    """YAML's aliases let a few lines stand for billions of values."""
    level, count = [value], 0
    for _ in range(MAX_DEPTH):
        parts = [
            own.values() if isinstance(own, Mapping) else own
            for own in level
            if isinstance(own, Mapping | list)
        ]
        if (count := count + sum(map(len, parts))) > MAX_VALUES:
            break
        if not (level := [item for part in parts for item in part]):
            return
    raise StudyError(f"it is over the limit of {MAX_VALUES:,} values or {MAX_DEPTH} levels.")


def checked(value: Any, rules: Record, path: Iterable[str] = ()) -> Any:
    require_modest(value)
    value = _as_meant(value, rules)
    errors = jsonschema.Draft202012Validator(rules).iter_errors(value)
    if problems := sorted({_explain(error, path) for error in errors}):
        raise StudyError("\n".join(problems))
    return value


def _fill(value: Any, rules: Record, kind: str | None = None) -> None:
    if not isinstance(value, dict):
        return
    for key, child in rules.get("properties", {}).items():
        if "default" in child:
            value.setdefault(key, copy.deepcopy(child["default"]))
        elif "x-default" in child and kind:
            value.setdefault(key, copy.deepcopy(child["x-default"][kind]))
    for key, item in value.items():
        _fill(item, child_rules(rules, key), kind)


def _resolve_cohort(cohort: Record) -> None:
    source = source_of(cohort)
    if source == "abide":
        if "participants" in cohort:
            raise StudyError("'abide' brings its own participants. Remove 'participants'.")
        _fill(cohort["abide"], cohort_schema()["properties"]["abide"])
        abide.expand(cohort)
        source = "timeseries"
    for key, owner in ONLY_BESIDE.items():
        if key in cohort and source != owner:
            raise StudyError(f"'{key}' belongs beside '{owner}', not '{source}'.")
    if ("participants" in cohort) == (source == "simulate"):
        raise StudyError("every source but 'simulate' needs 'participants', and that takes none.")
    if source == "tables" and (idle := {"denoise", "falff", "tr"} & cohort.keys()):
        raise StudyError(f"'{idle.pop()}' has no meaning for tables. Remove it.")
    bare = source == "bold" and "confounds" not in cohort
    kind = "series" if source in ("timeseries", "tables") else "bare scans" if bare else "scans"
    _fill(cohort, cohort_schema(), kind)
    denoise = cohort["denoise"]
    if kind != "scans" and denoise["confounds"]:
        raise StudyError("denoise.confounds needs scans with confounds files.")
    if kind == "series" and denoise["smooth_fwhm"]:
        raise StudyError("denoise.smooth_fwhm needs scans; region series cannot be smoothed.")
    if kind != "series" and cohort["atlas"] is None:
        raise StudyError("scans need an atlas; leave 'atlas' out to use aal116.")
    if kind != "scans" and cohort["exclude"]["max_mean_fd"] and "motion" not in cohort["columns"]:
        raise StudyError("exclude.max_mean_fd needs confounds files, or columns.motion.")
    bands = {"denoise.bandpass": denoise["bandpass"], **cohort["falff"].get("bands", {})}
    for name, band in bands.items():
        if band and band[0] >= band[1]:
            raise StudyError(f"{name} is {band}: write the lower frequency first.")


def resolve(config: Mapping[str, Any]) -> Record:
    """A checked copy of a config, with every default in place."""
    with about("config"):
        resolved = checked(config, schema())
    problems = Problems()
    for name, cohort in resolved["cohorts"].items():
        with problems.about(f"cohort {name}"):
            _resolve_cohort(cohort)
    problems.raise_any()
    _fill(resolved, schema())
    return resolved
