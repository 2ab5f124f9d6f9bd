"""What every part declares. A part is a frozen dataclass, whose fields are its settings.

Planning imports every part, so a part imports numba and scikit-learn only where it uses them.
"""

import importlib
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Self, TypeVar

from boldsift.settings.recipes import NUMBER, SEVERAL_GROUPS, Recipe, Value

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)
Rules = dict[str, Any]  # the JSON Schema of one value

PENALTY: Rules = {"type": "number", "minimum": 0}
POSITIVE: Rules = {"type": "number", "exclusiveMinimum": 0}
SHARE: Rules = {"type": "number", "minimum": 0, "exclusiveMaximum": 1}
SIZE: Rules = {"type": "integer", "minimum": 1, "maximum": 2000}


@dataclass(frozen=True)
class Parameter:
    """A setting that can be tuned. Ties go to the stronger penalty."""

    default: list[Value]
    rules: Rules
    larger_is_stronger: bool = True
    words: str = ""  # for the methods text, where its name would not do
    meaning: str = ""  # what the manual adds to those words: what changing it does

    def strongest_first(self, values: list[Any]) -> list[Any]:
        if "enum" in self.rules:
            return [choice for choice in self.rules["enum"] if choice in values]
        if not self.rules:  # nothing is known of it, so the user's order stands
            return list({repr(value): value for value in values}.values())
        return sorted(set(values), reverse=self.larger_is_stronger)


def tuned(
    default: Sequence[Value],
    rules: Rules,
    larger_is_stronger: bool = True,
    words: str = "",
    meaning: str = "",
) -> Any:
    """Declares a part's setting, with the values that are tried unless the user gives others."""
    parameter = Parameter(list(default), rules, larger_is_stronger, words, meaning)
    return field(default=default[0], metadata={"parameter": parameter})


@dataclass(frozen=True)
class Part:
    name: ClassVar[str]
    words: ClassVar[str]  # its phrase in the methods paragraph
    meaning: ClassVar[str] = ""  # what the manual adds to that phrase, in plain sentences
    seconds: ClassVar[float] = 0.005  # rough cost on 100 people, for jobs and permutations

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        """The setting `lambda` is the field `lambda_`."""
        return {each.name.rstrip("_"): each.metadata["parameter"] for each in fields(cls)}

    @classmethod
    def with_settings(cls, settings: Mapping[str, Value]) -> Self:
        return cls(**{each.name: settings[each.name.rstrip("_")] for each in fields(cls)})

    @property
    def key(self) -> str:
        """Names the part with its settings."""
        settings = (
            f"{name}-{value}" if isinstance(value, str) else f"{name}-{value:.10g}"
            for name, value in vars(self).items()
        )
        return "_".join([self.name, *settings])


@dataclass(frozen=True)
class Learner(Part):
    """A selector or a model. Unless it says otherwise, it is only ever given two groups."""

    several_groups: ClassVar[bool] = False  # it takes them at once, and not pair by pair
    regresses: ClassVar[bool] = False  # it takes a number
    # Its `words` under those targets, where they differ.
    words_for_several: ClassVar[str] = ""
    words_for_number: ClassVar[str] = ""

    @classmethod
    def words_for(cls, target: str) -> str:
        other = {SEVERAL_GROUPS: cls.words_for_several, NUMBER: cls.words_for_number}
        return other.get(target) or cls.words


def load(implementation: str) -> Any:
    """What `module:name` stands for."""
    module, name = implementation.split(":")
    return getattr(importlib.import_module(module), name)


def goes_by_pairs(recipe: Recipe) -> bool:
    """Whether a whole pipeline is fitted for each pair of several groups.

    A model that takes them at once can be given each pair's columns, but not its new features.
    """
    if recipe.target != SEVERAL_GROUPS or not recipe.model:
        return False
    selector = recipe.selector and load(recipe.selector.implementation)
    transforms_pairs = selector and selector.transforms and not selector.several_groups
    return bool(transforms_pairs) or not load(recipe.model.implementation).several_groups


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
