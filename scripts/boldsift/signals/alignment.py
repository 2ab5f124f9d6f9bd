"""How well a mean BOLD image lies on the template. The score knows nothing of groups.

White matter is darker than grey matter and CSF in a BOLD scan, so the image's fine detail should
mirror the template's white matter. The brain's outline is left out: it can match with the inside
more than a centimetre off.
"""

from functools import cache

import numpy as np

from boldsift.arrays import Array
from boldsift.formats.images import Grid, Volume
from boldsift.signals.atlas import template
from boldsift.signals.smoothing import coarsened, finite, smoother

ALIGNED = 0.13  # real scans have scored 0.19 or more, and failed fits 0.11 or less
DETAIL = (5.0, 15.0)  # the widths at half maximum, in mm, of the finest and the coarsest detail
SMALLEST_PART = 50_000  # cubic mm of the inner brain that can be judged
ENOUGH_BRAIN = 0.6  # of the inner brain; over less, a correlation is more easily chance
FLAT = 0.05  # the spread of the log image, below which each voxel was scaled to one mean


@cache
def _landmarks() -> tuple[Volume, Volume]:
    """The inner brain, and the white matter."""
    brain, white = (template(name).values[::2, ::2, ::2] for name in ("t1", "wm"))
    grid = Grid(brain.shape, template("t1").grid.affine @ np.diag([2, 2, 2, 1]))
    blurred = coarsened(Volume(brain > 0, grid), 2, 10)
    return Volume(blurred.values > 0.95, grid), coarsened(Volume(white, grid), 2, 2.5)


def _detail(values: Array, inside: Array, grid: Grid) -> Array:
    smoothers = (smoother(grid, width) for width in DETAIL)
    fine, coarse = (each(values * inside)[inside] / each(inside)[inside] for each in smoothers)
    detail = fine - coarse
    # Vessels and dropout would otherwise outweigh the tissues.
    limit = 4 * np.median(np.abs(detail))
    return detail.clip(-limit, limit)


def alignment_score(mean: Array, mask: Array, grid: Grid) -> float | None:
    """A correlation: 0.2 to 0.5 for aligned real scans, and about 0 for anything else.

    `mean` and `mask` are flat. None where the scan has no mean image to judge, because each
    voxel's mean was taken away or scaled to one value.
    """
    mean, mask = finite(mean), mask.astype(bool)
    if not mask.any():
        return 0.0
    typical = np.median(mean[mask])
    if np.mean(mean[mask] <= 0) > 0.25:
        return None
    inner, white = _landmarks()
    inside = mask & inner.on(grid) & (mean > 0.1 * typical)
    judged = inside.sum() * grid.voxel_sizes.prod()
    if judged < SMALLEST_PART:
        return 0.0
    logarithm = np.log(np.where(inside, mean / typical, 1))
    if np.subtract(*np.percentile(logarithm[inside], [90, 10])) < FLAT:
        return None
    details = [_detail(values, inside, grid) for values in (logarithm, -white.on(grid))]
    if not all(map(np.any, details)):
        return 0.0
    share = judged / (inner.values.sum() * inner.grid.voxel_sizes.prod())
    return float(np.corrcoef(details)[0, 1] * np.sqrt(min(1, share / ENOUGH_BRAIN)))
