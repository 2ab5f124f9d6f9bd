"""Figs. 1 to 4."""

import numpy as np
from matplotlib.patches import Rectangle

from boldsift.arrays import Array
from boldsift.report.adjusting import adjustment_note
from boldsift.report.connectome import DIVERGING, draw_edges, strongest
from boldsift.report.figures import FigureSet
from boldsift.report.performance_figures import plot_roc
from boldsift.report.results import Results, members
from boldsift.report.rule_graph import rule_graph
from boldsift.report.ssn.networks import differing_regions, in_words, shown_network, tested_network
from boldsift.storage import read_arrays

MAGNIFIED = 20
SHOWN_EDGES = 100
COLUMNS = 3


def curves(contrasts: list[Results], figures: FigureSet) -> None:
    columns = min(COLUMNS, len(contrasts))
    rows = -(-len(contrasts) // columns)
    figure = figures.new(2.45 * rows + 0.8, max(3.6, 2.4 * columns))
    for at, results in enumerate(contrasts, 1):
        plot_roc(figure.add_subplot(rows, columns, at), results, figures)
    handles = figure.axes[0].get_legend_handles_labels()[0]
    labels = list(contrasts[0].labels.values())
    figure.legend(
        handles,
        labels,
        loc="outside upper center",
        ncols=-(-len(labels) // (2 if columns > 1 else 4)),
        handlelength=2.6,
    )
    caption = "Colour tells the reducer and the line's pattern the network. Table 1 has the areas."
    figures.add("fig2_roc", "ROC curves", caption, figure)


def matrices(means: dict[str, Array], words: str, figures: FigureSet) -> None:
    figure = figures.new(4.5, min(7.2, 0.9 + 2.1 * len(means)))
    limit = np.percentile(np.abs(list(means.values())), 99.5) or 1
    for (near, whole), (group, mean) in zip(figure.subplots(2, len(means)).T, means.items()):
        side = min(MAGNIFIED, len(mean))
        for axes, size in ((near, side), (whole, len(mean))):
            edges = (0.5, size + 0.5, size + 0.5, 0.5)
            image = axes.imshow(
                mean[:size, :size], DIVERGING, vmin=-limit, vmax=limit, extent=edges
            )
            axes.locator_params(integer=True, nbins=4)
        whole.add_patch(Rectangle((0.5, 0.5), side, side, fill=False, linewidth=0.8))
        near.set_title(group)
        whole.set_xlabel("Region")
    figure.colorbar(image, ax=figure.axes, label="Mean weight", shrink=0.6, extend="both")
    caption = (
        f"Each group's mean network ({words}), with the boxed corner magnified above it. Regions "
        "are numbered in the order of the used rows of regions.tsv."
    )
    figures.add("fig3_matrices", "Network matrices", caption, figure)


def connectomes(
    contrasts: list[Results], means: dict[str, Array], regions: Array, name: str, figures: FigureSet
) -> None:
    shown = {group: strongest(mean, SHOWN_EDGES) for group, mean in means.items()}
    limit, positions = np.abs(list(shown.values())).max() or 1, contrasts[0].positions(regions)
    figure = figures.new(1.75 * len(means) + 0.2, 6.2)
    panels = figures.brain_panels(figure, list(shown), ("Mean weight", DIVERGING, -limit, limit))
    for axes, edges in zip(panels, shown.values()):
        draw_edges(axes, edges, limit, positions, regions)
    caption = f"The {SHOWN_EDGES} strongest edges of each group's mean network ({in_words(name)})."
    figures.add("fig4_connectomes", "Connectomes", caption, figure)


def differences(contrasts: list[Results], name: str, figures: FigureSet) -> None:
    columns = min(COLUMNS, len(contrasts))
    rows = -(-len(contrasts) // columns)
    figure = figures.new(rows * (0.9 + 0.16 * contrasts[0].settings.top_n), max(3.6, 2.4 * columns))
    for at, results in enumerate(contrasts, 1):
        axes, top = figure.add_subplot(rows, columns, at), differing_regions(results, name)
        labels = [row["region"] + " *" * bool(row["p"] < 0.05) for row in top]
        colours = [figures.group_colour(int(row["t"] < 0)) for row in top]
        axes.barh(range(len(top)), [row["t"] for row in top], color=colours)
        axes.set_yticks(range(len(top)), labels, size=6.5)
        axes.axvline(0, color="black", linewidth=0.6)
        axes.set_title(results.title, size=8, loc="right")
        axes.set_xlabel("t")
        axes.invert_yaxis()
    caption = (
        f"The regions whose clustering coefficient differs most ({in_words(name)}; smoothing would "
        "make people depend on one another). Positive t is higher in the first group; an asterisk "
        "marks p < 0.05 after Holm's correction over regions." + adjustment_note(contrasts[0])
    )
    figures.add("fig4_differences", "The regions that differ most", caption, figure)


def overview(contrasts: list[Results], figures: FigureSet) -> None:
    name = shown_network(contrasts)
    saved = read_arrays(contrasts[0].cohort.networks(name, contrasts[0].settings.filter_folder))
    means = {
        g: saved["networks"][rows].mean(0) for g, rows in members(contrasts, saved["ids"]).items()
    }
    rule_graph(figures)
    curves(contrasts, figures)
    matrices(means, in_words(name), figures)
    connectomes(contrasts, means, saved["regions"], name, figures)
    differences(contrasts, tested_network(contrasts), figures)
