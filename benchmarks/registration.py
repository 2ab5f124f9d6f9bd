"""Scans without a T1w, straight to the template, beside greedy: how often it works, and how fast.

Each of six real scans is fitted as it is, and turned by 30 degrees about each axis and moved by
60 mm. Times are of the fits alone, without start-up.
"""

from harness import DATA, report, timed  # isort: skip

import io
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from picsl_greedy import GreedyFloat3D

from boldsift.formats.images import Grid, Scan, Volume, mni_grid
from boldsift.preprocess.affine import about_centre, rotation
from boldsift.preprocess.person import estimate_motion
from boldsift.preprocess.registration import template_to_scan
from boldsift.preprocess.sampling import depth_inside, linear, moved
from boldsift.preprocess.templates import appearance, tissue
from boldsift.signals.alignment import ALIGNED, alignment_score
from boldsift.signals.smoothing import coarsened
from preprocessing import distance, save

GRID = mni_grid(3)
IN_BRAIN = linear(tissue("brain"), GRID.positions()) > 0.5
PAIR = "-i template.nii.gz scan.nii.gz -gm brain.nii.gz -m WNCC 2x2x2"


def short_scans() -> list[Path]:
    if not (paths := sorted(DATA.glob("raw/short/sub-*/func/*_bold.nii.gz"))):
        sys.exit(f"This needs {DATA}/raw/short: see docs/preprocessing.md.")
    return paths


def displacements(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    """Changes of a scan's header, by name. The first is none."""
    rng = np.random.default_rng(list(path.name.encode()))
    yield "as-taken", np.eye(4)
    for name, axis in zip("xyz", np.diag(rng.choice([-1, 1], 3))):
        shift = 60 * rotation(rng.normal(size=3))[0]
        yield f"turned-{name}", about_centre(rotation(np.radians(30) * axis), np.zeros(3), shift)


def with_greedy(*commands: str) -> np.ndarray:
    for command in commands:
        GreedyFloat3D().execute(
            f"-V 0 -threads 1 -a {PAIR} {command} -o fit.mat", out=io.StringIO()
        )
    return np.loadtxt("fit.mat")


ENGINES = {
    "boldsift": lambda scan: template_to_scan(scan, "bold"),
    "greedy": lambda scan: with_greedy("-dof 12 -ia-image-centers -n 100x50"),
    "greedy with a search": lambda scan: with_greedy(
        "-dof 7 -ia-image-centers -search 1000 30 10 -n 100x0", "-dof 12 -ia fit.mat -n 100x50"
    ),
}


def score(scan: Volume, transform: np.ndarray) -> float:
    points = moved(transform, GRID.positions())
    mask = IN_BRAIN & (depth_inside(scan.grid, points) > 0)
    return alignment_score(linear(scan, points), mask, GRID) or 0.0


def compare() -> None:
    save("template", coarsened(appearance("bold"), 4, 4))
    around = coarsened(tissue("brain"), 4, 12)
    save("brain", Volume(around.values > 0.12, around.grid))
    brain = GRID.positions()[IN_BRAIN]
    seconds, scores = ({name: [] for name in ENGINES} for _ in range(2))
    for path in short_scans():
        mean, places = estimate_motion(Scan(path))[0], {name: [] for name in ENGINES}
        for _, change in displacements(path):
            scan = Volume(mean.values, Grid(mean.grid.shape, change @ mean.grid.affine))
            save("scan", scan)
            for name, engine in ENGINES.items():
                taken, transform = timed(lambda engine=engine, scan=scan: engine(scan))
                seconds[name].append(taken)
                scores[name].append(score(scan, transform))
                places[name].append(moved(np.linalg.inv(change) @ transform, brain))
        for name, (first, *turned) in places.items():
            print(
                f"{path.parts[-3]}, {name}: scores {np.round(scores[name][-4:], 2)}; turned, up to "
                f"{max(distance(first, each) for each in turned):.1f} mm from its first fit."
            )
    for name in ENGINES:
        aligned = f"{sum(x >= ALIGNED for x in scores[name])} of {len(scores[name])} are aligned."
        report(name, np.median(seconds["boldsift"]), np.median(seconds[name]), aligned)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.chdir(temporary)
        compare()
