"""Check a value against JSON Schema rules, and say what is wrong in the user's terms."""

import copy
import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import jsonschema

from boldsift.errors import StudyError, nearest
from boldsift.storage import Record

MAX_VALUES, MAX_DEPTH = 200_000, 12


def child_rules(rules: Record, key: str) -> Record:
    child = rules.get("properties", {}).get(key, rules.get("additionalProperties"))
    return child if isinstance(child, dict) else {}


def types_of(rules: Record) -> list[str]:
    types = rules.get("type", [])
    return [types] if isinstance(types, str) else types


def as_number(text: str) -> int | float | str:
    """In base ten, whatever it starts with. Text that is no number is returned as it is."""
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text


def _as_meant(value: Any, rules: Record) -> Any:
    """Give a value the type that its key takes: the number "3", the group 1, the list of one."""
    if rules.get("x-verbatim"):
        return copy.deepcopy(value)
    types = types_of(rules)
    if isinstance(value, Mapping):
        return {str(key): _as_meant(item, child_rules(rules, key)) for key, item in value.items()}
    if value is None:
        return {} if types == ["object"] else None
    if types == ["array"] and not isinstance(value, list | tuple):
        value = [value]
    if isinstance(value, list | tuple):
        return [_as_meant(item, rules.get("items", {})) for item in value]
    if types == ["string"] and isinstance(value, int | float):
        return str(value)
    if isinstance(value, str) and ("number" in types or "integer" in types):
        value = as_number(value)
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
            each.values() if isinstance(each, Mapping) else each
            for each in level
            if isinstance(each, Mapping | list)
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
