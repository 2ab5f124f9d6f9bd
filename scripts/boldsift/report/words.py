"""Lists, numbers and settings as prose."""

from collections.abc import Iterable

import pandas as pd

from boldsift.report.results import Results
from boldsift.settings.describing import Clause
from boldsift.settings.recipes import Value


def joined(words: Iterable[str], conjunction: str = "and") -> str:
    *earlier, last = words
    return f"{', '.join(earlier)} {conjunction} {last}" if earlier else last


def counted(count: int, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or one + 's'}"


def capitalised(text: str) -> str:
    """But for a word such as fALFF."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def value_text(value: Value) -> str:
    if pd.isna(value):  # None, which a table gives back as NaN
        return "None"
    return f"{value:g}" if isinstance(value, float) else str(value)


def usual_setting(results: Results, method: str, clauses: list[Clause]) -> list[str]:
    """Each tuned setting of these parts, with the value that most folds chose."""
    chosen = results.usual_setting(method)[0]
    tuned = [
        setting for clause in clauses for setting in clause.settings if setting.column in chosen
    ]
    return [f"{setting.words}: {value_text(chosen[setting.column])}" for setting in tuned]


def measure_in_text(results: Results, measure: str) -> str:
    """Its name, within a sentence."""
    name = results.target.measures[measure]
    return name[0].lower() + name[1:] if name[1:2].islower() else name
