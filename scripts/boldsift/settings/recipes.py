"""What a method is made of, as its jobs are told."""

from dataclasses import dataclass, field

Value = int | float | str | bool | None
Setting = dict[str, Value]  # one candidate of a grid
TWO_GROUPS, SEVERAL_GROUPS, NUMBER = "two groups", "several groups", "a number"  # the targets
PIPELINE = "boldsift.methods.pipeline:Pipeline"


@dataclass(frozen=True)
class Ingredient:
    """A part, and where each of its settings comes from."""

    implementation: str  # module:class
    tuned: dict[str, str] = field(default_factory=dict)  # each setting's name in the grid
    fixed: Setting = field(default_factory=dict)


@dataclass(frozen=True)
class Recipe:
    """A pipeline of parts, or else a method that is one class and has none."""

    implementation: str = PIPELINE
    features: list[Ingredient] = field(default_factory=list)
    measure: Ingredient | None = None
    selector: Ingredient | None = None
    model: Ingredient | None = None
    beside: int = 0  # how many further kinds of features a method without parts reads
    target: str = TWO_GROUPS

    @property
    def kinds(self) -> int:
        return len(self.features) or 1 + self.beside

    @property
    def code(self) -> list[str]:
        parts = [*self.features, self.measure, self.selector, self.model]
        return [self.implementation, *(part.implementation for part in parts if part)]

    def prefix(self, kind: int) -> str:
        """What the names of one kind's arrays start with, among all the pipeline's features."""
        return f"{kind}/" if self.kinds > 1 else ""


@dataclass(frozen=True)
class MeasuredNetworks:
    """One measure of each person's own network, for each of the network's settings."""

    network: str  # module:class
    settings: list[Setting]
    measure: str
