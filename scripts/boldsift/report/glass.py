"""Glass brains: nilearn's outlines in one ordinary axes.

nilearn's own plots make a patch of every curve, which takes seconds. Here a view is one collection.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib import metadata

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from boldsift.arrays import Array
from boldsift.storage import read_json

OUTLINES = "nilearn/plotting/glass_brain_files/brain_schematics_{}.json"
GAP = 8  # mm between views
THINNER = 0.4  # than nilearn's lines, which are meant for larger figures
CURVES = {2: Path.LINETO, 3: Path.CURVE3, 4: Path.CURVE4}  # by their number of points
# Each drawing's two MNI axes, and nilearn's scale and shift from its units to millimetres.
DRAWINGS = {
    "side": ((1, 2), (0.38, 0.38), (-108, -70)),
    "back": ((0, 2), (0.39, 0.39), (-73, -73)),
    "top": ((0, 1), (0.36, 0.37), (-71, -107)),
}
# By nilearn's letters: the drawing, and the sign of x in the hemisphere that it shows, or 0.
DIRECTIONS = {"l": ("side", -1), "y": ("back", 0), "r": ("side", 1), "z": ("top", 0)}
Extent = tuple[float, float, float, float]


@dataclass(frozen=True)
class View:
    across: tuple[int, int]  # the MNI axes that run right and up
    hemisphere: int
    placement: Affine2D  # from millimetres to the axes' data

    def project(self, positions: Array) -> Array:
        return self.placement.transform(positions[:, self.across])

    def shows(self, positions: Array) -> Array:
        return positions[:, 0] * self.hemisphere >= 0

    def largest(self, positions: Array, values: Array, size: float) -> tuple[Array, Extent]:
        """The largest value along each line of sight through voxels: an image, and its extent."""
        points, shown = self.project(positions), self.shows(positions)
        corner = points.min(0)
        cells = np.rint((points - corner) / size).astype(int)
        image = np.full(cells.max(0) + 1, np.nan)
        np.fmax.at(image, tuple(cells[shown].T), values[shown])
        left, bottom = corner - size / 2
        width, height = size * np.array(image.shape)
        return image.T, (left, left + width, bottom, bottom + height)


@cache
def _outline(drawing: str) -> dict[tuple[str, float], Path]:
    """In millimetres, by colour and width."""
    file = str(metadata.distribution("nilearn").locate_file(OUTLINES.format(drawing)))
    _, scale, shift = DRAWINGS[drawing]
    curves: dict[tuple[str, float], list[Array]] = defaultdict(list)
    for line in read_json(file)["paths"]:
        curves[line["edgecolor"], line["linewidth"]] += [item["pts"] for item in line["items"]]
    return {
        style: Path(
            np.concatenate(pieces) * scale + shift,
            [code for p in pieces for code in [Path.MOVETO] + [CURVES[len(p)]] * (len(p) - 1)],
        )
        for style, pieces in curves.items()
    }


def glass_brains(axes: Axes, directions: str) -> list[View]:
    """Side by side, from the left (l), behind (y), the right (r) or above (z). Units are mm."""
    views, left, tallest = [], 0.0, 0.0
    for drawing, hemisphere in map(DIRECTIONS.__getitem__, directions):
        outline = _outline(drawing)
        points = np.concatenate([path.vertices for path in outline.values()])
        middle, (width, height) = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0)
        placement = Affine2D().translate(*-middle).scale(hemisphere or 1, 1)
        placement.translate(left + width / 2, 0)
        lines = PathCollection(
            [path.transformed(placement) for path in outline.values()],
            edgecolors=[colour for colour, _ in outline],
            linewidths=[THINNER * thickness for _, thickness in outline],
            facecolors="none",
            capstyle="round",
            alpha=0.7,
        )
        axes.add_collection(lines, autolim=False)
        if not hemisphere:
            for letter, side in (("L", 0.08), ("R", 0.92)):
                axes.text(left + side * width, height / 2, letter, ha="center", va="top")
        views.append(View(DRAWINGS[drawing][0], hemisphere, placement))
        left, tallest = left + width + GAP, max(tallest, height)
    reach = (tallest + GAP) / 2
    axes.set(xlim=(-GAP / 2, left - GAP / 2), ylim=(-reach, reach), aspect="equal")
    axes.axis("off")
    return views
