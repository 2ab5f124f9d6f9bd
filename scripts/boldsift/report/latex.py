"""A table as LaTeX that fits an A4 page, whatever it holds.

Wide cells are wrapped, and what is still too wide or too long continues in a further float. Where
lines are shorter than we reckon, the table shrinks to them.
"""

import itertools
import re
import textwrap
import unicodedata
from collections.abc import Iterator

PREAMBLE = r"\usepackage[T1]{fontenc} \usepackage{booktabs,graphicx}"
LINE = 136  # characters of 8 pt type, about, between A4's margins of 25 mm
GAP = 2  # characters between columns
WIDEST_CELL, NARROWEST_CELL = 70, 20
MOST_LINES = 45  # they leave room for a long caption
LONGEST_WORD = 20  # in a caption, beyond which it may break anywhere
NUMERIC = re.compile(r"([-+(]?\d|< \d|n/a$|$)")
SYMBOLS = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "²": "$^2$",
    "\N{MINUS SIGN}": "$-$",
    "\N{GREEK CAPITAL LETTER DELTA}": r"$\Delta$",
}
GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa mu nu xi pi rho sigma tau
upsilon phi chi psi omega"""
SYMBOLS |= {
    unicodedata.lookup(f"GREEK SMALL LETTER {name}"): f"$\\{name}$" for name in GREEK.split()
}
SYMBOLS["λ"] = r"$\lambda$"  # which Unicode spells otherwise

Row = list[str]


def escaped(text: str) -> str:
    """Users' text stays text."""
    text = re.sub(r"(?<![\w.-])-(?=\d)", "\N{MINUS SIGN}", " ".join(text.split()))
    return re.sub("-(?=-)", "-{}", text.translate(str.maketrans(SYMBOLS)))  # or they make a dash


def _breakable(text: str) -> str:
    return " ".join(
        r"\hspace{0pt plus 1pt}".join(map(escaped, word))
        if len(word) > LONGEST_WORD
        else escaped(word)
        for word in text.split()
    )


def _fits(widths: list[int]) -> bool:
    return sum(widths) + GAP * len(widths) <= LINE


def _widths(header: Row, rows: list[Row]) -> list[int]:
    """Each column's characters. Titles are wrapped first, and then the widest cells."""
    columns = [(title, max(1, *map(len, cells))) for title, *cells in zip(header, *rows)]
    if _fits(whole := [max(len(title), cells) for title, cells in columns]):
        return whole
    needed = [max(cells, *map(len, title.split()), len(title) * 2 // 5) for title, cells in columns]
    for limit in range(WIDEST_CELL, NARROWEST_CELL - 1, -1):
        if _fits(widths := [min(width, limit) for width in needed]):
            break
    return widths


def _column_sets(rows: list[Row], widths: list[int]) -> list[list[int]]:
    """Those that fit side by side. Each set starts with the columns that name the rows."""
    names = [0] if len({row[0] for row in rows}) == len(rows) else [0, 1][: len(widths)]
    sets = [[*names]]
    for column in range(len(names), len(widths)):
        if not _fits([widths[at] for at in [*sets[-1], column]]):
            sets.append([*names])
        sets[-1].append(column)
    return sets


def _lines(row: Row, widths: list[int], from_bottom: bool = False) -> list[str]:
    """A row, in as many lines as its cells need."""
    step = -1 if from_bottom else 1
    cells = [textwrap.wrap(cell, width)[::step] or [""] for cell, width in zip(row, widths)]
    lines = list(itertools.zip_longest(*cells, fillvalue=""))[::step]
    return [" & ".join(map(escaped, line)) + r" \\" for line in lines]


def _tabulars(header: Row, rows: list[Row], widths: list[int]) -> Iterator[list[str]]:
    """One for each page."""
    sides = [
        "r" if at and all(NUMERIC.match(row[at]) and len(row[at]) <= width for row in rows) else "l"
        for at, width in enumerate(widths)
    ]
    heading, body = _lines(header, widths, from_bottom=True), [_lines(row, widths) for row in rows]
    pages: list[list[str]] = [[]]
    for lines in body:
        if pages[-1] and len(heading) + len(pages[-1]) + len(lines) > MOST_LINES:
            pages.append([])
        pages[-1] += lines
    for page in pages:
        start = rf"\begin{{tabular}}{{@{{}}{''.join(sides)}@{{}}}}"
        yield [start, r"\toprule", *heading, r"\midrule", *page, r"\bottomrule", r"\end{tabular}}"]


def latex_table(title: str, caption: str, header: Row, rows: list[Row]) -> str:
    """LaTeX gives it its number."""
    widths = _widths(header, rows)
    tabulars: list[list[str]] = []
    for columns in _column_sets(rows, widths):
        titles, *cells = ([row[at] for at in columns] for row in [header, *rows])
        tabulars += _tabulars(titles, cells, [widths[at] for at in columns])
    source = [f"% Needs {PREAMBLE}"]
    for at, tabular in enumerate(tabulars):
        words = f"{title}, continued." if at else f"{title}. {caption}"
        source += [
            r"\begin{table*}",
            *([r"\addtocounter{table}{-1}"] if at else []),
            rf"\caption{{{_breakable(words)}}}",
            r"\smallskip\centering\fontsize{8}{10}\selectfont\setlength{\tabcolsep}{4pt}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            *tabular,
            r"\end{table*}",
        ]
    return "\n".join(source) + "\n"
