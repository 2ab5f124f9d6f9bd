"""Tables of measures with a row per person, each of which is a view."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from boldsift.errors import StudyError, about, listing
from boldsift.formats.tables import Table, read_table
from boldsift.settings.reading import View
from boldsift.sources.base import TEXT, VIEWS, Found, Search, Source, described
from boldsift.sources.ids import Ids
from boldsift.storage import Record


@dataclass(frozen=True)
class ViewKeys:
    file: str
    id: str | None = None
    columns: list[str] | None = None
    drop: list[str] = field(default_factory=list)


VIEW_RULES = {
    "type": ["string", "object"],
    "additionalProperties": False,
    "required": ["file"],
    "properties": {
        "file": described(TEXT, "The table, with a row per person"),
        "id": described(TEXT, "Its column of ids, if that is named otherwise than the cohort's"),
        "columns": described(
            {"type": "array", "items": TEXT, "minItems": 1}, "The only columns to use"
        ),
        "drop": described({"type": "array", "items": TEXT}, "Columns to leave out"),
    },
}


def _id_column(table: Table, named: str | None, usual: str, ids: Ids) -> str:
    """The column that is named, or else the participants table's, or else the one with the ids."""
    if named or table.has(usual):
        return named or usual
    found = {
        title: len({ids.match(cell) for cell in table.column(title)} - {None})
        for title, uses in Counter(table.header).items()
        if uses == 1
    }
    # An unnamed column may hold the ids, but may as well only count the rows.
    if any(cell.isdigit() for cell in (table.column("") if "" in found else [])):
        del found[""]
    return max(found, key=lambda title: found[title], default=usual)


def _rows_by_id(table: Table, column: str, ids: Ids) -> tuple[dict[str, int], list[str]]:
    rows: dict[str, int] = {}
    strays = []
    for row, cell in enumerate(table.column(column)):
        if (id_ := ids.match(cell)) is None:
            strays.append(cell)
        elif table.rows[rows.setdefault(id_, row)] != table.rows[row]:
            raise StudyError(
                f"{table.path} has {id_} on lines {table.lines[rows[id_]]} and "
                f"{table.lines[row]}. Keep one row per person."
            )
    return rows, strays


def _locate(name: str, keys: ViewKeys, search: Search) -> tuple[View, list[str]]:
    """The view with its rows by id, and the ids in it that are nobody's."""
    key = keys.id or search.columns["id"]
    table = read_table(keys.file, key)
    column = _id_column(table, keys.id, key, search.listed)
    rows, unknown = _rows_by_id(table, column, search.listed)
    for title in [*(keys.columns or []), *keys.drop]:
        table.column(title)
    # What the participants table also holds describes the person, not the brain.
    participants = Path(search.table.path)
    is_participants = participants.exists() and participants.samefile(keys.file)
    shared = [] if is_participants else search.table.header
    roles = [column, *search.columns.values()]
    return View(name, keys.file, key, rows, keys.columns, keys.drop, shared, roles), unknown


@dataclass(frozen=True)
class Tables(Source):
    key = "tables"
    provides = "tables"
    rules: ClassVar[Record] = {
        "tables": described(
            VIEWS | {"additionalProperties": VIEW_RULES},
            "By the name of a view, a table of measures, or the keys below",
        )
    }
    stands_beside = True

    tables: dict[str, str | ViewKeys]

    @property
    def view_names(self) -> list[str]:
        return list(self.tables)

    def find(self, search: Search) -> Found:
        views, strays = [], dict[str, str]()
        for name, keys in self.tables.items():
            with about(f"view {name}"):
                view, unknown = _locate(
                    name, ViewKeys(keys) if isinstance(keys, str) else keys, search
                )
            views.append(view)
            strays |= dict.fromkeys(filter(None, unknown), view.file)
        complete = search.wanted.intersection(*(view.rows for view in views))
        lacking = {
            id_: f"no row in {listing(view.name for view in views if id_ not in view.rows)}"
            for id_ in search.wanted - complete
        }
        return Found({id_: [{}] for id_ in complete}, strays, views, lacking)
