"""A method's patterns, or its importances: on the brain, and by name."""

import math

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure, SubFigure

from boldsift.parts.base import grouped
from boldsift.report.connectome import DIVERGING, UNSIGNED, Graph, draw_graph
from boldsift.report.explaining.findings import Findings, RankedRow, featured
from boldsift.report.explaining.stability import stability_words
from boldsift.report.figures import GREY, FigureSet, legend_label
from boldsift.report.results import Results
from boldsift.report.words import shortened

BRAIN_HEIGHT = 2.0  # inches
ROW_HEIGHT, ROWS_MARGIN = 0.14, 0.75
MOST_ON_BRAIN = 15
HEADROOM = 1.15  # keeps the strongest colour from turning black


def _graph(findings: list[RankedRow], is_signed: bool) -> Graph | None:
    """Those with a place. Where none has one, edges go around a circle."""
    placed = [each for each in findings[:MOST_ON_BRAIN] if each.places]
    shown = placed or [each for each in findings[:MOST_ON_BRAIN] if len(each.ends) == 2]
    if not shown:
        return None
    nodes: dict[str, tuple[list[int], float]] = {}
    edges = []
    for finding in shown:
        value = finding.value if is_signed else abs(finding.value)
        if len(finding.ends) == 1:
            nodes[finding.name] = finding.places[0], value
        else:
            edges.append((finding.ends, value))
            for end, place in zip(finding.ends, finding.places or [[], []]):
                nodes.setdefault(end, (place, np.nan))
    names = list(nodes)
    return Graph(
        names=names,
        positions=np.array([place for place, _ in nodes.values()]) if placed else None,
        node_values=np.array([value for _, value in nodes.values()]),
        ends=np.array([list(map(names.index, ends)) for ends, _ in edges], int).reshape(-1, 2),
        edge_values=np.array([value for _, value in edges]),
        colours=DIVERGING if is_signed else UNSIGNED,
    )


def _name_rows(axes: Axes, findings: list[RankedRow], title: str) -> None:
    """The first is on top."""
    short = iter(shortened([end for finding in findings for end in finding.ends], 32))
    labels = [
        " to ".join(next(short) for _ in each.ends) + (f" ({each.task})" if each.task else "")
        for each in findings
    ]
    axes.set_yticks(range(len(findings)), labels, size=7)
    axes.tick_params("y", length=0)
    axes.set_ylim(len(findings) - 0.4, -0.6)
    axes.set_title(title, loc="left")
    axes.locator_params("x", nbins=4)


def _limit(findings: list[RankedRow]) -> float:
    return HEADROOM * max(abs(finding.value) for finding in findings) or 1


def _patterns(axes: Axes, leading: list[RankedRow], groups: list[str], figures: FigureSet) -> None:
    rows, values = range(len(leading)), np.array([finding.value for finding in leading])
    for group in groups:
        of_group = [finding.row[f"pattern_{group}"] for finding in leading]
        colour, label = figures.group_colour(group), legend_label(group)
        axes.plot(of_group, rows, "o", markersize=4, color=colour, label=label)
    if not groups:
        scale = Normalize(-_limit(leading), _limit(leading))
        axes.barh(rows, values, 0.7, color=colormaps[DIVERGING](scale(values)))
    axes.axvline(0, color="black", linewidth=0.6)
    axes.set_xlabel("Pattern")


def _stabilities(axes: Axes, leading: list[RankedRow]) -> None:
    rows = range(len(leading))
    found, null = ([each.row[key] for each in leading] for key in ("stability", "null_stability"))
    axes.barh(rows, null, 0.7, color="#d1d5db", label="Shuffled labels")
    axes.plot(found, rows, "o", color="black", markersize=3.5, label="True labels", clip_on=False)
    axes.set(xlim=(0, 1), xticks=[0, 0.5, 1], xlabel="Stability")
    axes.tick_params("y", length=0)


def _summed(part: Figure | SubFigure, levels: dict[str, list[RankedRow]], measure: str) -> None:
    for axes, (title, findings) in zip(part.subplots(1, 2), levels.items()):
        rows = range(len(findings))
        axes.barh(rows, [finding.value for finding in findings], 0.7, color="#9ca3af")
        if "importance_low" in findings[0].row:
            ends = ([each.row[f"importance_{end}"] for each in findings] for end in ("low", "high"))
            axes.hlines(rows, *ends, color="black", linewidth=0.8)
            axes.axvline(0, color=GREY, linewidth=0.6)
        _name_rows(axes, findings, title)
        axes.set_xlabel(measure)
    if len(levels) == 1:
        part.axes[-1].axis("off")


def _of_each_sort(findings: list[RankedRow], count: int) -> list[RankedRow]:
    """Edges and bands get half of the places each, since a mean over many edges is never large."""
    sorts = grouped(findings, lambda finding: bool(finding.task)).values()
    return [finding for of_sort in sorts for finding in of_sort[: math.ceil(count / len(sorts))]]


def _explanation(findings: Findings, figures: FigureSet) -> Figure | None:
    count = findings.results.settings.top_n
    regions = findings.regions
    if findings.has_patterns and all(region.row["count"] == 1 for region in regions):
        regions = []  # they are the features
    levels = {"Regions": _of_each_sort(regions, count)}
    levels["Networks"] = _of_each_sort(findings.networks, count)
    levels = {title: listed for title, listed in levels.items() if listed}
    leading = findings.features[:count] if findings.has_patterns else []
    on_brain = leading or [finding for finding in regions[:count] if finding.value > 0]
    graph = _graph(on_brain, findings.is_signed)
    lists = {"features": len(leading), "summed": max(map(len, levels.values()), default=0)}
    heights = {"brain": BRAIN_HEIGHT} if graph else {}
    heights |= {name: ROWS_MARGIN + ROW_HEIGHT * rows for name, rows in lists.items() if rows}
    if not heights:
        return None
    figure = figures.new(sum(heights.values()))
    rows = figure.subfigures(len(heights), squeeze=False, height_ratios=list(heights.values()))
    parts = dict(zip(heights, rows[:, 0]))
    if graph:
        draw_graph(parts["brain"].subplots(), graph, _limit(on_brain))
    if leading:
        left, right = parts["features"].subplots(1, 2, sharey=True, width_ratios=[3, 2])
        _patterns(left, leading, findings.groups, figures)
        _stabilities(right, leading)
        _name_rows(left, leading, "Features")
        parts["features"].legend(loc="outside right center", handlelength=1.2)
    if "summed" in parts:
        measure = "Root mean square pattern" if findings.has_patterns else "Importance"
        _summed(parts["summed"], levels, measure)
    return figure


def draw(results: Results, figures: FigureSet) -> None:
    for findings in (Findings(results, method) for method in featured(results)):
        if not (figure := _explanation(findings, figures)):
            continue
        if findings.has_patterns:
            name, title = "patterns", f"The patterns of {findings.label}"
            caption = (
                "A pattern is the covariance of a feature with the score of the model that was "
                "fitted on everyone, both in standard deviations (Haufe et al. 2014). "
                f"{findings.directions} {stability_words(has_patterns=True)}"
            )
        else:
            name, title = "importance", f"What {findings.label} relies on"
            caption = (
                "Importance is what the held-out score loses of its correlation with the target "
                "when the features of a region or network are replaced by another person's. Lines "
                "are 95% intervals, not corrected for the choice of the largest."
            )
        figures.add(f"{name}_{findings.method}", title, caption, figure)
