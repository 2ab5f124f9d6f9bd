"""What the figures that sweep a parameter share."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.image import AxesImage


def caveat(sweep: pd.DataFrame) -> str:
    return (
        f"From a separate {sweep.folds.max()}-fold cross-validation without tuning: its best point "
        "is optimistic, and is not a result."
    )


def accuracy_grid(sweep: pd.DataFrame, down: str, across: str) -> pd.DataFrame:
    """In percent, by two parameters, as the mean over any others."""
    return 100 * sweep.pivot_table("accuracy", down, across)


def _as_fraction(value: float) -> str:
    return f"1/{1 / value:g}" if value and 1 / value in (2, 4, 8, 16, 32, 64) else f"{value:g}"


def heat_map(
    axes: Axes, grid: pd.DataFrame, scale: list[pd.DataFrame], fractions: bool = True
) -> AxesImage:
    """The colours span all the grids in `scale`."""
    everything = pd.concat(scale).to_numpy()
    low, high = everything.min() - 0.5, everything.max() + 0.5
    image = axes.imshow(grid, origin="lower", aspect="auto", vmin=low, vmax=high)
    show = _as_fraction if fractions else "{:g}".format
    turned = 90 if len(grid.columns) > 6 else 0
    axes.set_xticks(range(len(grid.columns)), map(show, grid.columns), size=7, rotation=turned)
    axes.set_yticks(range(len(grid)), map(show, grid.index), size=7)
    return image
