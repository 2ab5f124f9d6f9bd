"""Lists, numbers, names and settings as text."""

import re
from collections.abc import Iterable

import pandas as pd

from boldsift.report.results import Results
from boldsift.settings.describing import Clause
from boldsift.settings.recipes import Value

LONGEST_NAME = 26  # characters


def joined(words: Iterable[str], conjunction: str = "and") -> str:
    *earlier, last = words
    return f"{', '.join(earlier)} {conjunction} {last}" if earlier else last


def counted(count: int, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or one + 's'}"


def capitalised(text: str) -> str:
    """But for a word such as fALFF."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def shortened(names: list[str], longest: int = LONGEST_NAME) -> list[str]:
    """Long names lose the words that all of them start with, and then their middle."""
    if max(map(len, names), default=0) > longest and len(set(names)) > 1:
        words = [name.split("_") for name in names]
        while all(len(each) > 1 and each[0] == words[0][0] for each in words):
            words = [each[1:] for each in words]
        names = list(map("_".join, words))
    half = longest // 2
    return [
        name if len(name) <= longest else f"{name[: half - 1]}…{name[-half:]}" for name in names
    ]


def band_name(task: str) -> str:
    return re.sub(r"^slow(\d)$", r"slow-\1", task)


def value_text(value: Value) -> str:
    if pd.isna(value):  # None, which a table gives back as NaN
        return "None"
    return f"{value:g}" if isinstance(value, float) else str(value)


def usual_setting_words(results: Results, method: str, clauses: list[Clause]) -> list[str]:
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
