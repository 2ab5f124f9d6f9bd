"""The parts of the page below its summary."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from markupsafe import Markup

from boldsift.report.exhibits import Exhibit
from boldsift.report.writing.methods_text import MethodsText
from boldsift.storage import MISSING


@dataclass(frozen=True)
class Part:
    title: str
    exhibits: list[Exhibit] = field(default_factory=list)
    viewer: Markup = field(default_factory=Markup)
    methods: MethodsText | None = None
    texts: dict[Path, str] = field(default_factory=dict)  # offered as files, which are on no disk


@dataclass(frozen=True)
class Section:
    id: str
    group: str  # its heading in the menu
    title: str
    simulated: bool
    parts: list[Part]
    paragraphs: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    key: dict[str, str] = field(default_factory=dict)  # what each method is, by label


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if pd.isna(value):
        return MISSING
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return str(value)


def as_exhibit(title: str, caption: str, table: pd.DataFrame, headings: dict[str, str]) -> Exhibit:
    """The named columns of a result file, as a table that is on the page alone."""
    rows = [list(map(_cell, row)) for row in table[list(headings)].itertuples(index=False)]
    return Exhibit("", title, caption, [], header=list(headings.values()), rows=rows)


def naming_column(table: Exhibit) -> int:
    """The one that best tells the rows apart: the first, or one of words among the next two."""
    candidates = [at for at, cell in enumerate(table.rows[0][:3]) if at == 0 or cell[:1].isalpha()]
    return max(candidates, key=lambda at: len({row[at] for row in table.rows}))
