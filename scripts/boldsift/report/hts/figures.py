"""Figs. 1 to 8."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from boldsift.report import pipeline_figure
from boldsift.report.figures import COLOURS, FigureSet, guide, legend_above, letter, wrapped
from boldsift.report.hts import biomarkers
from boldsift.report.hts.votes import by_band
from boldsift.report.pipeline_figure import Stage, part_lines
from boldsift.report.results import Results
from boldsift.report.sweeps import accuracy_grid, caveat, heat_map
from boldsift.report.words import band_name, counted
from boldsift.settings.describing import Role

MEASURES = ["accuracy", "sensitivity", "specificity", "auc"]
SHOWN_LEVELS = (1, 3, 5)


def _bars(axes: Axes, values: pd.DataFrame, results: Results, figures: FigureSet) -> pd.DataFrame:
    """A group of bars per measure, from a row per method. Returns where each bar stands."""
    width, places = 0.84 / len(values), {}
    for at, (method, row) in enumerate(values[MEASURES].iterrows()):
        places[method] = np.arange(len(MEASURES)) - 0.42 + width * (at + 0.5)
        colour, label = figures.colour(method), wrapped(results.labels[method])
        axes.bar(places[method], 100 * row, 0.9 * width, color=colour, label=label)
    guide(axes, 50, "y")
    axes.set_xticks(range(len(MEASURES)), [results.target.measures[name] for name in MEASURES])
    axes.set(ylim=(0, 106), xlim=(-0.5, len(MEASURES) - 0.5), yticks=[0, 50, 100])
    axes.set_ylabel("Held-out result (%)")
    return pd.DataFrame(places, MEASURES).T


def _band_summaries(results: Results, method: str) -> pd.DataFrame:
    """The measures, by band."""
    bands = by_band(results, method).items()
    return pd.DataFrame({band: results.target.summary(repeats) for band, repeats in bands}).T


def each_band(results: Results, figures: FigureSet) -> None:
    measured = pd.concat({m: _band_summaries(results, m) for m in results.paper.methods})
    bands = measured.groupby(level=1, sort=False)
    figure, panels = figures.panels(bands.ngroups, 2, 1.8)
    for axes, (band, values) in zip(panels, bands):
        _bars(axes, values.droplevel(1), results, figures)
        axes.set_title(band_name(band))
    legend_above(figure)
    caption = (
        "Held-out results of each band's or view's own SVM, before the vote. Guessing is dotted."
    )
    figures.add("fig2_bands", "Each band alone", caption, figure)


def ensemble(results: Results, figures: FigureSet) -> None:
    figure, overall = figures.new(2.8), results.overall
    axes = figure.subplots()
    places = _bars(axes, overall, results, figures)
    low, high = (100 * overall[[name + end for name in MEASURES]] for end in ("_low", "_high"))
    x, bottoms, tops = map(np.ravel, (places, low, high))
    axes.vlines(x, bottoms, tops, color="black", linewidth=0.7)
    axes.plot(np.r_[x, x], np.r_[bottoms, tops], "_", color="black", markersize=3)
    for method in results.labels:
        if results.differs_from_first(method):
            axes.text(places.auc[method], high.auc_high[method], "*", ha="center", size=11)
    legend_above(figure)
    caption = (
        "Held-out results after the vote, with 95% intervals. An asterisk marks a method whose "
        f"AUC differs from that of {results.labels[results.first]} (p < 0.05 after Holm's "
        "correction), where neither is below chance."
    )
    figures.add("fig3_ensemble", "The ensemble", caption, figure)


def levels(results: Results, figures: FigureSet) -> None:
    figure, panels = figures.panels(2, 2, 2.3)
    for method in results.paper.sweeps:
        sweep = results.sweep(method)
        for axes, name in zip(panels, ("accuracy", "auc")):
            values = 100 * sweep.groupby("levels")[name].agg(["min", "mean", "max"])
            colour = figures.colour(method)
            axes.fill_between(values.index, values["min"], values["max"], fc=colour, alpha=0.15)
            line = {"label": results.labels[method], **figures.line(method)}
            axes.plot(values["mean"], marker="o", markersize=3, **line)
            axes.set(xlabel="Number of levels (H)", xticks=values.index)
            axes.set_ylabel(f"{results.target.measures[name]} (%)")
    letter(panels)
    legend_above(figure)
    caption = "The mean over the grid of penalties, with its range shaded. " + caveat(sweep)
    figures.add("fig7_levels", "The number of levels", caption, figure)


def penalties(results: Results, figures: FigureSet, method: str) -> None:
    sweep = results.sweep(method)
    grids = [accuracy_grid(sweep[sweep.levels == h], "lambda", "beta") for h in SHOWN_LEVELS]
    figure, panels = figures.panels(len(grids), len(grids), 2.1)
    for axes, depth, grid in zip(panels, SHOWN_LEVELS, grids):
        image = heat_map(axes, grid, grids)
        axes.set(title=f"H = {depth}", xlabel="Sparsity penalty (β)")
    panels[0].set_ylabel("Fusion penalty (λ)")
    letter(panels)
    figure.colorbar(image, ax=panels, label="Accuracy (%)", pad=0.02)
    caption = "Accuracy of H-TS by its first level's penalties, with H levels. " + caveat(sweep)
    figures.add("fig8_penalties", "The penalties", caption, figure)


def draw(results: Results, figures: FigureSet) -> None:
    each_band(results, figures)
    ensemble(results, figures)
    figures.renumber("roc", "fig4_roc")
    biomarkers.draw(results, figures)
    if results.paper.sweeps:
        levels(results, figures)
    for method in results.paper.sweeps:
        if method.endswith("-hts"):
            penalties(results, figures, method)


def overview(contrasts: list[Results], figures: FigureSet) -> None:
    results = contrasts[0]
    method = results.paper.methods[0]
    features, selected = results.features(method), results.selected_features(method)
    values = features["values"][pipeline_figure.rows_by_group(results)]
    weights = np.zeros(values.shape[1:])
    weights.flat[selected.feature] = selected.mean_weight
    band = "band" if results.settings.methods[method].reads == ["falff"] else "view"
    in_patches = "squares" in features
    places = counted(values.shape[2], *(("patch", "patches") if in_patches else ("region",)))
    screen = ["Patches screened by t-tests"] if in_patches else []
    alone = _band_summaries(results, method).accuracy
    accuracies = {f"{band_name(name)}: {value:.0%}": value for name, value in alone.items()}
    stages = [
        pipeline_figure.people(contrasts, figures),
        Stage(
            "Features",
            [
                *part_lines(results, method, Role.FEATURES),
                f"{counted(len(alone), band)} of {places}",
            ],
            pipeline_figure.standardised(values.reshape(len(values), -1)),
        ),
        Stage(
            f"Selection: {results.labels[method]}",
            screen
            + part_lines(results, method, Role.SELECTION)
            + pipeline_figure.kept(results, method, weights.size),
            pipeline_figure.matrix(weights),
            is_fitted=True,
        ),
        Stage(
            f"One SVM per {band}",
            [f"Held-out accuracy of each {band} alone"],
            pipeline_figure.bars(accuracies, COLOURS[:1], 1),
            is_fitted=True,
        ),
        pipeline_figure.held_out(
            results, method, figures, "Majority vote", ["The mean score settles a tie"]
        ),
    ]
    pictures = (
        f"the groups' sizes; people by features; the mean weights, with a row per {band}; each "
        f"{band}'s accuracy"
    )
    pipeline_figure.draw(stages, results, figures, pictures)
