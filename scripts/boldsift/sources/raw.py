"""Unprocessed scans: a BIDS folder, or patterns. Their runs name the raw files."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from boldsift.errors import StudyError
from boldsift.formats.bids import Dataset, entities
from boldsift.settings.preprocessing import SLICE_ORDERS, Preprocessing
from boldsift.sources.base import PATTERN, TEXT, VISIT, Found, Runs, Search, Source, described
from boldsift.sources.by_pattern import ByPattern
from boldsift.sources.fmriprep import FILTERS, EntityFilters, by_subject, choose
from boldsift.sources.patterns import field_of, matching_paths
from boldsift.storage import Record

NIFTI = (".nii", ".nii.gz")
DICOM_ADVICE = "boldsift reads no DICOM: convert such files with dcm2niix first."
PREPROCESS = {
    "type": "object",
    "additionalProperties": False,
    "properties": {
        "voxel_size": described(
            {
                "type": "number",
                "minimum": 1.5,
                "maximum": 8,
                "x-unless-given": Preprocessing.voxel_size,
            },
            "Of the results, in mm",
        ),
        "t1w": described(
            {"type": "boolean", "x-unless-given": Preprocessing.t1w},
            "Register through each person's T1w, where they have one",
        ),
        "slice_order": described(
            {
                "type": ["string", "array", "null"],
                "pattern": f"^({'|'.join(SLICE_ORDERS)})$",
                "items": {"type": "integer", "minimum": 1},
                "description": f"{', '.join(SLICE_ORDERS)}, or a list of the slices' numbers",
            },
            "The [order of the slices](preprocessing.md#slice-order), for scans whose sidecar has "
            "no `SliceTiming`",
        ),
    },
}


def _in_bids(root: Path, kind: str, suffix: str) -> list[Path]:
    """Without derivatives, and without the phase of complex images."""
    paths = [
        path
        for folder in (f"sub-*/{kind}", f"sub-*/ses-*/{kind}")
        for ending in NIFTI
        for path in root.glob(f"{folder}/sub-*_{suffix}{ending}")
    ]
    named = [(path, entities(path.name)) for path in sorted(paths)]
    return [
        path
        for path, keys in named
        if keys.get("part", "mag") == "mag" and not keys.keys() & {"desc", "space"}
    ]


def raw_scans(root: Path) -> list[Path]:
    return _in_bids(root, "func", "bold")


def _run_files(scan: str, t1ws: list[str], dataset: Dataset) -> dict[str, str]:
    """With the first T1w of the scan's session, or else the first of any."""
    files = {"data": scan}
    files |= {f"sidecar{at}": str(path) for at, path in enumerate(dataset.sidecars(scan))}
    if t1ws:
        session = entities(scan).get("ses")
        files["t1w"] = min(t1ws, key=lambda path: (entities(path).get("ses") != session, path))
    return files


def _runs(scans: dict[str, list[str]], t1ws: dict[str, list[str]], search: Search) -> Runs:
    runs: Runs = {}
    for id_, paths in scans.items():
        with search.problems.about(f"subject {id_}"):
            runs[id_] = [_run_files(x, t1ws.get(id_, []), search.records.dataset) for x in paths]
    return runs


@dataclass(frozen=True, kw_only=True)
class Unprocessed(Source):
    provides = "voxels"

    preprocess: Preprocessing = field(default_factory=Preprocessing)

    @property
    def has_confounds(self) -> bool:
        return True

    @property
    def preprocessing(self) -> Preprocessing:
        return self.preprocess


@dataclass(frozen=True)
class Bids(Unprocessed, EntityFilters):
    key = "bids"
    rules: ClassVar[Record] = {
        "bids": described(TEXT, "A BIDS folder of unprocessed scans"),
        "preprocess": PREPROCESS,
    } | {key: rules for key, rules in FILTERS.items() if key not in ("space", "resolution")}

    bids: str

    def find(self, search: Search) -> Found:
        root = Path(self.bids)
        if not (scans := raw_scans(root)):
            raise StudyError(
                f"{root} holds no unprocessed sub-*/func/*_bold.nii.gz. Name the folder that holds "
                f"the sub-* folders. {DICOM_ADVICE}"
            )
        files, strays = by_subject(scans, root, search)
        files = choose(files, self.filters, in_mni=False) if files else {}
        anatomy = _in_bids(root, "anat", "T1w") if self.preprocess.t1w else []
        return Found(_runs(files, by_subject(anatomy, root, search)[0], search), strays)


@dataclass(frozen=True)
class Raw(Unprocessed, ByPattern):
    key = "raw"
    rules: ClassVar[Record] = {
        "raw": described(PATTERN, "A pattern for unprocessed 4D scans"),
        "t1w": described(PATTERN, "A pattern for each person's anatomical scan"),
        "visit": VISIT,
        "preprocess": PREPROCESS,
    }

    raw: str
    t1w: str = ""

    def find(self, search: Search) -> Found:
        for pattern in filter(None, [self.raw, self.t1w]):
            if others := [path for path in matching_paths(pattern) if not path.endswith(NIFTI)]:
                raise StudyError(f"{others[0]} is not a .nii or .nii.gz file. {DICOM_ADVICE}")
        found = self.runs(self.raw, search)
        scans = {id_: [run["data"] for run in runs] for id_, runs in found.runs.items()}
        t1ws = self.files(self.t1w, search)[0] if self.t1w and self.preprocess.t1w else {}
        return Found(_runs(scans, t1ws, search), found.strays)

    def site_in_name(self, path: str) -> str:
        return field_of(path, self.raw, "{site}")
