"""A checked config, with every default in place. schema.yaml holds the rules and the defaults."""

from dataclasses import dataclass, field
from typing import Any, Literal

from boldsift.settings.cohort import MotionLimits
from boldsift.settings.fitting import Adjustment
from boldsift.settings.reading import AtlasChoice
from boldsift.sources.base import Source


@dataclass(frozen=True)
class Denoise:
    drop_volumes: int
    confounds: list[str]
    bandpass: list[float] | None
    smooth_fwhm: float


@dataclass(frozen=True)
class Exclude(MotionLimits):
    ids: list[str]

    @property
    def limits(self) -> MotionLimits:
        return MotionLimits(
            self.max_translation, self.max_rotation, self.max_mean_fd, self.min_alignment
        )


@dataclass(frozen=True)
class FalffConfig:
    ceiling: float
    bands: dict[str, list[float]] | None = None


@dataclass(frozen=True)
class CohortConfig:
    columns: dict[str, str]  # by role
    where: dict[str, list[str]]
    atlas: AtlasChoice | None
    denoise: Denoise
    exclude: Exclude
    falff: FalffConfig
    equal_lengths: bool
    participants: str = ""
    groups: dict[str, list[str]] | None = None
    tr: float | dict[str, float] | None = None
    atlases: dict[str, AtlasChoice] = field(default_factory=dict)  # the first is `atlas`
    sources: tuple[Source, ...] = ()  # any after the first stand beside it

    @property
    def other_atlases(self) -> dict[str, AtlasChoice]:
        return dict(list(self.atlases.items())[1:])


@dataclass(frozen=True)
class FoldsConfig:
    """None leaves the choice to the paper, or else to the defaults."""

    repeats: int
    outer: int | str | None = None
    inner: int | str | None = None


COHORTS_BAND = "the cohort's"


@dataclass(frozen=True)
class AnalysisConfig:
    cohort: str
    scores: list[str]
    cv: FoldsConfig
    settings: dict[str, dict[str, Any]]  # each method checks its own
    adjust: Adjustment
    covariates: bool
    permutations: int | Literal["auto"]
    audit: bool | list[str]
    contrasts: list[list[str]] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)  # columns of numbers
    among: list[str] = field(default_factory=list)
    bandpass: list[float] | str | None = COHORTS_BAND
    paper: str | None = None
    methods: list[str] | None = None
    blocks: int | None = None


@dataclass(frozen=True)
class PredictionConfig:
    model: str
    cohort: str


@dataclass(frozen=True)
class FiguresConfig:
    formats: list[str]
    dpi: int
    width: float
    top_n: int


@dataclass(frozen=True)
class Config:
    output: str
    seed: int
    cohorts: dict[str, CohortConfig]
    pipelines: dict[str, dict[str, Any]]  # each part checks its own
    analyses: dict[str, AnalysisConfig]
    predictions: dict[str, PredictionConfig]
    figures: FiguresConfig
