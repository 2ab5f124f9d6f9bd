"""The exhibits' own captions, for `snakemake --report`."""

import re
from dataclasses import dataclass
from pathlib import Path

from boldsift.storage import read_json


@dataclass(frozen=True)
class Captions:
    """A rule's param. It is an object because Snakemake would call a function while planning."""

    def of(self, folder: str, name: str) -> str:
        """As reStructuredText, in which users' names stay text."""
        (entry,) = (
            each for each in read_json(Path(folder) / ".index.json") if each["name"] == name
        )
        text = " ".join(f"{entry['title']}. {entry['caption']}".split())
        return re.sub(r"([^\w\s]|_)", r"\\\1", text)
