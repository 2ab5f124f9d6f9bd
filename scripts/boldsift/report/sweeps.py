"""What the figures that sweep a parameter share."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from boldsift.arrays import Array
from boldsift.storage import Record


def caveat(sweep: list[Record]) -> str:
    return (
        f"From a separate {sweep[0]['folds']}-fold cross-validation without tuning: its best point "
        "is optimistic, and is not a result."
    )


@dataclass(frozen=True)
class SweepGrid:
    rows: list[str]
    columns: list[str]
    accuracy: Array


def grid_of(sweep: list[Record], down: str, across: str, **fixed: str) -> SweepGrid:
    """Accuracy by two parameters, as the mean over any others that are not fixed."""
    kept = [row for row in sweep if all(row[name] == value for name, value in fixed.items())]
    rows, columns = (sorted({row[name] for row in kept}, key=float) for name in (down, across))
    cells = [
        [
            np.mean([row["accuracy"] for row in kept if (row[down], row[across]) == (y, x)])
            for x in columns
        ]
        for y in rows
    ]
    return SweepGrid(rows, columns, np.array(cells))


def _tick(value: str) -> str:
    inverse = 1 / float(value) if float(value) else 0.0
    return f"1/{inverse:g}" if inverse in (2, 4, 8, 16, 32, 64) else value


def heat_map(
    axes: Axes, grid: SweepGrid, scale: list[SweepGrid], fractions: bool = True
) -> AxesImage:
    """The colours span all the grids in `scale`."""
    low, high = (
        min(each.accuracy.min() for each in scale),
        max(each.accuracy.max() for each in scale),
    )
    image = axes.imshow(
        grid.accuracy, origin="lower", aspect="auto", vmin=low - 0.005, vmax=high + 0.005
    )
    show = _tick if fractions else str
    axes.set_xticks(
        range(len(grid.columns)),
        map(show, grid.columns),
        size=6.5,
        rotation=90 * (len(grid.columns) > 5),
    )
    axes.set_yticks(range(len(grid.rows)), map(show, grid.rows), size=6.5)
    return image
