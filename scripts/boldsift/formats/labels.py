"""The label tables of FreeSurfer, FSL, FSLeyes, Workbench, BIDS and others."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from boldsift.errors import StudyError
from boldsift.formats.text import MAX_TITLE_ROWS, as_number, canonical, is_missing
from boldsift.formats.workbooks import read_sheet_or_text

# A header's titles for each thing, the likeliest first. XCP-D's names are under `label`.
LABEL_TITLES = ("index", "roi label", "label id", "id", "no.", "number", "value", "label", "roi")
NAME_TITLES = ("name", "roi name", "label name", "region", "region name", "label", "roi")
NETWORK_TITLES = ("network", "network label", "network name", "yeo network", "lobe")
LARGEST_LABEL = 2**31


@dataclass(frozen=True)
class Region:
    name: str
    network: str = ""


Regions = dict[int, Region]


def _as_label(cell: str) -> int | None:
    number = as_number(cell)
    if number is None or not (0 <= number < LARGEST_LABEL and number.is_integer()):
        return None
    return int(number)


def _is_number(cell: str) -> bool:
    return not is_missing(cell) and as_number(cell) is not None


def _from_xml(path: str | Path, text: str) -> list[tuple[int, Region]]:
    """FSL's and SPM's. FSL counts a probabilistic atlas's volumes from 0, and labels from 1."""
    if "<!ENTITY" in text:
        raise StudyError(f"{path} declares XML entities, which no label table needs.")
    try:
        root = ElementTree.fromstring(re.sub(r"^<\?xml[^>]*>", "", text))
    except ElementTree.ParseError as error:
        raise StudyError(f"{path} is not valid XML ({error}).") from None
    shift = root.findtext("header/type", "").strip().casefold().startswith("probab")
    pairs = []
    for element in root.iter("label"):
        label = _as_label(element.get("index") or element.findtext("index", ""))
        name = (element.findtext("name") or element.text or "").strip()
        if label is None or not name:
            raise StudyError(f"{path} has a label without a number or a name.")
        pairs.append((label + shift, Region(name)))
    return pairs


def _from_workbench(lines: list[str]) -> list[tuple[int, Region]]:
    """A line with the name, then a line with the label and four colours."""
    rows = [line.split() for line in lines]
    numeric = [len(row) == 5 and all(map(_is_number, row)) for row in rows]
    if numeric != [False, True] * (len(rows) // 2):
        return []
    labels = [_as_label(row[0]) for row in rows[1::2]]
    pairs = zip(labels, lines[::2])
    return [(label, Region(name.strip())) for label, name in pairs if label is not None]


def _split(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _separator(lines: list[str]) -> str:
    """The first that gives most lines a label in a cell of its own."""
    for separator in "\t;,|":
        rows = (_split(line, separator) for line in lines[:100])
        split = sum(len(row) > 1 and any(_as_label(x) is not None for x in row) for row in rows)
        if 2 * split > len(lines[:100]):
            return separator
    return " "


def _cell(row: list[str], place: int | None) -> str:
    return row[place] if place is not None and place < len(row) else ""


def _place(known: tuple[str, ...], rows: list[list[str]], numeric: bool) -> int | None:
    """The column whose title in the first row is known, and which holds the right kind of cell."""
    titles = [canonical(title.replace("_", " ")) for title in rows[0]]
    for place in (titles.index(title) for title in known if title in titles):
        numbers = sum(_is_number(_cell(row, place)) for row in rows[1:])
        if (2 * numbers >= len(rows)) == numeric:
            return place
    return None


def _by_header(rows: list[list[str]], separator: str) -> list[tuple[int, Region]]:
    """The rows under a header that says which column is which; none without one."""
    for at in range(min(MAX_TITLE_ROWS, len(rows))):
        top = rows[at : at + 100]
        numbers, names = _place(LABEL_TITLES, top, True), _place(NAME_TITLES, top, False)
        unquoted_spaces = separator == " " and any(len(row) > len(top[0]) for row in top)
        if numbers is None or names is None or unquoted_spaces:
            continue
        networks = _place(NETWORK_TITLES, top, False)
        return [
            (label, Region(_cell(row, names), "" if is_missing(network) else network))
            for row in rows[at + 1 :]
            for network in [_cell(row, networks)]
            if (label := _as_label(_cell(row, numbers))) is not None and _cell(row, names)
        ]
    return []


def _numbers_at_start(cells: list[str]) -> int:
    return next((at for at, cell in enumerate(cells) if not _is_number(cell)), len(cells))


def _spaced_names(rows: list[list[str]]) -> list[str]:
    """Each row's words, less the numbers that end every row."""

    def without_last(count: int) -> list[str]:
        return [" ".join(words[: max(1, len(words) - count)]) for words in rows]

    after = min(_numbers_at_start(words[::-1]) for words in rows)
    # In 'Network 1' the number is part of the name, since nothing else tells regions apart.
    if after == 1 and 2 * len(set(without_last(1))) <= len(rows):
        after = 0
    return without_last(after)


def _by_content(rows: list[list[str]], separator: str) -> list[tuple[int, Region]]:
    """Each row's label and its name, either of which may come first."""
    rows = [cells for row in rows if len(cells := list(filter(None, row))) > 1]
    worded = [row for row in rows if not all(map(_is_number, row))]
    if 2 * sum(_as_label(row[0]) is not None for row in worded) < len(worded):
        rows = [[row[-1], *row[:-1]] if separator == " " else [row[1], row[0]] for row in rows]
    labelled = [(label, row[1:]) for row in rows if (label := _as_label(row[0])) is not None]
    # Colours stand before every name or none. A name may itself be a number, as Brodmann's are.
    starts = [_numbers_at_start(rest) for _, rest in labelled if not all(map(_is_number, rest))]
    if not starts:
        return []
    colours = min(starts)
    labelled = [(label, rest[colours:]) for label, rest in labelled if len(rest) > colours]
    if separator == " ":
        names = _spaced_names([rest for _, rest in labelled])
    else:
        names = [next((x for x in rest if not _is_number(x)), rest[0]) for _, rest in labelled]
    return [(label, Region(name)) for (label, _), name in zip(labelled, names)]


def _from_lines(text: str) -> list[tuple[int, Region]]:
    lines = [line for line in text.split("\n") if line.strip(" \t,;") and line.lstrip()[:1] != "#"]
    if pairs := _from_workbench(lines):
        return pairs
    separator = _separator(lines)
    rows = [_split(line, separator) for line in lines]
    return _by_header(rows, separator) or _by_content(rows, separator)


def read_labels(path: str | Path) -> Regions:
    text = read_sheet_or_text(path).replace("\N{NO-BREAK SPACE}", " ").strip()
    try:
        pairs = _from_xml(path, text) if text.startswith("<") else _from_lines(text)
    except csv.Error as error:
        raise StudyError(f"{path} is not a readable table ({error}). Check its quotes.") from None
    regions: Regions = {}
    for label, region in pairs:
        if (first := regions.setdefault(label, region)).name != region.name:
            raise StudyError(f"{path} calls label {label} both {first.name} and {region.name}.")
    if not regions:
        raise StudyError(f"{path} names no region. Each line needs a label's number and its name.")
    return regions
