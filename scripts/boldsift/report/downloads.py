"""The files that the page offers. They are inside it, so that it can be sent alone."""

import base64
import gzip
from pathlib import Path

import pandas as pd

from boldsift.layout import Layout
from boldsift.report.exhibits import Exhibit
from boldsift.storage import as_cell

MOST_BYTES = 7_000_000  # in the page: with its pictures, it then passes a mail server's usual limit
PLAIN_FOLDERS = ("figures", "tables")


def as_base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def as_tsv(table: Exhibit) -> str:
    cells = pd.DataFrame(table.rows, columns=table.header).map(as_cell)
    return cells.to_csv(sep="\t", index=False)


def files_of(exhibit: Exhibit) -> list[Path]:
    """Without a figure's PNG, which the browser makes from the picture that it shows."""
    return [exhibit.folder / name for name in exhibit.files if name != f"{exhibit.name}.png"]


class Downloads:
    def __init__(self, layout: Layout, contents: dict[Path, bytes]) -> None:
        """Where they are too much, the largest are left out."""
        self.link = layout.link
        packed = {
            self.link(path): as_base64(gzip.compress(content, compresslevel=6, mtime=0))
            for path, content in contents.items()
        }
        self.embedded: dict[str, str] = {}
        room = MOST_BYTES
        for link, text in sorted(packed.items(), key=lambda item: len(item[1])):
            room -= len(text)
            if room >= 0:
                self.embedded[link] = text
        self.left_out = len(packed) - len(self.embedded)

    def holds(self, path: Path) -> bool:
        return self.link(path) in self.embedded

    def name(self, path: Path) -> str:
        """It tells where the file is from, as in `main_patient_vs_control_roc.pdf`."""
        folder = path.parent.parent if path.parent.name in PLAIN_FOLDERS else path.parent
        return "_".join([*self.link(folder).split("/")[1:], path.name])
