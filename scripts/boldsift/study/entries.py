"""A method as planning knows it, and how parts are joined into one."""

from collections import Counter
from dataclasses import dataclass, field, replace

from boldsift.parts.base import Parameter, Part
from boldsift.parts.feature import Features, Measure
from boldsift.settings.recipes import Ingredient, Recipe, Setting, Value
from boldsift.storage import Record

NOT_SAVED = "has imported parts, so it gets no model.zip: loading one must never run code."


@dataclass(frozen=True)
class Use:
    """A part in one method."""

    part: type[Part]
    tried: dict[str, list[Value]] = field(default_factory=dict)  # in place of the part's defaults
    fixed: Setting = field(default_factory=dict)  # these are no settings of the method
    atlas: str | None = None
    # An imported part declares no settings, and may rest on the user's own files.
    arguments: dict[str, Parameter] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)

    @property
    def parameters(self) -> dict[str, Parameter]:
        return self.arguments | {
            name: replace(parameter, default=self.tried.get(name, parameter.default))
            for name, parameter in self.part.parameters().items()
            if name not in self.fixed
        }


@dataclass(frozen=True)
class Kind:
    """One kind of a method's features."""

    reads: str  # which of the cohort's files
    part: type[Features] | None = None  # None where the method is not made of parts
    atlas: str | None = None  # by its name in the cohort's `atlases`


@dataclass(frozen=True)
class Entry:
    label: str
    kinds: list[Kind]
    recipe: Recipe
    style: int  # the number of the colour that it prefers in figures
    parameters: dict[str, Parameter] = field(default_factory=dict)
    seconds: float = 0.02  # roughly, per training set of 100; it sizes jobs and permutations
    greedy: bool = False  # search one parameter at a time, instead of the whole grid
    shares: str = ""  # methods that agree on this are tuned in one job, to share their work
    labellings_at_once: bool = False  # it solves many for little more than the cost of one
    measure: type[Measure] | None = None
    has_network_jobs: bool = False  # for the clustering of one of the SSN paper's networks
    # The rest is known only of a config's pipeline.
    pipeline: Record | None = None  # as it was written
    files: list[str] = field(default_factory=list)  # of the user's own code
    is_saved: bool = True  # as model.zip, which imported code cannot be

    @property
    def features(self) -> str:
        """What its first kind of features is made from."""
        return "networks" if self.has_network_jobs else self.kinds[0].reads

    @property
    def has_imaging(self) -> bool:
        return self.reads != {"covariates"}

    @property
    def joins_covariates(self) -> bool:
        """Whether it has both imaging and the clinical columns."""
        return self.reads > {"covariates"}

    @property
    def reads(self) -> set[str]:
        return {kind.reads for kind in self.kinds}


def settings_rules(parameters: dict[str, Parameter]) -> Record:
    """The JSON Schema of a mapping from settings to the values that are to be tried."""
    properties = {
        name: {"type": "array", "minItems": 1, "items": parameter.rules}
        for name, parameter in parameters.items()
    }
    return {"type": "object", "additionalProperties": False, "properties": properties}


def code_of(part: type[Part]) -> str:
    return f"{part.__module__}:{part.__name__}"


def compose(
    label: str,
    style: int,
    features: list[Use],
    measure: type[Measure] | None,
    selector: Use | None,
    model: Use,
) -> Entry:
    """A setting keeps its name in the grid, unless two parts have it: then it is `part.name`."""
    uses = [*features, *filter(None, [selector]), model]
    settings = Counter(name for use in uses for name in use.parameters)
    parts = Counter(use.part.name for use in uses)
    parameters: dict[str, Parameter] = {}
    ingredients = []
    for place, use in enumerate(uses, 1):
        owner = use.part.name if parts[use.part.name] == 1 else f"{use.part.name}{place}"
        names = {key: key if settings[key] == 1 else f"{owner}.{key}" for key in use.parameters}
        parameters |= {names[key]: parameter for key, parameter in use.parameters.items()}
        ingredients.append(Ingredient(code_of(use.part), names, use.fixed))
    recipe = Recipe(
        features=ingredients[: len(features)],
        measure=Ingredient(code_of(measure)) if measure else None,
        selector=ingredients[-2] if selector else None,
        model=ingredients[-1],
    )
    kinds = [
        Kind(use.part.reads, use.part, use.atlas)
        for use in features
        if issubclass(use.part, Features)
    ]
    seconds = sum(use.part.seconds for use in uses)
    return Entry(label, kinds, recipe, style, parameters, seconds, measure=measure)
