"""Named edges and regions on the brain or, where they have no known place, around a circle."""

from dataclasses import dataclass

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize

from boldsift.arrays import Array
from boldsift.report.figures import GREY
from boldsift.report.glass import glass_brains
from boldsift.report.words import LONGEST_NAME, shortened

DIVERGING = "RdBu_r"
UNSIGNED = "PuOr"  # sizes take its purple half, which no sign has
NAME_SIZE = 6.5  # points
NAME_SPACING = 14  # mm in the brain, at most
NAME_MARGIN = 6  # mm between the brain and the names


@dataclass(frozen=True)
class Graph:
    """Nodes, some of which are joined by edges. NaN is the value of a node that is only an end."""

    names: list[str]
    positions: Array | None  # (nodes, 3), in MNI millimetres
    node_values: Array
    ends: Array  # (edges, 2)
    edge_values: Array
    colours: str = DIVERGING


def _draw_at(axes: Axes, graph: Graph, points: Array, limit: float) -> None:
    """The strongest lie on top."""
    colours, scale = colormaps[graph.colours], Normalize(-limit, limit)
    order = np.argsort(np.abs(graph.edge_values))
    values = graph.edge_values[order]
    lines = LineCollection(
        list(points[graph.ends[order]]),
        colors=colours(scale(values)),
        linewidths=0.8 + 1.2 * np.abs(values) / limit,
        capstyle="round",
        zorder=3,
    )
    axes.add_collection(lines, autolim=False)
    is_end = np.isnan(graph.node_values)
    x, y = points.T
    axes.scatter(x[is_end], y[is_end], s=7, color="#333333", linewidths=0, zorder=4)
    order = np.flatnonzero(~is_end)[np.argsort(np.abs(graph.node_values[~is_end]))]
    values = graph.node_values[order]
    axes.scatter(
        x[order],
        y[order],
        s=15 + 55 * np.abs(values) / limit,
        color=colours(scale(values)),
        edgecolors="#333333",
        linewidths=0.4,
        zorder=5,
    )


def _name_at_sides(axes: Axes, points: Array, names: list[str]) -> None:
    """A column of names on each side of the brain, in their nodes' order from top to bottom."""
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    on_left = points[:, 0] < (left + right) / 2
    for side, x, alignment in (
        (on_left, left - NAME_MARGIN, "right"),
        (~on_left, right + NAME_MARGIN, "left"),
    ):
        nodes = np.flatnonzero(side)[np.argsort(points[side, 1], kind="stable")]
        spacing = min(NAME_SPACING, (top - bottom) / max(1, len(nodes)))
        levels = (bottom + top) / 2 + spacing * (np.arange(len(nodes)) - (len(nodes) - 1) / 2)
        leaders = [[(x, y), points[node]] for node, y in zip(nodes, levels)]
        lines = LineCollection(leaders, colors=GREY, linewidths=0.5, linestyles=":", clip_on=False)
        axes.add_collection(lines, autolim=False)
        for node, y in zip(nodes, levels):
            axes.text(x, y, f" {names[node]} ", size=NAME_SIZE, ha=alignment, va="center")


def _on_brain(axes: Axes, graph: Graph, positions: Array, limit: float) -> None:
    """Seen through the brain from the left, and from above."""
    for direction, bounds in (("l", (0, 0, 0.31, 1)), ("z", (0.53, 0, 0.25, 1))):
        panel = axes.inset_axes(bounds)
        (view,) = glass_brains(panel, direction)
        points = view.project(positions)
        _draw_at(panel, graph, points, limit)
    _name_at_sides(panel, points, shortened(graph.names))


def _on_circle(axes: Axes, graph: Graph, limit: float) -> None:
    """The nodes are evenly spaced from top to bottom, so that their names do not touch."""
    count = len(graph.names)
    on_left = np.arange(count) < count / 2
    heights = np.concatenate(
        [np.linspace(1, -1, side.sum() + 2)[1:-1] for side in (on_left, ~on_left)]
    )
    points = np.column_stack([np.where(on_left, -1, 1) * np.sqrt(1 - heights**2), heights])
    _draw_at(axes, graph, points, limit)
    for (x, y), name in zip(points, shortened(graph.names, 2 * LONGEST_NAME)):
        alignment = "right" if x < 0 else "left"
        axes.text(x, y, f"   {name}   ", size=NAME_SIZE, ha=alignment, va="center")
    axes.set(xlim=(-3, 3), ylim=(-1.05, 1.05), aspect="equal")


def draw_graph(axes: Axes, graph: Graph, limit: float) -> None:
    """It wants axes as wide as a page and two inches high, which hold 15 edges."""
    axes.axis("off")
    if graph.positions is None:
        _on_circle(axes, graph, limit)
    else:
        _on_brain(axes, graph, graph.positions, limit)


def draw_edges(
    axes: Axes, edges: Array, limit: float, positions: Array | None, regions: Array
) -> None:
    """The entries of a symmetric matrix that are not 0."""
    used = np.flatnonzero(edges.any(0))
    among = np.triu(edges[np.ix_(used, used)])
    graph = Graph(
        names=regions[used].tolist(),
        positions=None if positions is None else positions[used],
        node_values=np.full(len(used), np.nan),
        ends=np.argwhere(among),
        edge_values=among[among != 0],
    )
    draw_graph(axes, graph, limit)
