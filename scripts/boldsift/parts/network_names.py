"""The file names of a cohort's networks."""

from collections.abc import Mapping
from typing import Any

from boldsift.settings.features import Network


def name_of(network: Network) -> str:
    """Pearson's has no joint fit."""
    if network.group is None:
        return "pearson"
    return f"group-{network.group:.10g}_smooth-{network.smooth:.10g}"


def network_name(setting: Mapping[str, Any]) -> str:
    """That of the network which a method's setting, or a row of selections.tsv, asks for."""
    group = float(setting["group"]) if "group" in setting else None
    return name_of(Network(group, float(setting.get("smooth", 0))))
