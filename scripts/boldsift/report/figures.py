"""One style for every figure, and how figures are saved."""

import math
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from boldsift.report.exhibits import SIMULATED, Exhibit, ExhibitSet, preview_file
from boldsift.settings.reporting import Look
from boldsift.storage import Record

# Okabe and Ito's colours less the yellow, then three of Paul Tol's: both are colour-blind safe.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#333333"]
COLOURS += ["#882255", "#999933", "#332288"]
DASHES = ["-", (0, (5, 1.5)), (0, (1.2, 1.2)), (0, (5, 1.2, 1.2, 1.2))]
GREY = "#6b7280"
PAGE_WIDTH = 7.2  # inches: two journal columns
MARGIN = 0.4  # inches that a figure of panels has for its legend and labels
PREVIEW_PIXELS = 1500
# Without their dates, equal figures are equal files.
UNDATED: Any = {"pdf": {"metadata": {"CreationDate": None}}, "svg": {"metadata": {"Date": None}}}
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
    "svg.hashsalt": "boldsift",
    "text.parse_math": False,  # a $ in a group's name is a dollar sign
}


def legend_above(figure: Figure) -> None:
    """One legend for the figure, from its first panel."""
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(
        handles,
        labels,
        loc="outside upper center",
        ncols=len(labels) if len(labels) <= 8 else min(7, -(-len(labels) // 2)),
        handlelength=1.4,
        columnspacing=1.4,
    )


class FigureSet(ExhibitSet):
    def __init__(self, folder: Path, look: Look, numbers: Mapping[str, str] | None = None) -> None:
        super().__init__(folder, numbers)
        matplotlib.rcParams.update(STYLE)
        self.look = look

    def colour(self, method: str) -> str:
        return COLOURS[self.look.styles[method] % len(COLOURS)]

    def line(self, method: str) -> Record:
        lap = self.look.styles[method] // len(COLOURS) % len(DASHES)
        return {"color": self.colour(method), "linestyle": DASHES[lap]}

    def group_colour(self, order: int) -> str:
        return [COLOURS[1], COLOURS[0], *COLOURS[2:]][order % len(COLOURS)]

    def new(self, height: float, width: float = PAGE_WIDTH) -> Figure:
        """Sizes are in inches on a page of PAGE_WIDTH. Text keeps its size on any other."""
        zoom = self.look.width / PAGE_WIDTH
        return Figure(figsize=(zoom * width, zoom * height), layout="constrained")

    def panels(
        self, count: int, columns: int, height: float, width: float | None = None
    ) -> tuple[Figure, list[Axes]]:
        """Rows of at most `columns` panels. Sizes are one panel's; by default a row is a page."""
        rows = math.ceil(count / columns)
        width = width or PAGE_WIDTH / columns
        columns = math.ceil(count / rows)
        figure = self.new(MARGIN + rows * height, min(PAGE_WIDTH, MARGIN + columns * width))
        return figure, [figure.add_subplot(rows, columns, at + 1) for at in range(count)]

    def brain_panels(
        self, figure: Figure, titles: list[str], colourbar: tuple[str, str, float, float]
    ) -> list[Axes]:
        """A row per title and a (label, colour map, low, high) bar, laid out ready for nilearn."""
        panels = list(figure.subplots(len(titles), squeeze=False)[:, 0])
        for axes, title in zip(panels, titles):
            axes.set_title(title, loc="left")
            axes.axis("off")
        label, colours, low, high = colourbar
        scale = ScalarMappable(Normalize(low, high), colours)
        figure.colorbar(
            scale,
            ax=figure.axes,
            label=label,
            shrink=min(0.9, 2.5 / figure.get_figheight()),
            aspect=25,
        )
        self._mark(figure)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        return panels

    def _mark(self, figure: Figure) -> None:
        if self.look.simulated:
            figure.supxlabel("SIMULATED DATA", x=0.995, ha="right", size=6.5, color=GREY)

    def renumber(self, old: str, name: str) -> None:
        """Show a figure that every contrast gets under a paper's number, and copy its files."""
        exhibit = self.exhibits.pop(old)
        files = [file.replace(old, name) for file in exhibit.files]
        for original, copy in zip(exhibit.files, files):
            shutil.copy(self.folder / original, self.folder / copy)
        preview_file(self.folder, old).rename(preview_file(self.folder, name))
        self.enter(replace(exhibit, name=name, files=files))

    def add(
        self,
        name: str,
        title: str,
        caption: str,
        figure: Figure,
        extra_files: Sequence[str] = (),
        shows_data: bool = True,
    ) -> None:
        if shows_data and self.look.simulated:
            self._mark(figure)
            caption = SIMULATED + caption
        formats, png = self.look.formats, self.folder / f"{name}.png"
        for ending in dict.fromkeys(["png", *formats]):
            figure.savefig(
                png.with_suffix(f".{ending}"), dpi=self.look.dpi, **UNDATED.get(ending, {})
            )
            figure.set_layout_engine("none")  # the first drawing has settled the layout
        with Image.open(png) as image:
            image.thumbnail((PREVIEW_PIXELS, 2 * PREVIEW_PIXELS))
            image.convert("RGB").save(preview_file(self.folder, name), quality=88, method=2)
        if "png" not in formats:
            png.unlink()
        files = [*(f"{name}.{ending}" for ending in formats), *extra_files]
        width = float(figure.get_figwidth()) * PAGE_WIDTH / self.look.width
        words = " ".join(dict.fromkeys(text.get_text() for text in figure.findobj(Text)))
        self.enter(Exhibit(name, title, caption, files, width, words))
