"""The page's brain that can be turned. It shows the rows of tables, so it ranks as they do."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jinja2
import msgspec
import numpy as np
from contourpy import contour_generator
from markupsafe import Markup

from boldsift.formats.images import mni_grid
from boldsift.signals.atlas import template

VOXEL_SIZE = 4  # mm
SLICE_STEP = 3  # voxels between the outline's rings
SHORTEST_RING = 16  # points


@dataclass(frozen=True)
class Mark:
    """A region or patch, with one place in MNI millimetres, or an edge, with two."""

    rank: int  # in its table
    name: str
    places: list[list[int]]
    value: float  # its size gives the mark's, and its sign the colour
    details: str


@dataclass(frozen=True)
class Layer:
    """Marks in the order of their rank."""

    title: str
    legend: str
    marks: list[Mark]
    is_signed: bool = True  # else all its marks have one neutral colour


def save_layers(tables_folder: Path, name: str, layers: list[Layer]) -> None:
    """Offer these in the viewer of the target whose tables lie in the folder."""
    filled = [layer for layer in layers if layer.marks]
    (tables_folder / f".brain-{name}.json").write_bytes(msgspec.json.encode(filled))


@cache
def _outline() -> list[list[list[int]]]:
    """Rings around the template's brain, in slices along each axis."""
    grid = mni_grid(VOXEL_SIZE)
    inside = template("t1").on(grid).reshape(grid.shape, order="F") > 0
    rings = []
    for axis in range(3):
        for level in range(1, grid.shape[axis], SLICE_STEP):
            plane = np.pad(inside.take(level, axis), 1).T
            for line in contour_generator(z=plane).lines(0.5):
                ring = np.asarray(line)[:-1] - 1
                if len(ring) >= SHORTEST_RING:
                    smooth = np.mean([np.roll(ring, shift, 0) for shift in range(4)], axis=0)
                    voxels = np.insert(smooth[::2], axis, level, axis=1)
                    places = voxels @ grid.affine[:3, :3].T + grid.affine[:3, 3]
                    rings.append(places.round().astype(int).tolist())
    return rings


def _asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def _macros() -> jinja2.environment.TemplateModule:
    return jinja2.Environment(autoescape=True).from_string(_asset("brain.html")).module


def viewer(tables_folder: Path) -> Markup:
    """Empty where the target has no layer."""
    files = sorted(tables_folder.glob(".brain-*.json"))
    layers = [layer for file in files for layer in msgspec.json.decode(file.read_bytes())]
    return vars(_macros())["viewer"](layers) if layers else Markup()


def shared() -> Markup:
    """What all the viewers of a page need, once, after the last of them."""
    return vars(_macros())["shared"](_asset("brain.css"), _outline(), _asset("brain.js"))
