"""What the report is told of a method, to put it in words."""

import re
from dataclasses import dataclass, field
from enum import StrEnum

from boldsift.settings.recipes import Value


class Role(StrEnum):
    FEATURES = "features"
    SELECTION = "selection"
    MODEL = "model"


@dataclass(frozen=True)
class Tried:
    """A setting and its values."""

    column: str  # of selections.tsv; empty if the method fixes it
    words: str
    values: list[Value]


@dataclass(frozen=True)
class Clause:
    """One part of a method."""

    role: Role
    words: str
    settings: list[Tried] = field(default_factory=list)

    @property
    def brief(self) -> str:
        """Without citations and details, but with any penalty that the method leaves out."""
        words = re.split(r"[,.] ", re.sub(r" \([^)]*\)", "", self.words))[0]
        for setting in self.settings:
            if not setting.column and setting.values == [0] and self.role == Role.SELECTION:
                words += f" without its {setting.words}"
        return words


@dataclass(frozen=True)
class MethodFacts:
    clauses: list[Clause]
    reads: list[str]  # its kinds of features
    screens: bool  # whether its selector first screens any patches
    votes: bool  # whether each band or view has a model of its own
    with_several_groups: str  # what it did, if it met them
    greedy: bool
    joins_covariates: bool
    is_saved: bool

    def of(self, role: Role) -> list[Clause]:
        return [clause for clause in self.clauses if clause.role == role]

    @property
    def tuned(self) -> list[Tried]:
        settings = [setting for clause in self.clauses for setting in clause.settings]
        return [setting for setting in settings if len(setting.values) > 1]

    @property
    def meaning(self) -> str:
        """One line that explains its label."""
        features, selection, model = (
            " and ".join(clause.brief for clause in self.of(role)) for role in Role
        )
        before = ", ".join(filter(None, [features, selection]))
        return f"{before}, then {model}" if before else model
