"""Figs. 1 to 5."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from boldsift.report import pipeline_figure
from boldsift.report.connectome import DIVERGING, draw_edges
from boldsift.report.figures import COLOURS, FigureSet, guide, legend_above, letter, wrapped
from boldsift.report.matrices import NUMBERED, region_matrix
from boldsift.report.n2en.edges import ranked_edges, selector, weight_matrix
from boldsift.report.pipeline_figure import Stage, part_lines
from boldsift.report.results import Results
from boldsift.report.sweeps import accuracy_grid, caveat, heat_map
from boldsift.settings.describing import Role

NETWORK_METHODS = ("edges-n2en", "edges-cnc", "edges-fsgnc")
SWEPT = ("threshold", "sparsity")
THRESHOLD, ACCURACY = "Correlation threshold", "Accuracy (%)"
AS_TUNED = "Other settings are those that tuning chose most often. "
PAPER_SPARSITIES = (0.2, 0.25, 0.3)
Sweeps = dict[str, pd.DataFrame]  # by method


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
    axes: Axes, sweeps: Sweeps, sparsity: float, results: Results, figures: FigureSet
) -> None:
    guide(axes, 50, "y")
    for method, sweep in sweeps.items():
        accuracy = accuracy_grid(sweep, "sparsity", "threshold").loc[sparsity]
        line = {"label": results.labels[method], **figures.line(method)}
        axes.plot(accuracy, marker="o", markersize=3, **line)
    axes.set(xlabel=THRESHOLD, title=f"Sparsity {sparsity}", xticks=accuracy.index)


def thresholds(sweeps: Sweeps, results: Results, figures: FigureSet) -> None:
    figure, (lines, surface) = figures.panels(2, 2, 2.6)
    _by_threshold(lines, sweeps, PAPER_SPARSITIES[1], results, figures)
    lines.set_ylabel(ACCURACY)
    method, sweep = next(iter(sweeps.items()))
    grid = accuracy_grid(sweep, "sparsity", "threshold")
    figure.colorbar(heat_map(surface, grid, [grid], fractions=False), label=ACCURACY)
    surface.set(title=results.labels[method], xlabel=THRESHOLD, ylabel="Sparsity")
    letter([lines, surface])
    legend_above(figure)
    caption = "Accuracy by the networks' threshold, and by the share removed (sparsity). "
    caption += AS_TUNED + caveat(sweep)
    figures.add("fig3_thresholds", "Threshold and sparsity", caption, figure)


def selectors(sweeps: Sweeps, results: Results, figures: FigureSet) -> None:
    figure = figures.new(2.8)
    for axes, sparsity in zip(figure.subplots(1, 3, sharey=True), PAPER_SPARSITIES):
        _by_threshold(axes, sweeps, sparsity, results, figures)
    figure.axes[0].set_ylabel(ACCURACY)
    letter(figure.axes)
    legend_above(figure)
    caption = "Each selector before the same classifier, at the paper's sparsities. "
    caption += AS_TUNED + caveat(next(iter(sweeps.values())))
    figures.add("fig4_selectors", "Selectors", caption, figure)


def weights(results: Results, figures: FigureSet, method: str) -> None:
    ranked, regions = ranked_edges(results, method), results.features(method, "regions")[""]
    matrix = weight_matrix(ranked, len(regions))
    limit, count = np.abs(matrix).max() or 1, min(len(ranked), results.settings.top_n)
    colours = f"Red is stronger in {results.positive}, blue in {results.negative}."
    figure = figures.new(3.9, 4.8)
    figure.colorbar(
        region_matrix(figure.subplots(), matrix, limit), label="Mean weight", shrink=0.8
    )
    caption = (
        f"The weight that {results.labels[method]} gave each edge, as the mean over folds. "
        f"{colours} {NUMBERED}"
    )
    figures.add("fig5_matrix", "The weights", caption, figure)

    figure, scale = figures.new(2.4), ("Mean weight", DIVERGING, -limit, limit)
    (axes,) = figures.brain_panels(figure, [wrapped(results.title, 90)], scale)
    strongest = weight_matrix(ranked.head(count), len(regions))
    draw_edges(axes, strongest, limit, results.positions(regions), regions)
    caption = f"The {count} edges of most weight, taken from either group in turn. {colours}"
    figures.add("fig5_edges", "The strongest edges", caption, figure)


def as_tuned(sweep: pd.DataFrame, choices: pd.DataFrame) -> pd.DataFrame:
    """The sweep where its other settings are those that tuning chose most often.

    A mean over them would mix N2EN's right direction with its wrong one.
    """
    others = [name for name in sweep if name in choices and name not in SWEPT]
    if not others:
        return sweep
    usual = choices[others].value_counts(sort=False).idxmax()
    return sweep[(sweep[others] == list(usual)).all(axis=1)]


def draw(results: Results, figures: FigureSet) -> None:
    sweeps = {m: as_tuned(results.sweep(m), results.choices(m)) for m in results.paper.sweeps}
    if of_networks := {method: sweeps[method] for method in NETWORK_METHODS if method in sweeps}:
        thresholds(of_networks, results, figures)
    if of_selectors := {m: sweep for m, sweep in sweeps.items() if m not in NETWORK_METHODS[1:]}:
        selectors(of_selectors, results, figures)
    if (method := selector(results)) and results.beats_chance(method):
        weights(results, figures, method)


def pipeline(contrasts: list[Results], figures: FigureSet) -> None:
    results = contrasts[0]
    method, rows = results.paper.methods[0], pipeline_figure.rows_by_group(results)
    networks = results.features(method)["correlations"][rows]
    regions, edges = networks.shape[1], networks[:, *np.triu_indices(networks.shape[1], 1)]
    stages = [
        pipeline_figure.people(contrasts, figures),
        pipeline_figure.correlations(networks),
        Stage(
            "Features",
            part_lines(results, method, Role.FEATURES),
            pipeline_figure.standardised(edges),
            is_fitted=True,
        ),
    ]
    pictures = "the groups' sizes; the mean network; people by the edges that features come from"
    selection, model = (part_lines(results, method, role) for role in (Role.SELECTION, Role.MODEL))
    if method == selector(results):
        lines = selection + pipeline_figure.kept(results, method, edges.shape[1])
        picture = pipeline_figure.matrix(weight_matrix(results.selected_features(method), regions))
        stages.append(Stage(f"Selection: {results.labels[method]}", lines, picture, is_fitted=True))
        pictures += "; the mean weights"
    else:
        model = selection + model
    stages.append(pipeline_figure.held_out(results, method, figures, "Classifier", model))
    pipeline_figure.draw(stages, results, figures, pictures)


def overview(contrasts: list[Results], figures: FigureSet) -> None:
    pipeline(contrasts, figures)
    norms(figures)
