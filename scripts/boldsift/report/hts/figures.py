"""Figs. 1 to 8."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from boldsift.evaluation.metrics import measure, with_intervals
from boldsift.report.figures import GREY, FigureSet, legend_above
from boldsift.report.hts import biomarkers
from boldsift.report.hts.votes import by_band
from boldsift.report.results import MEASURE_NAMES, Results, band_name
from boldsift.report.rule_graph import rule_graph
from boldsift.report.sweeps import caveat, grid_of, heat_map
from boldsift.storage import Record

MEASURES = ("accuracy", "sensitivity", "specificity", "auc")


def _bars(axes: Axes, rows: dict[str, Record], results: Results, figures: FigureSet) -> None:
    """A group of bars per measure. Rows from metrics.tsv also get intervals and marks."""
    width = 0.84 / len(rows)
    for at, (method, row) in enumerate(rows.items()):
        places = np.arange(len(MEASURES)) - 0.42 + width * (at + 0.5)
        value, low, high = (
            np.array([row[m + end] for m in MEASURES]) for end in ("", "_low", "_high")
        )
        axes.bar(
            places, value, 0.9 * width, color=figures.colour(method), label=results.labels[method]
        )
        if "mcnemar_p_holm" in row:
            axes.vlines(
                places,
                low,
                high,
                color="black",
                linewidth=0.7,
                path_effects=[withStroke(linewidth=1.6, foreground="white")],
            )
            if results.first_beats(method) or results.beats_first(method):
                axes.text(places[-1], high[-1], "*", ha="center", size=11)
    axes.axhline(0.5, color=GREY, linewidth=0.6, linestyle=":", zorder=0)
    axes.set_xticks(range(len(MEASURES)), [MEASURE_NAMES[name] for name in MEASURES])
    axes.set(ylim=(0, 1.06), xlim=(-0.5, len(MEASURES) - 0.5))


def each_band(results: Results, figures: FigureSet) -> None:
    methods = {method: by_band(results, method) for method in results.paper.methods}
    bands = list(next(iter(methods.values())))
    columns = min(2, len(bands))
    rows = -(-len(bands) // columns)
    figure = figures.new(0.4 + 1.9 * rows)
    for at, band in enumerate(bands, 1):
        axes = figure.add_subplot(rows, columns, at)
        measured = {
            method: with_intervals([measure(each) for each in own[band]])
            for method, own in methods.items()
        }
        _bars(axes, measured, results, figures)
        axes.set_title(band_name(band))
    legend_above(figure)
    caption = (
        "Held-out results of each band's or view's own SVM, before the vote. Guessing is dotted."
    )
    figures.add("fig2_bands", "Each band alone", caption, figure)


def ensemble(results: Results, figures: FigureSet) -> None:
    figure = figures.new(3)
    _bars(figure.subplots(), results.metrics, results, figures)
    legend_above(figure)
    caption = (
        "Held-out results after the vote, with 95% intervals. An asterisk marks a method whose "
        f"AUC differs from that of {next(iter(results.labels.values()))} (p < 0.05 after Holm's "
        "correction), where neither is below chance."
    )
    figures.add("fig3_ensemble", "The ensemble", caption, figure)


def levels(results: Results, figures: FigureSet) -> None:
    sweeps = {method: results.sweep(method) for method in results.paper.sweeps}
    figure = figures.new(2.7)
    for axes, name in zip(figure.subplots(1, 2), ("accuracy", "auc")):
        for method, rows in sweeps.items():
            depths = sorted({int(row["levels"]) for row in rows})
            values = np.array(
                [[row[name] for row in rows if int(row["levels"]) == h] for h in depths]
            )
            axes.fill_between(
                depths,
                values.min(1),
                values.max(1),
                color=figures.colour(method),
                alpha=0.15,
                linewidth=0,
            )
            axes.plot(
                depths,
                values.mean(1),
                marker="o",
                markersize=3,
                label=results.labels[method],
                **figures.line(method),
            )
        axes.set(xlabel="Levels (H)", ylabel=MEASURE_NAMES[name], xticks=depths)
    legend_above(figure)
    caption = "The mean over the grid of penalties, with its range shaded. " + caveat(rows)
    figures.add("fig7_levels", "The number of levels", caption, figure)


def penalties(results: Results, figures: FigureSet, method: str) -> None:
    rows, figure = results.sweep(method), figures.new(2.7)
    grids = {h: grid_of(rows, "lambda", "beta", levels=str(h)) for h in (1, 3, 5)}
    for axes, depth in zip(figure.subplots(1, 3), grids):
        image = heat_map(axes, grids[depth], list(grids.values()))
        axes.set(title=f"H = {depth}", xlabel="β", ylabel="λ")
    figure.colorbar(image, ax=figure.axes, label="Accuracy", shrink=0.75)
    caption = "Accuracy of H-TS by its first level's fusion (λ) and sparsity (β). " + caveat(rows)
    figures.add("fig8_penalties", "The penalties", caption, figure)


def draw(results: Results, figures: FigureSet) -> None:
    each_band(results, figures)
    ensemble(results, figures)
    figures.renumber("roc", "fig4_roc")
    biomarkers.on_the_brain(results, figures)
    biomarkers.against_scores(results, figures)
    if results.paper.sweeps:
        levels(results, figures)
    for method in results.paper.sweeps:
        if method.endswith("-hts"):
            penalties(results, figures, method)


def overview(contrasts: list[Results], figures: FigureSet) -> None:
    rule_graph(figures)
