"""What is predicted: two groups, several, or a number."""

from boldsift.evaluation.targets.base import Target
from boldsift.evaluation.targets.groups import SeveralGroups, TwoGroups
from boldsift.evaluation.targets.number import Number
from boldsift.settings.recipes import NUMBER, SEVERAL_GROUPS, TWO_GROUPS
from boldsift.settings.targets import TargetSettings

__all__ = ["Number", "SeveralGroups", "Target", "TwoGroups", "target_of"]

KINDS: dict[str, type[Target]] = {
    TWO_GROUPS: TwoGroups,
    SEVERAL_GROUPS: SeveralGroups,
    NUMBER: Number,
}


def target_of(settings: TargetSettings) -> Target:
    return KINDS[settings.kind](settings.groups, settings.column)
