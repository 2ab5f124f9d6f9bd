"""One connectivity matrix for each person, or for each run."""

from dataclasses import dataclass, field
from typing import ClassVar

from boldsift.formats.dparsf import order_key_of
from boldsift.sources.base import PATTERN, REGIONS, VISIT, Found, Search, described
from boldsift.sources.by_pattern import ByPattern
from boldsift.storage import Record


@dataclass(frozen=True)
class Matrices(ByPattern):
    key = "matrices"
    provides = "matrices"
    rules: ClassVar[Record] = {
        "matrices": described(PATTERN, "A pattern for correlation matrices"),
        "scale": described(
            {"enum": ["r", "z"]},
            "`r` for correlations, or `z` for Fisher's z. Without it, the files decide",
        ),
        "regions": REGIONS,
        "visit": VISIT,
    }

    matrices: str
    scale: str | None = None
    regions: list[str] = field(default_factory=list)

    def find(self, search: Search) -> Found:
        found = self.runs(self.matrices, search)
        for run in (run for runs in found.runs.values() for run in runs):
            if key := order_key_of(run["data"]):
                run["order"] = str(key)
        return found
