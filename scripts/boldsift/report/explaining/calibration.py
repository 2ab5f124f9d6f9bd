"""Whether the first method's probabilities come true as often as they say."""

import numpy as np
from matplotlib.axes import Axes

from boldsift.arrays import Array
from boldsift.evaluation.statistics import DESIGN_EFFECT, evidence, wilson
from boldsift.report.figures import GREY, FigureSet
from boldsift.report.results import Results

PEOPLE_PER_BIN, FEWEST_BINS, MOST_BINS = 15, 3, 10


def binned(probabilities: Array, happened: Array, brains: Array) -> Array:
    """(bins, 4): the mean probability, and the observed share with its interval.

    Bins hold equal numbers of people, but equal probabilities stay together.
    """
    count = int(np.clip(len(probabilities) // PEOPLE_PER_BIN, FEWEST_BINS, MOST_BINS))
    bins = np.searchsorted(np.quantile(probabilities, np.arange(1, count) / count), probabilities)
    points = []
    for inside in (bins == number for number in np.unique(bins)):
        share, people = happened[inside].mean(), evidence(brains[inside]) / DESIGN_EFFECT
        points.append([probabilities[inside].mean(), share, *wilson(share, people)])
    return np.array(points)


def _panel(axes: Axes, probabilities: Array, happened: Array, brains: Array, colour: str) -> None:
    stated, observed, low, high = binned(probabilities, happened, brains).T
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.6, linestyle=":")
    axes.vlines(stated, low, high, color=colour, linewidth=0.8)
    axes.plot(stated, observed, "o-", color=colour, markersize=3.5)
    axes.plot(
        probabilities, np.where(happened, 1.05, -0.05), "|", color=GREY, markersize=4, alpha=0.5
    )
    axes.set(xlim=(-0.03, 1.03), ylim=(-0.09, 1.09))
    brier, by_share = np.mean((probabilities - happened) ** 2), happened.var()
    axes.set_title(f"Brier {brier:.3f} (guessing {by_share:.3f})", size=8)


def draw(results: Results, figures: FigureSet) -> None:
    folds, answers = results.folds, results.predictions
    if not (columns := folds.target.probability_columns):
        return
    answers = answers[(answers["method"] == results.first) & (answers["repeat"] == 1)]
    answers = answers.set_index("id").loc[folds.ids]
    figure, panels = figures.panels(len(columns), 3, 2.5, 3.0 if len(columns) == 1 else None)
    for axes, (group, column) in zip(panels, columns.items()):
        happened, colour = (answers["group"] == group).to_numpy(), figures.colour(results.first)
        _panel(axes, answers[column].to_numpy(), happened, folds.same_brain, colour)
        axes.set(xlabel=f"Probability of {group}", ylabel="Observed share")
    repeat = " in the first repeat" if results.settings.cv.repeats > 1 else ""
    caption = (
        f"The held-out probabilities of {results.labels[results.first]}{repeat}, in bins of equal "
        "size, with 95% intervals. Well calibrated ones lie on the dotted line. Ticks show the "
        "people who are in the group (top) and who are not (bottom). Probabilities are fitted "
        "within each training set, and hold only for groups in this cohort's proportions. A lower "
        "Brier score is better; guessing gives everyone the group's share."
    )
    figures.add("calibration", "Calibration", caption, figure)
