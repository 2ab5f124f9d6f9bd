"""`boldsift init`: a commented config from a data folder. It says what it guessed."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import yaml

from boldsift.commands.families import CONTROLS
from boldsift.commands.layouts import Layout, layout_of
from boldsift.commands.people import (
    Match,
    best_match,
    groups_in_names,
    guess_roles,
    readings,
    tables_near,
)
from boldsift.commands.questions import Asker
from boldsift.errors import StudyError, listing
from boldsift.formats.tables import Table, read_table
from boldsift.formats.text import canonical
from boldsift.sources.patterns import matching_paths
from boldsift.sources.timeseries import has_unseen_cuts
from boldsift.sources.timing import Records
from boldsift.storage import Record, write_tsv

COMMENTS = {
    "columns": "guessed from their names; also site, family, age, sex, motion and tr",
    "tr": "seconds; or per site, as {NYU: 2, UCLA_2: 3}",
    "contrasts": "the first of a pair is the positive class",
    "methods": "or paper: hts, n2en or ssn, for a paper's methods, figures and tables",
    "cv": "outer: loo, site or a number of folds",
}
CONNECTIVITY_METHODS = ["tangent-logistic", "edges-n2en"]
MAP_METHODS = ["maps-hts", "maps-lasso"]


def _analysis(table: Table, column: str, methods: list[str]) -> Record:
    cells = list(filter(None, table.column(column)))
    spelled = {canonical(cell): cell for cell in cells}
    sizes = {spelled[key]: n for key, n in sorted(Counter(map(canonical, cells)).items())}
    usable = [group for group, size in sizes.items() if size >= 4]
    if len(usable) < 2:
        return {}
    control = next((group for group in usable if re.fullmatch(CONTROLS, group, re.I)), usable[-1])
    # Motion may exclude some, and each inner fold needs a person of each group.
    smallest = min(sizes[group] for group in usable)
    return {
        "cohort": "mine",
        "contrasts": [[group, control] for group in usable if group != control],
        "methods": methods,
        "cv": {"outer": min(10, smallest // 2), "inner": min(5, max(2, smallest // 3))},
    }


def _section(title: str, name: str, keys: Record) -> list[str]:
    lines = [f"{title}:", f"  {name}:"]
    for key, value in keys.items():
        text = yaml.safe_dump(
            [value], default_flow_style=True, width=1 << 20, sort_keys=False, allow_unicode=True
        )
        comment = f" # {COMMENTS[key]}" if key in COMMENTS else ""
        lines.append(f"    {key}: {text.strip()[1:-1]}{comment}")
    return [*lines, ""]


def _why_no_spectrum(layout: Layout, tr_is_given: bool) -> str:
    """Series can be filtered only with a repetition time, and with every volume in its place."""
    if layout.source != "timeseries":
        return ""
    records, paths = Records(), matching_paths(layout.location)
    if any(has_unseen_cuts(path, records) for path in paths):
        return "Volumes were cut out and nothing says where, so the series are not filtered."
    if tr_is_given or all(records.tr(path, needed=False) for path in paths):
        return ""
    return (
        "Nothing gives the repetition time, so the series are not filtered. For a band-pass, "
        "fALFF and the method auto, set 'tr' and remove 'denoise'."
    )


def _view_name(pattern: str) -> str:
    """The first word of the maps' names, such as ReHoMap."""
    words = re.findall(r"[A-Za-z][A-Za-z0-9]*", re.sub(r"\{\w+\}", " ", Path(pattern).name))
    return next((word[:40] for word in words if word not in ("sub", "nii", "gz")), "map")


def _new_table(layouts: list[Layout], path: Path) -> tuple[Match, str]:
    """Write the table that is missing, with the groups if the files' names tell them."""
    layout = next(filter(groups_in_names, layouts), layouts[0])
    groups = groups_in_names(layout)
    write_tsv(path, ({"participant_id": id_, "group": groups.get(id_)} for id_ in layout.ids))
    names = listing(sorted(set(groups.values())))
    advice = f"Its groups ({names}) come from the names; check them." if groups else ""
    said = f"No table lists them, so {path} does. {advice or 'Fill in its groups.'}"
    return Match(layout, read_table(path, "participant_id"), "participant_id"), said


def _participants(
    layout: Layout, folder: Path, given: Path | None, output: Path
) -> tuple[Match, str]:
    layouts = readings(layout)
    blank = output.with_name(f"{output.stem}_participants.tsv")
    earlier = [read_table(blank)] if blank.exists() else []
    if match := best_match(
        layouts, [read_table(given)] if given else tables_near(folder) + earlier
    ):
        count = len(match.table.rows)
        return match, f"{count} of them are in {match.table.path}, under {match.column}."
    if given or blank.exists():
        ids = listing(layouts[0].ids, 3)
        raise StudyError(f"no column of {given or blank} holds the ids {ids}.")
    return _new_table(layouts, blank)


def init(
    folder: Path,
    output: Path,
    participants: Path | None,
    tr: float | None,
    chosen: Sequence[str] = (),
) -> list[str]:
    """Write the config, and return what the user should know."""
    if output.exists():
        raise StudyError(f"{output} exists already. Remove it, or name another with --output.")
    asker = Asker(chosen)
    layout = layout_of(folder, asker)
    asker.require_all_used()
    match, about_table = _participants(layout, folder, participants, output)
    layout, roles = match.layout, guess_roles(match.table)
    people = "one person" if len(layout.ids) == 1 else f"{len(layout.ids)} people"
    said = [f"Found {layout.description} with {people}.", about_table]

    is_maps = layout.source == "maps"
    cohort: Record = {"participants": match.table.path, "columns": {"id": match.column} | roles}
    cohort[layout.source] = (
        {_view_name(layout.location): layout.location} if is_maps else layout.location
    )
    cohort |= layout.keys
    if tr and layout.source not in ("maps", "matrices"):
        cohort["tr"] = tr
    methods = MAP_METHODS if is_maps else ["auto", *CONNECTIVITY_METHODS]
    if reason := _why_no_spectrum(layout, bool(tr) or "tr" in roles):
        cohort["denoise"], methods = {"bandpass": None}, CONNECTIVITY_METHODS
        said.append(reason)

    lines = ["# Written by boldsift init. docs/config.md lists every key."]
    lines += [f"# Check: {' '.join(question.split())}" for question in asker.open]
    lines += ["output: results", "", *_section("cohorts", "mine", cohort)]
    if "group" in roles and (analysis := _analysis(match.table, roles["group"], methods)):
        lines += _section("analyses", "main", analysis)
        pairs = listing(" against ".join(pair) for pair in analysis["contrasts"])
        said.append(f"The groups are in {roles['group']}. Check the contrasts: {pairs}.")
    else:
        example = {"cohort": "mine", "contrasts": [["patient", "control"]], "methods": methods[:1]}
        lines += [f"# {line}".strip() for line in _section("analyses", "main", example)[:-1]]
        said.append("No two groups were found: set columns.group, and uncomment the analysis.")
    output.write_text("\n".join(lines).rstrip() + "\n", encoding="utf-8")
    if asker.open:
        said += [*asker.open, "To pick otherwise, edit the config, or give init --choose WORD."]
    return said
