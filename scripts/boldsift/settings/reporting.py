"""The settings of the jobs that draw."""

from dataclasses import dataclass, field
from enum import StrEnum

from boldsift.settings.cohort import MotionLimits
from boldsift.settings.describing import MethodFacts
from boldsift.settings.fitting import Adjustment, CrossValidation
from boldsift.settings.preprocessing import Preprocessing
from boldsift.settings.reading import AtlasChoice, Provides, Spectrum
from boldsift.settings.targets import TargetSettings
from boldsift.storage import Record


class Topic(StrEnum):
    """The headings of the exhibits, in the order in which they are shown."""

    PERFORMANCE = "Performance"
    VALIDITY = "Validity"
    EXPLANATION = "What the methods used"
    PAPER = "The paper's exhibits"
    DETAILS = "Details"


@dataclass(frozen=True)
class Exhibits:
    """Declares figures and tables. Each function, as module:name, adds its own to a set."""

    topic: Topic
    figures: str | None = None  # takes the results and a FigureSet
    tables: str | None = None  # takes the results and a TableSet


@dataclass(frozen=True)
class Look:
    formats: list[str]
    dpi: int
    width: float
    simulated: bool
    styles: dict[str, int]  # by method
    groups: list[str] = field(default_factory=list)  # the cohort's, in the order of their colours


@dataclass(frozen=True)
class PaperExhibits:
    numbers: dict[str, str]  # by exhibit, in the paper's order
    methods: list[str]  # those of the analysis that are the paper's
    sweeps: list[str]
    directed: list[str]  # the methods that weigh edges in one direction at a time
    networks: dict[str, list[str]]  # by method
    age: dict[str, float | None]
    sex: dict[str, str]


@dataclass(frozen=True)
class Reported:
    """An analysis, as far as reading its results needs."""

    analysis: str
    cohort: str
    targets: dict[str, TargetSettings]  # by folder
    labels: dict[str, str]  # by method
    methods: dict[str, MethodFacts]
    features: dict[str, str]  # by method: its first file of features, below the output folder
    covariates: str | None  # their file, likewise
    spellings: dict[str, dict[str, str]]  # by covariate: each category as the user wrote it
    adjust: Adjustment
    adjusted_for: str | None  # the file of the covariates that are removed
    filter_folder: str
    atlas: AtlasChoice | None
    simulated: bool
    cv: CrossValidation
    top_n: int
    scores: dict[str, dict[str, float | None]]  # by column, then id


@dataclass(frozen=True)
class Tables:
    reported: Reported
    contrast: str | None  # None for the exhibits that span an analysis
    paper: PaperExhibits | None
    makers: list[tuple[Topic, str]]  # the declared functions, as module:name

    @property
    def numbers(self) -> dict[str, str]:
        return self.paper.numbers if self.paper else {}


@dataclass(frozen=True)
class Figures(Tables):
    look: Look


@dataclass(frozen=True)
class Quality:
    cohort: str
    look: Look
    spectrum: Spectrum | None
    atlas: AtlasChoice | None
    has_scans: bool
    shows_worst: bool  # of the scans that arrived in MNI space
    min_alignment: float | None


@dataclass(frozen=True)
class CohortFacts:
    name: str
    provides: Provides
    source: str  # its key in the config
    simulated: bool
    notes: list[str]
    where: dict[str, list[str]]  # the values that made a person eligible, by column
    views: dict[str, list[str]]  # of maps and of tables
    atlas: AtlasChoice | None
    drop_volumes: int
    confounds: list[str]
    smooth_fwhm: float
    limits: MotionLimits
    preprocessing: Preprocessing | None
    has_motion: bool
    has_families: bool
    has_persons: bool
    spectrum: Spectrum | None
    shared_files: list[str]


@dataclass(frozen=True)
class AnalysisFacts:
    reported: Reported
    notes: list[str]
    paper: str | None
    bandpass: list[float] | None
    baseline: str | None  # the method that has the covariates alone
    permutation_seconds: dict[str, float]  # by target: of the usual number, for all its methods


@dataclass(frozen=True)
class PredictionFacts:
    name: str
    model: str
    cohort: str
    notes: list[str]
    label: str
    target: TargetSettings
    simulated: bool


@dataclass(frozen=True)
class Page:
    version: str
    config: Record  # as provenance.json shows it
    cohorts: dict[str, CohortFacts]
    analyses: list[AnalysisFacts]
    predictions: list[PredictionFacts]
