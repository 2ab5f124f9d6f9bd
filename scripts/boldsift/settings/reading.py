"""The settings of the jobs that read data. None holds a label."""

from dataclasses import dataclass, field
from typing import Literal

Provides = Literal["voxels", "series", "matrices", "maps", "tables"]
AtlasChoice = str | dict[str, str]  # a name, or the files `image` and perhaps `labels`


def atlas_part(name: str) -> str:
    """A cohort's data come in parts: the main one (''), further atlases, maps and tables."""
    return f"seg-{name}"


@dataclass(frozen=True)
class Band:
    name: str
    low: float
    high: float


@dataclass(frozen=True)
class Spectrum:
    """fALFF is each band's share of the amplitude up to the ceiling, in Hz."""

    bands: list[Band]
    ceiling: float

    @property
    def names(self) -> list[str]:
        return [band.name for band in self.bands]

    @property
    def limits(self) -> list[list[float]]:
        return [[band.low, band.high] for band in self.bands]


@dataclass(frozen=True)
class RunFiles:
    files: dict[str, str]  # by role: data, mask, confounds
    tr: float  # 0 if it is unknown
    most_volumes: int | None = None  # of a scan that is cut to its site's length, after dropping


@dataclass(frozen=True)
class Subject:
    id: str
    folder: str
    runs: list[RunFiles]


@dataclass(frozen=True)
class Extract:
    cohort: str
    subject: Subject
    atlas: AtlasChoice
    drop_volumes: int
    confounds: list[str]
    smooth_fwhm: float
    spectrum: Spectrum
    simulated: bool
    made_in: str  # the folder of the cohort's results that holds the scans, if jobs made them
    other_atlases: dict[str, AtlasChoice] = field(default_factory=dict)


@dataclass(frozen=True)
class ReadSeries:
    cohort: str
    subjects: list[Subject]
    atlas: AtlasChoice | None
    drop_volumes: int
    orientation: str | None
    regions: list[str]  # the columns to use; all if none is named
    other_atlases: dict[str, AtlasChoice]


@dataclass(frozen=True)
class ReadMatrices:
    subjects: list[Subject]
    atlas: AtlasChoice | None
    scale: str | None
    regions: list[str]


@dataclass(frozen=True)
class ReadMaps:
    subjects: list[Subject]  # whose files are by view
    part: str


@dataclass(frozen=True)
class View:
    """One table of measures."""

    name: str
    file: str
    header_key: str  # a title by which its header is found
    rows: dict[str, int]  # by id
    columns: list[str] | None
    drop: list[str]
    shared: list[str]  # the titles of the participants table, if that is another file
    roles: list[str]  # the columns of ids, groups and covariates
    predicted: list[str] = field(default_factory=list)  # the columns that are targets


@dataclass(frozen=True)
class ReadTables:
    ids: list[str]
    views: list[View]
    part: str
