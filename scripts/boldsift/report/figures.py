"""One style for every figure, and how figures are saved."""

from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from PIL import Image

from boldsift.storage import Record, write_json

# Okabe and Ito's colours less the yellow, then three of Paul Tol's: both are colour-blind safe.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000"]
COLOURS += ["#882255", "#999933", "#332288"]
DASHES = ["-", (0, (5, 1.5)), (0, (1.2, 1.2)), (0, (5, 1.2, 1.2, 1.2))]
MARKERS = "osD^"
GREY = "#6b7280"
PAGE_WIDTH = 7.2  # inches: two journal columns
PREVIEW_PIXELS = 1500
STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "text.parse_math": False,  # a $ in a group's name is a dollar sign
}


class FigureSet:
    def __init__(self, folder: Path, settings: Record) -> None:
        matplotlib.rcParams.update(STYLE)
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.settings = settings
        self.index: list[Record] = []

    def colour(self, method: str) -> str:
        return COLOURS[self.settings["styles"][method] % len(COLOURS)]

    def line(self, method: str) -> Record:
        lap = self.settings["styles"][method] // len(COLOURS) % len(DASHES)
        return {"color": self.colour(method), "linestyle": DASHES[lap]}

    def new(self, height: float, width: float = PAGE_WIDTH) -> Figure:
        return Figure(figsize=(width, height), layout="constrained")

    def add(self, name: str, title: str, caption: str, figure: Figure, section: str = "") -> None:
        if self.settings["simulated"]:
            figure.supxlabel("SIMULATED DATA", x=0.995, ha="right", size=6.5, color=GREY)
            caption = "Simulated data. " + caption
        formats, png = self.settings["formats"], self.folder / f"{name}.png"
        for ending in dict.fromkeys(["png", *formats]):
            figure.savefig(png.with_suffix(f".{ending}"), dpi=self.settings["dpi"])
            figure.set_layout_engine("none")  # the first drawing has settled the layout
        with Image.open(png) as image:
            image.thumbnail((PREVIEW_PIXELS, 2 * PREVIEW_PIXELS))
            image.convert("RGB").save(self.folder / f".{name}.webp", quality=88, method=2)
        if "png" not in formats:
            png.unlink()
        self.index.append(
            {"name": name, "title": title, "caption": caption, "section": section}
            | {"files": [f"{name}.{ending}" for ending in formats], "width": figure.get_figwidth()}
        )

    def close(self) -> None:
        write_json(self.folder / ".index.json", self.index)
