"""A flow chart of who took part in a target, and why the others did not."""

import re
import textwrap
from dataclasses import dataclass

import pandas as pd
from matplotlib.axes import Axes

from boldsift.report.figures import GREY, FigureSet
from boldsift.report.results import Results

# What the reasons of subjects.tsv have in common, without their numbers and files.
REASONS = {
    "Not in the participants table": "not in the participants table",
    "In no group": "no group",
    "Listed in exclude.ids": r"exclude\.ids",
    "No data": "^no (file|row|map)",
    "Too few volumes": r"only \d+ volumes",
    "Head motion": "translation of|rotation of|framewise displacement|motion is unknown",
    "Not aligned": "not aligned",
    "Duplicate": "duplicate",
    "Regions without signal": "no signal",
}
OTHER_REASON = "Another reason"
LINE, GAP = 0.15, 0.16  # inches: of text, and between boxes
WIDTH, MAIN_WIDTH, SIDE_LEFT = 5.6, 2.3, 2.6
MAIN_CHARACTERS, SIDE_CHARACTERS = 32, 44
MOST_GROUPS = 6  # that a box lists


@dataclass(frozen=True)
class Box:
    title: str
    count: int
    lines: list[str]
    leaves: bool = False  # whether these people leave the flow


def kind_of_reason(reason: str) -> str:
    matching = (kind for kind, pattern in REASONS.items() if re.search(pattern, reason))
    return next(matching, OTHER_REASON)


def _by_group(people: pd.DataFrame) -> list[str]:
    counts = people["group"].dropna().value_counts().sort_index()
    if len(counts) > MOST_GROUPS:
        return [f"in {len(counts)} groups"]
    return [f"{group}: {count}" for group, count in counts.items()]


def boxes(subjects: pd.DataFrame, analysed: list[str], groups: list[str]) -> list[Box]:
    """`subjects` is subjects.tsv, by id. Without `groups`, everyone could take part."""
    in_other_groups = subjects["group"].notna() & ~subjects["group"].isin(groups) & bool(groups)
    others, wanted = subjects[in_other_groups], subjects[~in_other_groups]
    excluded, usable = wanted[~wanted["included"]], wanted[wanted["included"]]
    unscored = usable[~usable.index.isin(analysed)]
    reasons = [
        f"{kind}: {len(people)}"
        + (f" ({', '.join(_by_group(people))})" if people["group"].count() else "")
        for kind, people in excluded.groupby(excluded["reason"].map(kind_of_reason))
    ]
    flow = [Box("In the cohort", len(subjects), _by_group(subjects))]
    if len(others):
        flow.append(Box("In other groups", len(others), _by_group(others), leaves=True))
        flow.append(Box("Eligible", len(wanted), _by_group(wanted)))
    flow.append(Box("Left out", len(excluded), reasons, leaves=True))
    if len(unscored):
        flow.append(Box("With usable data", len(usable), _by_group(usable)))
        flow.append(Box("Without a score", len(unscored), _by_group(unscored), leaves=True))
    return [*flow, Box("Analysed", len(analysed), _by_group(subjects.loc[analysed]))]


def _lines(box: Box) -> list[str]:
    width = SIDE_CHARACTERS if box.leaves else MAIN_CHARACTERS
    return [
        part for line in box.lines for part in textwrap.wrap(line, width, subsequent_indent="  ")
    ]


def _height(box: Box) -> float:
    return LINE * (len(_lines(box)) + 1.8)


def _arrow(axes: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    style = {"arrowstyle": "-|>", "color": GREY, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", end, start, arrowprops=style)


def _draw_box(axes: Axes, box: Box, top: float) -> None:
    left, right = (SIDE_LEFT, WIDTH) if box.leaves else (0, MAIN_WIDTH)
    colour = "white" if box.leaves else "#e8f1f8"
    axes.bar(
        left,
        _height(box),
        right - left,
        top,
        align="edge",
        color=colour,
        edgecolor=GREY,
        linewidth=0.8,
        clip_on=False,
    )
    axes.text(
        left + 0.1, top + 0.95 * LINE, f"{box.title}: {box.count}", weight="bold", va="center"
    )
    for at, line in enumerate(_lines(box)):
        axes.text(left + 0.1, top + (at + 1.95) * LINE, line, va="center")


def draw(results: Results, figures: FigureSet) -> None:
    flow = boxes(results.subjects, results.folds.ids.tolist(), results.target.groups)
    # A box of those who leave stands beside the gap between two others.
    tops, bottom = [], 0.0
    for box in flow:
        tops.append(bottom)
        bottom += _height(box) + (GAP if box.leaves else GAP / 2)
    figure = figures.new(bottom + 0.2, WIDTH)
    axes = figure.subplots()
    for at, (box, top) in enumerate(zip(flow, tops)):
        _draw_box(axes, box, top)
        if box.leaves:
            middle, centre = top + _height(box) / 2, MAIN_WIDTH / 2
            _arrow(axes, (centre, tops[at - 1] + _height(flow[at - 1])), (centre, tops[at + 1]))
            _arrow(axes, (centre, middle), (SIDE_LEFT, middle))
    axes.set(xlim=(0, WIDTH), ylim=(bottom, 0))
    axes.axis("off")
    people = len(set(results.folds.person))
    caption = (
        f"Who took part in {results.title}, and why the others did not. The cohort is everyone who "
        "passes its filters, and its table of people gives each one's reason."
    )
    if people < flow[-1].count:
        caption += f" The boxes count scans; those that were analysed are of {people} people."
    figures.add("flow", "Who was left out", caption, figure)
