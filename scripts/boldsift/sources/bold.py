"""Scans in MNI space from any pipeline, with any masks and confounds."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from boldsift.errors import StudyError
from boldsift.formats.bids import entities
from boldsift.sources.base import PATTERN, TEXT, VISIT, Found, Search, described
from boldsift.sources.by_pattern import ByPattern
from boldsift.sources.fmriprep import add_components
from boldsift.sources.patterns import field_of
from boldsift.storage import Record

SCAN_ENTITIES = ("ses", "task", "acq", "rec", "dir", "run", "space", "res")


def _could_belong(path: str, scan: str) -> bool:
    of_file, of_scan = entities(path), entities(scan)
    return all(
        of_file[key] == of_scan[key] for key in SCAN_ENTITIES if key in of_file and key in of_scan
    )


def _pair(runs: list[dict[str, str]], role: str, paths: list[str], pattern: str) -> None:
    """By their entities where those tell, and else in the order of their names."""
    fitting = [[path for path in paths if _could_belong(path, run["data"])] for run in runs]
    if all(len(each) == 1 for each in fitting) and len(paths) > 1:
        paths = [each[0] for each in fitting]
    if role == "mask" and len(paths) == 1:
        paths = paths * len(runs)
    if len(paths) != len(runs):
        raise StudyError(
            f"{len(paths)} files match {pattern}, for {len(runs)} scans. Give each scan one, or "
            "list the subject in exclude.ids."
        )
    for run, path in zip(runs, paths):
        if role != "mask" and not _could_belong(path, run["data"]):
            raise StudyError(f"{path} does not belong to {run['data']}. Narrow the patterns.")
        run[role] = path


@dataclass(frozen=True)
class Bold(ByPattern):
    key = "bold"
    provides = "voxels"
    rules: ClassVar[Record] = {
        "bold": described(PATTERN, "A pattern for preprocessed 4D scans in MNI space"),
        "mask": described(
            TEXT,
            "A pattern for brain masks, or one file for everyone. Without it, the template's "
            "brain is the mask",
        ),
        "confounds": described(
            PATTERN, "A pattern for fMRIPrep's confounds tables, or for motion files"
        ),
        "visit": VISIT,
    }

    bold: str
    mask: str = ""  # a pattern, or one file for everyone
    confounds: str = ""

    @property
    def has_confounds(self) -> bool:
        return bool(self.confounds)

    def _of_role(self, pattern: str, search: Search) -> dict[str, list[str]]:
        if "{id}" in pattern:
            return self.files(pattern, search)[0]
        if not Path(pattern).exists():
            raise StudyError(f"the mask {pattern} does not exist.")
        return {id_: [pattern] for id_ in search.wanted}

    def find(self, search: Search) -> Found:
        found = self.runs(self.bold, search)
        for role, pattern in (("mask", self.mask), ("confounds", self.confounds)):
            if not pattern:
                continue
            files = self._of_role(pattern, search)
            for id_ in list(found.runs):
                runs = found.runs.pop(id_)
                with search.problems.about(f"subject {id_}"):
                    _pair(runs, role, files.get(id_, []), pattern)
                    found.runs[id_] = runs
        add_components(found.runs, search)
        for run in (run for runs in found.runs.values() for run in runs):
            if outliers := search.records.dataset.companion(run["data"], "outliers", ".tsv"):
                run["outliers"] = str(outliers)
        return found

    def site_in_name(self, path: str) -> str:
        return field_of(path, self.bold, "{site}")
