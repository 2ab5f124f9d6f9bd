"""The settings of the jobs that fit, measure and apply models."""

from dataclasses import dataclass, field

from boldsift.settings.cohort import Listed, Screening
from boldsift.settings.features import Features
from boldsift.settings.reading import AtlasChoice
from boldsift.settings.recipes import Recipe, Value
from boldsift.settings.targets import Label, TargetSettings
from boldsift.storage import Record

Grid = list[tuple[str, list[Value]]]  # each parameter's values, strongest penalty first


@dataclass(frozen=True)
class CrossValidation:
    outer: int | str
    inner: int | str
    repeats: int = 1


@dataclass(frozen=True)
class Member:
    label: Label
    site: str = ""
    family: str = ""
    person: str = ""  # from columns.person
    same_brain: str = ""  # that, or else the first id of the rows that seem to be one person


@dataclass(frozen=True)
class Contrast:
    """A target, and the people who have it."""

    analysis: str
    target: TargetSettings
    people: dict[str, Member]
    seed: int


@dataclass(frozen=True)
class Design:
    contrast: Contrast
    cv: CrossValidation


@dataclass(frozen=True)
class Adjustment:
    regress: list[str] = field(default_factory=list)
    harmonize: str | None = None

    @property
    def names(self) -> list[str]:
        """Of all that it removes."""
        return [*self.regress, self.harmonize] if self.harmonize else self.regress


@dataclass(frozen=True)
class Search:
    """A method, and the candidates among which it is tuned."""

    method: str
    recipe: Recipe
    grid: Grid
    greedy: bool = False
    adjust: Adjustment | None = None


@dataclass(frozen=True)
class Block:
    """One job's share of a stage of the nested loop."""

    search: Search
    number: int
    count: int


@dataclass(frozen=True)
class Gather:
    search: Search
    design: Design
    atlas: AtlasChoice | None
    other_atlases: dict[int, AtlasChoice]  # by the place of a kind of features that has its own
    description: Record  # the start of model.json
    atlas_files: dict[str, str]

    @property
    def recipe(self) -> Recipe:
        return self.search.recipe


@dataclass(frozen=True)
class Refit:
    search: Search
    design: Design


@dataclass(frozen=True)
class Metrics:
    permutations: dict[str, int]  # the most that count, by method
    tried: list[str]  # the methods over which p is corrected: all but a baseline
    sites: dict[str, str]


@dataclass(frozen=True)
class Sweep:
    contrast: Contrast
    search: Search


@dataclass(frozen=True)
class Permute:
    search: Search
    seed: int
    first: int
    last: int
    stops_early: bool = False  # once chance is clear
    most_if_refitted: int | None = None  # a lower `last`, should the training sets not recur


@dataclass(frozen=True)
class AuditedMethod:
    search: Search
    folds: int
    shuffles: int


@dataclass(frozen=True)
class Audit:
    contrast: Contrast
    methods: list[AuditedMethod]


@dataclass(frozen=True)
class Measuring:
    """How new people get one of a model's kinds of features."""

    kind: str
    features: Features
    same_atlas: bool


@dataclass(frozen=True)
class Predict:
    name: str
    recipe: Recipe
    kinds: list[Measuring]
    screening: Screening
    people: list[Listed]
    known: dict[str, str | float]  # by id: the group, as the model spells it, or the number
    tested: list[str]  # those who count in the metrics, unless the model has seen them
    persons: dict[str, str]  # by id, from columns.person
    # Each id's rows in the training cohort, where both cohorts have columns.person.
    trained_persons: dict[str, list[str]] | None
    model_file: str | None  # None for a model of this study, which is an input of the job
