"""What an analysis predicts."""

from dataclasses import dataclass

from boldsift.names import slug


@dataclass(frozen=True)
class TargetSettings:
    """Groups to tell apart, or a column of numbers to predict."""

    groups: list[str]  # of two, the positive class is first; with a column, those who take part
    column: str | None = None

    @property
    def title(self) -> str:
        return self.column or " vs ".join(self.groups)

    @property
    def folder(self) -> str:
        return slug(self.column) if self.column else "_vs_".join(map(slug, self.groups))
