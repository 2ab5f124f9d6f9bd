"""Preprocess every real scan, turned copies, a phantom and noise, and draw them as the report does.

python benchmarks/overlays.py FOLDER
"""

import harness  # noqa: F401  # isort: skip

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nibabel
import numpy as np

from boldsift.formats.derivatives import RawAnatomy, RawRun
from boldsift.formats.images import mni_grid
from boldsift.preprocess.person import preprocess_person
from boldsift.report.alignment import draw_overlays, preprocessed_overlay
from boldsift.report.figures import FigureSet
from boldsift.settings.reporting import Look
from boldsift.signals.alignment import ALIGNED
from preprocessing import BOLD, T1W
from registration import displacements, short_scans

VOLUMES = 8


def scans() -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each one's name, volumes and affine."""
    for path in short_scans():
        image = nibabel.load(path)
        for name, change in displacements(path):
            yield f"{path.parts[-3]}_{name}", image.dataobj[..., :VOLUMES], change @ image.affine
    image = nibabel.load(BOLD)
    for name in ("forrest", "forrest_t1w"):
        yield name, image.dataobj[..., :VOLUMES], image.affine
    grid, rng = mni_grid(3.5), np.random.default_rng(0)
    inside = np.linalg.norm(grid.positions() / [65, 85, 55], axis=1) < 1
    shading = 1000 + 3 * grid.positions()[:, 1]
    for name, values in {"phantom": shading * inside, "noise": 0 * shading}.items():
        noisy = np.abs(values[:, None] + rng.normal(0, 30, (grid.size, VOLUMES)))
        yield name, noisy.reshape(*grid.shape, VOLUMES, order="F"), grid.affine


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        folder, overlays = Path(temporary), []
        for name, volumes, affine in scans():
            nibabel.Nifti1Image(volumes, affine).to_filename(path := folder / "scan.nii")
            t1w = RawAnatomy(str(T1W), "t1w") if name == "forrest_t1w" else None
            preprocess_person([RawRun(str(path), name, 2.0)], t1w, 3, folder)
            overlays.append(preprocessed_overlay(folder / name, ALIGNED))
        figures = FigureSet(Path(sys.argv[1]), Look(["png"], 200, 7.2, False, {}))
        draw_overlays(overlays, None, figures)
