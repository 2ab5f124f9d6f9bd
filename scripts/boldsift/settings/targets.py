"""What an analysis predicts."""

from dataclasses import dataclass

from boldsift.names import slug
from boldsift.settings.recipes import NUMBER, SEVERAL_GROUPS, TWO_GROUPS

Label = bool | int | float  # a group's, or the number itself
SAME_QUANTITY = 0.99  # a correlation above this is one quantity, in other units or rounded


@dataclass(frozen=True)
class TargetSettings:
    """Groups to tell apart, or a column of numbers to predict."""

    groups: list[str]  # of two, the positive class is first; with a column, those who take part
    column: str | None = None

    @property
    def kind(self) -> str:
        if self.column:
            return NUMBER
        return TWO_GROUPS if len(self.groups) == 2 else SEVERAL_GROUPS

    @property
    def labels(self) -> dict[str, Label]:
        """What stands for each group where groups are told apart."""
        if self.kind == TWO_GROUPS:
            return dict(zip(self.groups, (True, False)))
        return {group: place for place, group in enumerate(self.groups)}

    @property
    def title(self) -> str:
        return self.column or " vs ".join(self.groups)

    @property
    def folder(self) -> str:
        return slug(self.column) if self.column else "_vs_".join(map(slug, self.groups))
