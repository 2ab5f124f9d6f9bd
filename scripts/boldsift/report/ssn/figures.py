"""Figs. 1 to 4."""

import numpy as np
from matplotlib.patches import Patch, Rectangle

from boldsift.evaluation.metrics import SIGNIFICANT
from boldsift.report import pipeline_figure
from boldsift.report.adjusting import adjustment_note
from boldsift.report.connectome import DIVERGING, draw_edges
from boldsift.report.figures import COLOURS, PAGE_WIDTH, FigureSet, wrapped
from boldsift.report.matrices import NUMBERED, region_matrix
from boldsift.report.pipeline_figure import Stage, part_lines
from boldsift.report.results import Results
from boldsift.report.roc import add_curves
from boldsift.report.ssn.networks import (
    clustering_of,
    differing_edges,
    differing_regions,
    in_words,
    members,
    networks_of,
    shown_network,
    tested_network,
)
from boldsift.report.words import shortened
from boldsift.settings.describing import Role

MAGNIFIED = 20
COLUMNS = 3
# The columns of selections.tsv that count a reducer's outputs.
LAYERS = {"components": "Components", "hidden": "Layer 1", "hidden2": "Layer 2", "features": "Kept"}


def pipeline(contrasts: list[Results], name: str, figures: FigureSet) -> None:
    results = contrasts[0]
    method, rows = results.paper.methods[0], pipeline_figure.rows_by_group(results)
    measured = clustering_of(results, name)
    clustering = measured["clustering"][rows]
    regions, is_fitted = clustering.shape[1], name != "pearson"
    networks = pipeline_figure.matrix(networks_of(results, name)["networks"][rows].mean(0))
    about = [in_words(name), f"{regions} regions", f"Density {measured['density'].mean():.0%}"]
    if is_fitted:
        about.append("Fitted jointly, without labels")
    chosen = results.choices(method).filter(LAYERS).dropna(axis=1).rename(columns=LAYERS)
    sizes = {"Input": regions} | {words: int(chosen[words].mode()[0]) for words in chosen}
    layers = {f"{words}: {size}": size for words, size in sizes.items()}
    stages = [
        pipeline_figure.people(contrasts, figures),
        Stage("Networks", about, networks, is_fitted),
        Stage(
            "Clustering",
            ["One weighted clustering coefficient per region"],
            pipeline_figure.standardised(clustering),
            is_fitted,
        ),
        Stage(
            "Reduction",
            part_lines(results, method, Role.SELECTION),
            pipeline_figure.bars(layers, COLOURS[:1], max(sizes.values())),
            is_fitted=True,
        ),
        pipeline_figure.held_out(
            results, method, figures, "Classifier", part_lines(results, method, Role.MODEL)
        ),
    ]
    pictures = (
        "the groups' sizes; the mean network and people by regions, both from a fit of the whole "
        "cohort; the number of features"
    )
    pipeline_figure.draw(stages, results, figures, pictures)


def matrices(contrasts: list[Results], name: str, figures: FigureSet) -> None:
    saved = networks_of(contrasts[0], name)
    groups = members(contrasts, saved["ids"])
    means = {group: saved["networks"][rows].mean(0) for group, rows in groups.items()}
    figure = figures.new(4.3, min(PAGE_WIDTH, 1.1 + 2.05 * len(means)))
    limit = np.percentile(np.abs(list(means.values())), 99.5) or 1
    for (near, whole), (group, mean) in zip(figure.subplots(2, len(means)).T, means.items()):
        side = min(MAGNIFIED, len(mean))
        region_matrix(near, mean[:side, :side], limit)
        image = region_matrix(whole, mean, limit)
        whole.add_patch(Rectangle((0.5, 0.5), side, side, fill=False, linewidth=0.8))
        near.set(title=wrapped(group), xlabel="")
    figure.colorbar(image, ax=figure.axes, label="Mean weight", shrink=0.6, extend="both", pad=0.02)
    caption = (
        f"Each group's mean network ({in_words(name)}), with the boxed corner magnified above it. "
        + NUMBERED
    )
    figures.add("fig3_matrices", "Network matrices", caption, figure)


def _how_tested(contrasts: list[Results], name: str) -> str:
    return (
        f"by Student's t ({in_words(name)}; smoothing would make people depend on one another). "
        "Positive t is higher in the group that is named first." + adjustment_note(contrasts[0])
    )


def connectomes(contrasts: list[Results], name: str, figures: FigureSet) -> None:
    saved = networks_of(contrasts[0], name)
    edges, significant = zip(*(differing_edges(each, saved["networks"]) for each in contrasts))
    titles = [
        f"{wrapped(results.title, 60)}: {count} of {np.count_nonzero(matrix) // 2} significant"
        for results, matrix, count in zip(contrasts, edges, significant)
    ]
    limit, positions = np.abs(edges).max() or 1, contrasts[0].positions(saved["regions"])
    figure = figures.new(2.1 * len(contrasts) + 0.3)
    panels = figures.brain_panels(figure, titles, ("t", DIVERGING, -limit, limit))
    for axes, matrix in zip(panels, edges):
        draw_edges(axes, matrix, limit, positions, saved["regions"])
    caption = (
        f"The edges in which the groups' networks differ most, {_how_tested(contrasts, name)} "
        "Significant is p < 0.05 after Holm's correction over edges."
    )
    figures.add("fig4_connectomes", "The edges that differ most", caption, figure)


def differences(contrasts: list[Results], name: str, figures: FigureSet) -> None:
    height = 0.8 + 0.16 * contrasts[0].settings.top_n
    figure, panels = figures.panels(len(contrasts), COLUMNS, height, 3.2)
    for axes, results in zip(panels, contrasts):
        top = differing_regions(results, name)
        marks = np.where(top.p < SIGNIFICANT, " *", "")
        labels = [region + mark for region, mark in zip(shortened(top.region.tolist()), marks)]
        higher = np.where(top.t > 0, results.positive, results.negative)
        axes.barh(range(len(top)), top.t, color=list(map(figures.group_colour, higher)))
        axes.set_yticks(range(len(top)), labels, size=7)
        axes.axvline(0, color="black", linewidth=0.6)
        axes.set_title(wrapped(results.title), size=8)
        axes.set_xlabel("t of clustering")
        axes.invert_yaxis()
    groups = dict.fromkeys(group for results in contrasts for group in results.names)
    key = [
        Patch(color=figures.group_colour(group), label=wrapped(f"Higher in {group}"))
        for group in groups
    ]
    figure.legend(handles=key, loc="outside upper center", ncols=min(COLUMNS, len(contrasts)))
    caption = (
        f"The regions whose clustering coefficient differs most, {_how_tested(contrasts, name)} "
        "An asterisk marks p < 0.05 after Holm's correction over regions."
    )
    figures.add("fig4_differences", "The regions that differ most", caption, figure)


def overview(contrasts: list[Results], figures: FigureSet) -> None:
    shown, tested = shown_network(contrasts), tested_network(contrasts)
    pipeline(contrasts, shown_network(contrasts[:1]), figures)
    add_curves("fig2_roc", contrasts, figures)
    matrices(contrasts, shown, figures)
    connectomes(contrasts, tested, figures)
    differences(contrasts, tested, figures)
