"""Figs. 1 to 5."""

from collections import Counter

import numpy as np
from matplotlib.axes import Axes

from boldsift.report.connectome import DIVERGING, draw_edges
from boldsift.report.figures import COLOURS, GREY, FigureSet, legend_above
from boldsift.report.n2en.edges import ranked_edges, selector, weight_matrix
from boldsift.report.results import Results
from boldsift.report.rule_graph import rule_graph
from boldsift.report.sweeps import caveat, grid_of, heat_map
from boldsift.storage import Record

NETWORK_METHODS = ("edges-n2en", "edges-cnc", "edges-fsgnc")
SWEPT = ("threshold", "sparsity")
AS_TUNED = "Other settings are those that tuning chose most often. "
PAPER_SPARSITIES = ("0.2", "0.25", "0.3")


def norms(figures: FigureSet) -> None:
    figure = figures.new(2.6, 4.8)
    axes = figure.subplots()
    angles = np.linspace(0, 2 * np.pi, 721)
    rays = np.array([np.cos(angles), np.sin(angles)])
    balls = {"Lasso (γ₁ = 1)": 1, "Elastic net (γ₁ = 0.5)": 0.5, "Tikhonov (γ₁ = 0)": 0}
    for colour, (label, share) in zip([COLOURS[5], COLOURS[0], COLOURS[2]], balls.items()):
        linear = share * np.abs(rays).sum(0)
        ball = rays * 2 / (linear + np.sqrt(linear**2 + 4 * (1 - share)))
        axes.plot(*ball, color=colour, label=label)
        if 0 < share < 1:
            corner = np.c_[ball[:, angles <= np.pi / 2], [0, 0]]
            axes.fill(*corner, color=colour, alpha=0.2, linewidth=0, label="N2EN: weights ≥ 0")
    axes.set(xlabel="First weight", ylabel="Second weight", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    axes.set_aspect("equal", "datalim")
    figure.legend(loc="outside right center")
    caption = (
        "Where γ₁ |a|₁ + γ₂ |a|² equals 1, with γ₂ = 1 - γ₁. Corners set weights to zero, and "
        "curved sides keep correlated edges together."
    )
    figures.add("fig2_norms", "The penalties", caption, figure, shows_data=False)


def _by_threshold(
    axes: Axes, sweeps: dict[str, list[Record]], sparsity: str, results: Results, figures: FigureSet
) -> None:
    axes.axhline(0.5, color=GREY, linewidth=0.6, linestyle=":")
    for method, rows in sweeps.items():
        grid = grid_of(rows, "sparsity", "threshold")
        thresholds, accuracy = (
            list(map(float, grid.columns)),
            grid.accuracy[grid.rows.index(sparsity)],
        )
        axes.plot(
            thresholds,
            accuracy,
            marker="o",
            markersize=3,
            label=results.labels[method],
            **figures.line(method),
        )
    axes.set(xlabel="Threshold", title=f"Sparsity {sparsity}")


def thresholds(sweeps: dict[str, list[Record]], results: Results, figures: FigureSet) -> None:
    figure = figures.new(3)
    lines, surface = figure.subplots(1, 2)
    _by_threshold(lines, sweeps, "0.25", results, figures)
    lines.set_ylabel("Accuracy")
    method, rows = next(iter(sweeps.items()))
    grid = grid_of(rows, "sparsity", "threshold")
    figure.colorbar(heat_map(surface, grid, [grid], fractions=False), label="Accuracy")
    surface.set(title=results.labels[method], xlabel="Threshold", ylabel="Sparsity")
    legend_above(figure)
    caption = "Accuracy by the networks' threshold, and by the share removed. " + AS_TUNED
    figures.add("fig3_thresholds", "Threshold and sparsity", caption + caveat(rows), figure)


def selectors(sweeps: dict[str, list[Record]], results: Results, figures: FigureSet) -> None:
    figure = figures.new(2.8)
    for axes, sparsity in zip(figure.subplots(1, 3, sharey=True), PAPER_SPARSITIES):
        _by_threshold(axes, sweeps, sparsity, results, figures)
    figure.axes[0].set_ylabel("Accuracy")
    legend_above(figure)
    caption = "Each selector before the same classifier, at the paper's sparsities. " + AS_TUNED
    figures.add(
        "fig4_selectors", "Selectors", caption + caveat(next(iter(sweeps.values()))), figure
    )


def weights(results: Results, figures: FigureSet, method: str) -> None:
    ranked, regions = ranked_edges(results, method), results.features(method, "regions")[""]
    matrix = weight_matrix(ranked, len(regions))
    limit, count = np.abs(matrix).max() or 1, results.settings.top_n
    colours = f"Red is stronger in {results.positive}, blue in {results.negative}."
    figure = figures.new(4, 4.8)
    axes, edges = figure.subplots(), (0.5, len(matrix) + 0.5, len(matrix) + 0.5, 0.5)
    image = axes.imshow(
        matrix,
        DIVERGING,
        vmin=-limit,
        vmax=limit,
        extent=edges,
        aspect="auto",
        interpolation="nearest",
    )
    axes.set(xlabel="Region", ylabel="Region")
    figure.colorbar(image, label="Mean weight")
    caption = (
        f"The weight that {results.labels[method]} gave each edge, as the mean over folds. "
        f"{colours} "
        "Regions are numbered in the order of the used rows of regions.tsv."
    )
    figures.add("fig5_matrix", "The weights", caption, figure)

    figure = figures.new(2.3)
    (axes,) = figures.brain_panels(
        figure, [results.title], ("Mean weight", DIVERGING, -limit, limit)
    )
    draw_edges(
        axes,
        weight_matrix(ranked[:count], len(regions)),
        limit,
        results.positions(regions),
        regions,
    )
    caption = f"The first {count} edges of Table 4. {colours}"
    figures.add("fig5_edges", "The strongest edges", caption, figure)


def _as_tuned(results: Results, method: str) -> list[Record]:
    """The sweep where its other settings are those that tuning chose most often.

    A mean over them would mix N2EN's right direction with its wrong one.
    """
    sweep, folds = results.sweep(method), results.choices(method)
    others = [name for name in sweep[0] if name in folds[0] and name not in SWEPT]
    usual = Counter(tuple(fold[name] for name in others) for fold in folds).most_common(1)[0][0]
    return [row for row in sweep if tuple(row[name] for name in others) == usual]


def draw(results: Results, figures: FigureSet) -> None:
    sweeps = {method: _as_tuned(results, method) for method in results.paper.sweeps}
    if own := {method: sweeps[method] for method in NETWORK_METHODS if method in sweeps}:
        thresholds(own, results, figures)
    if own := {
        method: rows for method, rows in sweeps.items() if method not in NETWORK_METHODS[1:]
    }:
        selectors(own, results, figures)
    if method := selector(results):
        weights(results, figures, method)


def overview(contrasts: list[Results], figures: FigureSet) -> None:
    rule_graph(figures)
    norms(figures)
