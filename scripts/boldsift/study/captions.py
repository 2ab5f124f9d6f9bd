"""The exhibits' own titles and captions, for `snakemake --report`."""

import re
from pathlib import Path

from boldsift.storage import Record, read_json


def exhibit(folder: str, name: str) -> Record:
    """A figure that a paper renumbers is also saved under its plain name."""
    index = read_json(Path(folder) / ".index.json")
    return min(
        (entry for entry in index if entry["name"].endswith(name)),
        key=lambda entry: len(entry["name"]),
    )


def caption(folder: str, name: str) -> str:
    """As reStructuredText in which users' names stay text."""
    entry = exhibit(folder, name)
    return re.sub(
        r"([^\w\s]|_)", r"\\\1", " ".join(f"{entry['title']}. {entry['caption']}".split())
    )
