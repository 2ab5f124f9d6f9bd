"""One style for every figure, and how figures are saved."""

import math
import string
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

# Saving a PDF would import these in every job. Here, jobs that are forked find them loaded.
import fontTools.subset  # noqa: F401
import matplotlib
import matplotlib.backends.backend_pdf
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text
from PIL import Image

from boldsift.report.exhibits import SIMULATED, Exhibit, ExhibitSet, preview_file
from boldsift.settings.reporting import Look
from boldsift.storage import Record

# Okabe and Ito's colours less the yellow, then some of Paul Tol's: both are colour-blind safe.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#333333"]
COLOURS += ["#882255", "#999933", "#332288", "#117733", "#AA4499", "#999999"]
DASHES = ["-", (0, (5, 1.5)), (0, (1.2, 1.2)), (0, (5, 1.2, 1.2, 1.2))]
GREY = "#6b7280"
PAGE_WIDTH = 7.2  # inches: two journal columns
MARGIN = 0.4  # inches that a figure of panels has for its legend and labels
PREVIEW_PIXELS = 1500
# Without their dates, equal figures are equal files.
UNDATED: Any = {"pdf": {"metadata": {"CreationDate": None}}, "svg": {"metadata": {"Date": None}}}
STYLE: Any = {
    "font.family": ["Boldsift Sans", "DejaVu Sans", "sans-serif"],  # see fonts/make.py
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.titley": 1.0,  # else every drawing measures the ticks to place the title
    "axes.titlepad": 5,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "boldsift",
    "text.parse_math": False,  # a $ in a group's name is a dollar sign
}


def wrapped(text: str, width: int = 24) -> str:
    """A user's name, on as many as three lines."""
    return textwrap.fill(text, width, max_lines=3, placeholder="…")


def legend_label(name: str) -> str:
    """Matplotlib would leave a name that starts with an underscore out of the legend."""
    return f" {name}" if name.startswith("_") else name


def guide(axes: Axes, level: float, direction: str = "x") -> None:
    """A dotted line, as at chance."""
    line = axes.axvline if direction == "x" else axes.axhline
    line(level, color=GREY, linewidth=0.6, linestyle=":", zorder=0)


def letter(panels: Iterable[Axes]) -> None:
    for axes, name in zip(panels, string.ascii_lowercase):
        axes.set_title(f"({name})", loc="left")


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
        for font in sorted(Path(__file__).with_name("fonts").glob("*.ttf")):
            fontManager.addfont(font)
        self.look = look

    def colour(self, method: str) -> str:
        return COLOURS[self.look.styles[method] % len(COLOURS)]

    def line(self, method: str) -> Record:
        lap = self.look.styles[method] // len(COLOURS) % len(DASHES)
        style = {"color": self.colour(method), "linestyle": DASHES[lap]}
        if method == next(iter(self.look.styles)):  # the first method lies on top of the others
            return style | {"linewidth": 2, "zorder": 3}
        return style | {"linewidth": 1}

    def group_colour(self, group: str) -> str:
        """The same in every figure of a cohort. People without a group are grey."""
        groups = self.look.groups
        return COLOURS[groups.index(group) % len(COLOURS)] if group in groups else GREY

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
        """A row per title, and a (label, colour map, low, high) bar."""
        panels = list(figure.subplots(len(titles), squeeze=False)[:, 0])
        for axes, title in zip(panels, titles):
            axes.set_title(title, loc="left")
            axes.axis("off")
        label, colours, low, high = colourbar
        scale = ScalarMappable(Normalize(low, high), colours)
        shrink = min(0.9, 2 / figure.get_figheight())
        figure.colorbar(scale, ax=panels, label=label, shrink=shrink, aspect=25, pad=0.01)
        return panels

    def _save(self, figure: Figure, name: str) -> None:
        """One drawing settles the layout, and gives the PNG and the page's preview."""
        dpi, canvas = self.look.dpi, FigureCanvasAgg(figure)
        figure.set_dpi(dpi)
        canvas.draw()
        figure.set_layout_engine(None)
        image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        for ending in self.look.formats:
            path = self.folder / f"{name}.{ending}"
            if ending == "png":
                image.save(path, dpi=(dpi, dpi), compress_level=3)
            else:
                figure.savefig(path, dpi=dpi, **UNDATED.get(ending, {}))
        image.thumbnail((PREVIEW_PIXELS, 2 * PREVIEW_PIXELS))
        image.save(preview_file(self.folder, name), quality=88, method=1)

    def renumber(self, old: str, name: str) -> None:
        """Show a figure that every contrast gets under a paper's name and number."""
        exhibit = self.exhibits.pop(old)
        files = [file.replace(old, name) for file in exhibit.files]
        for before, after in zip(exhibit.files, files):
            (self.folder / before).rename(self.folder / after)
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
            figure.supxlabel("SIMULATED DATA", x=0.995, ha="right", size=6.5, color=GREY)
            caption = SIMULATED + caption
        self._save(figure, name)
        files = [*(f"{name}.{ending}" for ending in self.look.formats), *extra_files]
        width = float(figure.get_figwidth()) * PAGE_WIDTH / self.look.width
        words = " ".join(dict.fromkeys(text.get_text() for text in figure.findobj(Text)))
        self.enter(Exhibit(name, title, caption, files, width, words))
