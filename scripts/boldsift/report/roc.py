"""ROC curves whose areas are the AUCs in metrics.tsv."""

import itertools
import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation

from boldsift.arrays import Array
from boldsift.evaluation.outcome import Outcome
from boldsift.report.figures import GREY, FigureSet, wrapped
from boldsift.report.results import Results
from boldsift.report.words import shortened

MOST_CURVES = 5  # in one panel, beside the first method's
COLUMNS = 3
SHORT_LABEL = 10  # characters; two such fit side by side
LEGEND_DROP, LEGEND_ROW = 0.38, 0.12  # inches
Curve = tuple[Array, Array]  # false and true positive rates


def _curve(positives: Array, negatives: Array) -> Curve:
    """At every threshold, from the highest."""
    cuts = np.r_[np.inf, np.unique(np.r_[positives, negatives])[::-1]]
    return (negatives >= cuts[:, None]).mean(1), (positives >= cuts[:, None]).mean(1)


def _curves(outcome: Outcome, group: int) -> list[Curve]:
    """By the group's score, against each other group."""
    score, labels = outcome.score, outcome.labels
    if score.ndim == 1:
        return [_curve(score[labels], score[~labels])]
    others = [other for other in range(len(score)) if other != group]
    return [_curve(score[group, labels == group], score[group, labels == at]) for at in others]


def mean_curve(repeats: list[Outcome], group: int = 0) -> Curve:
    """Averaged vertically, over the repeats and over the other groups."""
    curves = [curve for outcome in repeats for curve in _curves(outcome, group)]
    corners = np.unique(np.concatenate([false for false, _ in curves]))
    rates = np.repeat(corners, 2)  # a curve may rise straight up, so it is read on either side
    beside = rates + np.tile([-1e-12, 1e-12], len(corners))
    return rates, np.mean([np.interp(beside, *curve) for curve in curves], axis=0)


def _shared_out(methods: list[str]) -> list[list[str]]:
    """Among panels, in their order. The first method is in all of them."""
    count = math.ceil(len(methods) / MOST_CURVES)
    bounds = [len(methods) * at // count for at in range(count + 1)]
    parts = [methods[start:end] for start, end in itertools.pairwise(bounds)]
    return [list(dict.fromkeys([methods[0], *part])) for part in parts]


def _plot(axes: Axes, results: Results, group: int, methods: list[str], figures: FigureSet) -> None:
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.6, linestyle=":")
    labels = dict(zip(results.labels, shortened(list(results.labels.values()), 20)))
    for method in methods:
        false, true = mean_curve(results.outcomes[method], group)
        label = f"{labels[method]} ({np.trapezoid(true, false):.2f})"
        axes.plot(false, true, label=label, **figures.line(method))
    limits, ticks = (-0.015, 1.015), [0, 0.5, 1]
    axes.set(xlim=limits, ylim=limits, xticks=ticks, yticks=ticks)
    axes.set(xlabel="1 \N{MINUS SIGN} specificity", ylabel="Sensitivity")
    several = len(results.names) > 2
    axes.set_title(
        wrapped(f"{results.names[group]} vs the others" if several else results.title, 30)
    )
    # Any corner of the panel may hold a curve, so the legend hangs below its axis's label.
    below = axes.transAxes + ScaledTranslation(0, -LEGEND_DROP, axes.figure.dpi_scale_trans)
    axes.legend(
        loc="upper center",
        bbox_to_anchor=(0.45, 0),
        bbox_transform=below,
        ncols=_legend_columns(results),
        fontsize=7,
        handlelength=1.2,
        handletextpad=0.5,
        columnspacing=0.8,
        labelspacing=0.25,
        borderaxespad=0,
    )


def _legend_columns(results: Results) -> int:
    return 2 if max(map(len, results.labels.values())) <= SHORT_LABEL else 1


def add_curves(name: str, contrasts: list[Results], figures: FigureSet) -> None:
    """A row for each pair of groups, or for each of several groups."""
    first, is_pair = contrasts[0], len(contrasts[0].names) == 2
    shares, groups = _shared_out(list(first.labels)), range(1 if is_pair else len(first.names))
    panels = list(itertools.product(contrasts, groups, shares))
    columns = min(COLUMNS, len(shares) if len(shares) > 1 else len(panels))
    side = 2.25 if columns == COLUMNS else 2.9
    legend = LEGEND_ROW * (1 + math.ceil(max(map(len, shares)) / _legend_columns(first)))
    figure, axes = figures.panels(len(panels), columns, side + legend, side)
    for each, (results, group, methods) in zip(axes, panels):
        _plot(each, results, group, methods, figures)
    caption = f"Held-out scores under {first.protocol}, with the area under each curve (AUC). "
    if is_pair:
        caption += "The group that is named first is the positive class. "
    else:
        caption += (
            "A panel sets one group's score against each other group in turn, and shows the mean "
            "curve. A method's AUC is the mean of its panels' areas. "
        )
    caption += f"The thick line is {first.labels[first.first]}, and the diagonal is guessing."
    figures.add(name, "ROC curves", caption, figure)


def roc(results: Results, figures: FigureSet) -> None:
    add_curves("roc", [results], figures)
