"""Edges drawn on the brain or, where regions have no known place, around a circle."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize

from boldsift.arrays import Array
from boldsift.report.figures import GREY

DIVERGING = "RdBu_r"


def strongest(matrix: Array, count: int) -> Array:
    """The symmetric matrix with only its `count` largest edges by size."""
    upper = np.triu(matrix, 1)
    kept = np.zeros_like(upper)
    top = np.argsort(-np.abs(upper), axis=None)[:count]
    kept.flat[top] = upper.flat[top]
    return kept + kept.T


def _on_circle(axes: Axes, edges: Array, limit: float, regions: Array) -> None:
    used = np.flatnonzero(edges.any(0))
    angles = np.linspace(0, 2 * np.pi, len(used), endpoint=False)
    points = np.zeros((len(edges), 2))
    points[used] = np.column_stack([np.cos(angles), np.sin(angles)])
    for pair in np.argwhere(np.triu(edges)):
        colour = colormaps[DIVERGING](Normalize(-limit, limit)(edges[tuple(pair)]))
        axes.plot(*points[pair].T, color=colour)
    axes.plot(*points[used].T, "o", color=GREY, markersize=2)
    for at in used if len(used) <= 24 else []:
        side = "left" if points[at, 0] >= 0 else "right"
        axes.text(
            1.1 * points[at, 0], 1.1 * points[at, 1], regions[at], size=5.5, ha=side, va="center"
        )
    axes.set(xlim=(-2.2, 2.2), ylim=(-1.2, 1.2), aspect="equal")


def draw_edges(
    axes: Axes, edges: Array, limit: float, positions: Array | None, regions: Array
) -> None:
    """The layout must be frozen first: nilearn lays its own axes over these."""
    if positions is None:
        return _on_circle(axes, edges, limit, regions)
    from nilearn.plotting import plot_connectome

    used = np.flatnonzero(edges.any(0)) if edges.any() else np.arange(len(edges))
    plot_connectome(
        edges[np.ix_(used, used)], positions[used], axes=axes, figure=axes.figure,
        display_mode="lzr", node_color=GREY, node_size=6, edge_cmap=DIVERGING, edge_vmin=-limit,
        edge_vmax=limit, edge_kwargs={"linewidth": 1.6}, colorbar=False,
    )  # fmt: skip
    return None
