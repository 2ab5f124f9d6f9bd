"""Read the `tables` source. Each person becomes one run, whose series is (views, regions)."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from boldsift.arrays import Array
from boldsift.errors import StudyError, about
from boldsift.formats.tables import Table, read_table
from boldsift.formats.text import canonical
from boldsift.settings.reading import ReadTables, View
from boldsift.signals.counters import counts_people, id_order
from boldsift.signals.runs import Run, checksum

COVARIATE = re.compile(r"(age|sex|gender|site|group|diagnosis|dx|label|class|id|unnamed: \d+)")
# A diagnosis can hide under any name, and no brain measure takes so few values.
MOST_CODES = 4
COUNTER = "counts the rows, or is a second id"

Columns = dict[str, Array]  # each region's values, by person


def _spelling(title: str) -> str:
    """One for all that find the same column."""
    return canonical(title).replace(" ", "_")


def _instrument(title: str) -> str:
    """Its first letters: ados, for ADOS_TOTAL and for ados2 comm."""
    letters = re.search(r"[^\W\d_]+", canonical(title))
    return letters[0] if letters else ""


def _subscales(measures: list[str], view: View) -> dict[str, str]:
    """Those named like a predicted score, with the reason. If all are, the name tells nothing."""
    found: dict[str, str] = {}
    for target in view.predicted if view.columns is None else []:
        alike = [title for title in measures if _instrument(title) == _instrument(target)]
        if len(alike) < len(measures):
            found |= dict.fromkeys(alike, f"named like a subscale of {target}, which is predicted")
    return found


def _why_no_feature(table: Table, title: str, view: View, rows: list[int], by_id: Array) -> str:
    """`rows` are those of participants, in the file's order; `by_id` sorts them by id."""
    name = _spelling(title)
    if name in map(_spelling, view.roles + view.predicted):
        return "an id, group, covariate or score"
    if name in map(_spelling, view.drop):
        return "listed in drop"
    if view.columns is not None:
        return "" if name in map(_spelling, view.columns) else "not listed in columns"
    if COVARIATE.fullmatch(canonical(title)) or name in map(_spelling, view.shared):
        return "describes the person"
    column = table.column(title)
    values = set(column) - {""}
    if 2 * sum(bool(re.match(r"[-+]?[.,]?\d", value)) for value in values) <= len(values):
        return "holds no numbers"
    if len(values) <= MOST_CODES < len(table.rows) // 2:
        return f"only {len(values)} different values, like a code"
    if counts_people([column[row] for row in rows], by_id):
        return COUNTER
    return ""


def region_names(titles: list[str]) -> list[str]:
    """The titles less the words that they all start or end with: lh_insula_area is insula."""
    words = [re.split(r"([_.\s-])", title) for title in titles]
    for end in (0, -1):
        while min(map(len, words)) > 1 and len({each[end] for each in words}) == 1:
            for each in words:
                each.pop(end)
    return ["".join(each) for each in words]


def _read_view(view: View, ids: list[str], unused: dict[str, str]) -> tuple[Columns, Columns]:
    """Its measures; and the same with any columns that count people."""
    table = read_table(view.file, view.header_key)
    listed = sorted(view.rows, key=lambda id_: view.rows[id_])
    rows, by_id = [view.rows[id_] for id_ in listed], id_order(listed)
    titles = filter(None, table.header)
    reasons = {title: _why_no_feature(table, title, view, rows, by_id) for title in titles}
    reasons |= _subscales([title for title in reasons if not reasons[title]], view)
    unused |= {f"{view.name}: {title}": reason for title, reason in reasons.items() if reason}
    if all(reasons.values()):
        raise StudyError(f"{table.path} has no columns of measures. Set 'columns'.")
    used = table.only(view.rows[id_] for id_ in ids)
    numbers = {x: np.array(used.numbers(x)) for x in reasons if reasons[x] in ("", COUNTER)}

    def by_region(titles: list[str]) -> Columns:
        names = region_names(titles) if len(titles) > 1 else titles
        return {name: numbers[title] for name, title in zip(names, titles)}

    return by_region([title for title in numbers if not reasons[title]]), by_region(list(numbers))


def _shared(views: Iterable[Columns]) -> dict[str, Array]:
    """The (views, people) values of each region that every view has."""
    first, *others = views
    keyed = [{canonical(name): values for name, values in view.items()} for view in others]
    shared = {}
    for name, in_first in first.items():
        if all(canonical(name) in view for view in keyed):
            values = np.array([in_first, *(view[canonical(name)] for view in keyed)])
            shared[name] = np.where(np.isnan(values).any(0), np.nan, values)
    return shared


def _joined(views: dict[str, Columns], unused: dict[str, str]) -> dict[str, Array]:
    """Each feature's (tasks, people) values.

    Views of the same regions are a task each. Others lie side by side, in one.
    """
    shared = _shared(views.values())
    if len(shared) < 2 or 2 * len(shared) < min(map(len, views.values())):
        return {f"{view}: {name}": x[None] for view in views for name, x in views[view].items()}
    kept = set(map(canonical, shared))
    for view, columns in views.items():
        lone = [name for name in columns if canonical(name) not in kept]
        unused |= {f"{view}: {name}": "not in every view" for name in lone}
    return shared


def fingerprint(values: Array) -> str:
    return hashlib.sha256(values.tobytes()).hexdigest()


def use_reserve(run: Run) -> None:
    """For a saved model that names columns which would not be features of this cohort."""
    run.regions, run.series = list(run.reserve), np.transpose(list(run.reserve.values()))
    run.fingerprint = fingerprint(run.series)


def read_tables(settings: ReadTables) -> list[Run]:
    unused, measures, with_counters = dict[str, str](), {}, {}
    for view in settings.views:
        with about(f"view {view.name}"):
            measures[view.name], with_counters[view.name] = _read_view(view, settings.ids, unused)
    features, reserve = _joined(measures, unused), _shared(with_counters.values())
    regions, values = list(features), np.transpose(list(features.values()))
    checksums = {view.file: checksum(Path(view.file)) for view in settings.views}
    runs = []
    for at, (id_, series) in enumerate(zip(settings.ids, values)):
        run = Run(id_, "", 0, checksums, regions=regions, series=series, kind="table")
        run.part, run.fingerprint = settings.part, fingerprint(series)
        if reserve.keys() != features.keys():
            run.reserve = {name: column[:, at].tolist() for name, column in reserve.items()}
        runs.append(run)
    runs[0].unused = unused
    return runs
