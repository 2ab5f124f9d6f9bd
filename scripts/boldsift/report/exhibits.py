"""A folder's index of figures or tables, which gives their order, numbers and captions."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from boldsift.parts.base import load
from boldsift.settings.reporting import Topic

INDEX = ".index.json"
SIMULATED = "Simulated data. "


@dataclass(frozen=True)
class Exhibit:
    name: str
    title: str
    caption: str
    files: list[str]
    width: float = 0  # of a figure, in inches on a page of the usual width
    words: str = ""  # those in a figure, whose abbreviations the page spells out
    header: list[str] = field(default_factory=list)  # of a table
    rows: list[list[str]] = field(default_factory=list)
    topic: Topic = Topic.DETAILS
    number: str = ""  # in its paper, as "Fig. 3"
    place: int = 0  # in its paper's order
    folder_name: str = ""  # set on reading, since results may be moved

    @property
    def folder(self) -> Path:
        return Path(self.folder_name)

    @property
    def heading(self) -> str:
        return f"{self.number}. {self.title}" if self.number else self.title

    @property
    def preview(self) -> Path | None:
        return preview_file(self.folder, self.name) if self.width else None


def preview_file(folder: Path, name: str) -> Path:
    return folder / f".{name}.webp"


class ExhibitSet:
    """What one job draws. `numbers` are a paper's, by name and in its order."""

    def __init__(self, folder: Path, numbers: Mapping[str, str] | None = None) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.numbers = numbers or {}
        self.topic = Topic.DETAILS  # of those that are added next
        self.exhibits: dict[str, Exhibit] = {}

    def enter(self, exhibit: Exhibit) -> None:
        exhibit = replace(exhibit, topic=self.topic)
        if exhibit.name in self.numbers:
            place = list(self.numbers).index(exhibit.name)
            number = self.numbers[exhibit.name]
            exhibit = replace(exhibit, topic=Topic.PAPER, number=number, place=place)
        self.exhibits[exhibit.name] = exhibit

    def make(self, makers: list[tuple[Topic, str]], results: object) -> None:
        """Call each declared function with the results and this set."""
        for topic, implementation in makers:
            self.topic = topic
            load(implementation)(results, self)
        self.close()

    def close(self) -> None:
        (self.folder / INDEX).write_bytes(msgspec.json.encode(list(self.exhibits.values())))


def read_exhibits(*folders: Path) -> list[Exhibit]:
    """By topic, then in any paper's order, and otherwise as they were added."""
    exhibits = [
        replace(exhibit, folder_name=str(folder))
        for folder in folders
        for exhibit in msgspec.json.decode((folder / INDEX).read_bytes(), type=list[Exhibit])
    ]
    return sorted(exhibits, key=lambda each: (list(Topic).index(each.topic), each.place))
