"""A paper's Fig. 1: its pipeline from left to right, with this run's data and numbers."""

import math
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.patches import Rectangle

from boldsift.arrays import Array
from boldsift.report.connectome import DIVERGING
from boldsift.report.figures import COLOURS, GREY, PAGE_WIDTH, FigureSet, guide
from boldsift.report.results import Results
from boldsift.report.words import capitalised, counted, shortened, usual_setting_words
from boldsift.settings.describing import Role

Picture = Callable[[Axes], object]
# Lengths are in inches.
GAP, TITLE, PICTURE, LINE, BANNER = 0.2, 0.36, 0.72, 0.115, 0.24
CHARACTERS_PER_INCH = 19
MOST_CELLS = 100  # along a side
SMALL = 6.5  # points
SHADE = "#e6f0f8"


@dataclass(frozen=True)
class Stage:
    title: str
    lines: list[str]
    picture: Picture
    is_fitted: bool = False  # on each training set


def rows_by_group(results: Results) -> Array:
    """Of the cohort's features, with the positive class first."""
    return results.folds.rows[np.argsort(~results.folds.labels, kind="stable")]


def matrix(values: Array) -> Picture:
    limit = np.percentile(np.abs(values[values != 0]), 95) if values.any() else 1
    scale = Normalize(-limit, limit)
    return lambda axes: axes.imshow(values, DIVERGING, scale, aspect="auto", interpolation="none")


def standardised(values: Array) -> Picture:
    """People by features, of which a picture this small can show only a sample."""
    row_step, column_step = (math.ceil(size / MOST_CELLS) for size in values.shape)
    values = values[::row_step, ::column_step]
    return matrix((values - values.mean(0)) / np.maximum(values.std(0), 1e-12))


def bars(lengths: dict[str, float], colours: list[str], longest: float) -> Picture:
    """Each under its words."""

    def picture(axes: Axes) -> None:
        axes.barh(range(len(lengths)), list(lengths.values()), 0.3, color=colours, align="edge")
        for at, text in enumerate(shortened(list(lengths), 18)):
            axes.text(0, at, text, size=SMALL - 0.5, va="bottom", clip_on=True)
        axes.set(xlim=(-0.04 * longest, 1.04 * longest), ylim=(max(len(lengths), 3) - 0.5, -0.8))

    return picture


def people(contrasts: list[Results], figures: FigureSet) -> Stage:
    sizes = {
        group: count for results in contrasts for group, (count, _) in results.folds.sizes().items()
    }
    lines, rows = [counted(sum(sizes.values()), "person", "people")], contrasts[0].people
    if "volumes" in rows and "tr" in rows:
        lines += [
            f"Median TR {rows.tr.median():.3g} s",
            f"Median volumes {rows.volumes.median():.0f}",
        ]
    lengths: dict[str, float] = {f"{group}: {count}": count for group, count in sizes.items()}
    colours = list(map(figures.group_colour, sizes))
    return Stage("Cohort", lines, bars(lengths, colours, max(sizes.values())))


def correlations(networks: Array) -> Stage:
    regions = networks.shape[1]
    lines = [counted(regions, "region"), counted(math.comb(regions, 2), "edge")]
    return Stage("Pearson correlations", lines, matrix(networks.mean(0)))


def part_lines(results: Results, method: str, role: Role) -> list[str]:
    """What the method did in that role, and the settings that most folds chose for it."""
    clauses = results.settings.methods[method].of(role)
    words = [capitalised(clause.brief) for clause in clauses]
    return words + list(map(capitalised, usual_setting_words(results, method, clauses)))


def kept(results: Results, method: str, total: int) -> list[str]:
    median = results.choices(method).features.median()
    return [] if np.isnan(median) else [f"Median of {median:,.0f} of {total:,} kept"]


def held_out(
    results: Results, method: str, figures: FigureSet, title: str, lines: list[str]
) -> Stage:
    """The last stage: the scores of the first repeat, by group."""
    outcome = results.outcomes[method][0]

    def picture(axes: Axes) -> None:
        heights = np.random.default_rng(0).uniform(-0.3, 0.3, len(outcome.score)) + outcome.labels
        colours = list(map(figures.group_colour, results.target.shown(outcome.labels)))
        axes.scatter(outcome.score, heights, 4, colours, linewidths=0)
        guide(axes, 0)

    area, accuracy = (results.estimate(method, name).short for name in ("auc", "accuracy"))
    return Stage(title, [*lines, f"Held-out AUC {area}", f"Accuracy {accuracy}"], picture, True)


def draw(stages: list[Stage], results: Results, figures: FigureSet, pictures: str) -> None:
    """`pictures` says what all but the last show. Numbers from the folds are those of `results`."""
    width = PAGE_WIDTH / len(stages) - GAP
    columns = int(width * CHARACTERS_PER_INCH)
    texts = [[textwrap.fill(line, columns) for line in stage.lines] for stage in stages]
    lines = max("\n".join(text).count("\n") + 1 + 0.4 * len(text) for text in texts)
    height = BANNER + TITLE + PICTURE + LINE * (lines + 0.8)
    figure = figures.new(height + 0.2)
    axes = figure.subplots()
    axes.set(xlim=(0, PAGE_WIDTH), ylim=(height, 0))
    axes.axis("off")
    start = (width + GAP) * [stage.is_fitted for stage in stages].index(True)
    axes.add_patch(Rectangle((start, 0), PAGE_WIDTH - start, height, color=SHADE, linewidth=0))
    banner = f"In each training set of {results.protocol}"
    axes.text(start + GAP / 2, BANNER / 2, banner, va="center", size=7, color=COLOURS[0])
    for at, (stage, text) in enumerate(zip(stages, texts)):
        left, top = GAP / 2 + at * (width + GAP), BANNER + TITLE
        title = textwrap.fill(stage.title, columns - 4, max_lines=2, placeholder="…")
        axes.text(left + width / 2, top - 0.05, title, ha="center", va="bottom")
        frame = axes.inset_axes((left, top, width, PICTURE), transform=axes.transData)
        stage.picture(frame)
        frame.set_axis_off()
        box = Rectangle((left, top), width, PICTURE, facecolor="white", edgecolor=GREY, lw=0.6)
        axes.add_patch(box)
        if at:
            axes.plot(left - GAP / 2, top + PICTURE / 2, ">", color=GREY, markersize=5)
        level = top + PICTURE + 0.08
        for line in text:
            axes.text(left, level, line, va="top", size=SMALL)
            level += LINE * (line.count("\n") + 1.4)
    caption = (
        f"{results.labels[results.paper.methods[0]]} as it ran here. The shaded steps are fitted "
        "anew in each training set, and then applied to its held-out people. Their numbers are for "
        f"{results.title}, and their settings those that most folds chose. The pictures show "
        f"{pictures}; and the held-out scores by group."
    )
    figures.add("fig1_workflow", "The pipeline", caption, figure)
