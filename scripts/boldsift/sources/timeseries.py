"""Region series that another program has extracted and denoised."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar

from boldsift.formats.bids import entities, sidecar_number
from boldsift.formats.dparsf import order_key_of
from boldsift.sources.base import PATTERN, REGIONS, VISIT, Found, Search, described
from boldsift.sources.by_pattern import ByPattern
from boldsift.sources.patterns import field_of
from boldsift.sources.timing import Records
from boldsift.storage import Record


def has_unseen_cuts(path: str, records: Records) -> bool:
    """giga_connectome cuts scrubbed volumes out, and at most says how many."""
    if records.dataset.companion(path, "outliers", ".tsv"):
        return False
    metadata, key = records.dataset.metadata(path), "NumberOfVolumesDiscardedByMotionScrubbing"
    if key in metadata:
        return sidecar_number(metadata, key, path) > 0
    return "scrubbing" in entities(Path(path).name).get("desc", "").casefold()


@dataclass(frozen=True)
class Timeseries(ByPattern):
    key = "timeseries"
    provides = "series"
    rules: ClassVar[Record] = {
        "timeseries": described(PATTERN, "A pattern for region series that are already denoised"),
        "orientation": described(
            {"enum": ["time-by-regions", "regions-by-time"]},
            "`time-by-regions` if each column is a region, or else `regions-by-time`. It is "
            "needed only where the files leave doubt",
        ),
        "regions": REGIONS,
        "visit": VISIT,
    }

    timeseries: str
    orientation: str | None = None
    regions: list[str] = field(default_factory=list)

    def find(self, search: Search) -> Found:
        found, cut = self.runs(self.timeseries, search), []
        for id_, runs in found.runs.items():
            with search.problems.about(f"subject {id_}"):
                for run in runs:
                    beside = {
                        "outliers": search.records.dataset.companion(
                            run["data"], "outliers", ".tsv"
                        ),
                        "order": order_key_of(run["data"]),
                    }
                    run |= {role: str(path) for role, path in beside.items() if path}
                if any(has_unseen_cuts(run["data"], search.records) for run in runs):
                    cut.append(id_)
        return replace(found, with_unseen_cuts=cut)

    def site_in_name(self, path: str) -> str:
        return field_of(path, self.timeseries, "{site}")
