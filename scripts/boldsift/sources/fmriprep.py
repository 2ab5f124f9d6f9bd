"""fMRIPrep's derivatives folder."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from boldsift.errors import StudyError, listing
from boldsift.formats.bids import Dataset, entities
from boldsift.formats.text import canonical
from boldsift.sources.base import TEXT, Found, Runs, Search, Source, described
from boldsift.sources.choices import REST, require_only_runs, require_rest, values_of
from boldsift.sources.ids import require_one_spelling
from boldsift.sources.patterns import Files
from boldsift.storage import Record

# The config's names for BIDS entities, and their spelling in file names.
ENTITIES = {
    "space": "space",
    "task": "task",
    "session": "ses",
    "acquisition": "acq",
    "direction": "dir",
    "reconstruction": "rec",
    "echo": "echo",
    "resolution": "res",
    "run": "run",
}
FILTERS = {
    key: described(TEXT, f"Use only the scans with this `{entity}-` in their name")
    for key, entity in ENTITIES.items()
}


def _with_entity(files: Files, entity: str, value: str) -> Files:
    wanted = canonical(value.removeprefix(f"{entity}-"))
    return {
        id_: [path for path in paths if canonical(entities(path).get(entity)) == wanted]
        for id_, paths in files.items()
    }


def _likely(key: str, values: set[str]) -> list[str]:
    """The values that would be meant if the user named none."""
    if key == "space":
        return sorted(value for value in values if "mni152" in value.casefold())
    if key == "task":
        return sorted(filter(REST.search, values))
    return sorted(values)


def choose(files: Files, filters: dict[str, str], in_mni: bool = True) -> Files:
    """Apply the entity filters. Where the files still differ in more than their run, ask."""
    for key, entity in ENTITIES.items():
        values = values_of(files, entity)
        named = listing(sorted(values - {""})) or "none"
        if key in filters:
            files = _with_entity(files, entity, filters[key])
            if not any(files.values()):
                raise StudyError(f"no scan has {key} {filters[key]}; found {named}.")
        elif key in (("space", "task", "resolution") if in_mni else ("task",)):
            likely = _likely(key, values)
            if key == "space" and not likely:
                raise StudyError(
                    f"no scan is in an adult MNI152 space; found {named}. Run fMRIPrep with "
                    "--output-spaces MNI152NLin2009cAsym."
                )
            if len(likely) == 1 and likely[0]:
                files = _with_entity(files, entity, likely[0])
            elif len(values) > 1:
                raise StudyError(f"the scans differ in {key} ({named}). Set '{key}'.")
    if "task" not in filters:
        require_rest(files, "To analyse it all the same, set 'task'.")
    files = {id_: paths for id_, paths in files.items() if paths}
    require_only_runs(files, keys={entity: key for key, entity in ENTITIES.items()})
    return files


def _fmriprep_run(bold: str, dataset: Dataset) -> dict[str, str]:
    scan = Path(bold)
    stem = scan.name.partition("_desc-preproc")[0]
    masks = [scan.with_name(f"{stem}_desc-brain_mask.{end}") for end in ("nii.gz", "nii")]
    # A link that leads nowhere is there too, and gets a message of its own.
    mask = next(filter(os.path.lexists, masks), None)
    confounds = dataset.companion(bold, "timeseries", ".tsv", "confounds")
    confounds = confounds or dataset.companion(bold, "regressors", ".tsv", "confounds")
    if not mask or not confounds:
        table = f"{stem.partition('_space-')[0]}_desc-confounds_timeseries.tsv"
        raise StudyError(
            f"{scan.with_name(table) if mask else masks[0]} is missing. Restore it, or list the "
            "subject in exclude.ids."
        )
    return {"data": bold, "mask": str(mask), "confounds": str(confounds)}


def preprocessed_scans(root: Path) -> list[Path]:
    return sorted(
        path
        for folder in ("sub-*/func", "sub-*/ses-*/func")
        for ending in ("nii", "nii.gz")
        for path in root.glob(f"{folder}/sub-*_desc-preproc_bold.{ending}")
    )


def by_subject(
    scans: list[Path], root: Path, search: Search
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """The wanted people's files in a BIDS folder, and a file of each who is in no row."""
    files: dict[str, list[str]] = {}
    strays, spelled = {}, dict[str, str]()
    for path in scans:
        subject = path.relative_to(root).parts[0]
        if (id_ := search.listed.match(subject)) is None:
            strays[subject] = str(path)
        elif id_ in search.wanted:
            require_one_spelling(spelled, id_, subject)
            files.setdefault(id_, []).append(str(path))
    return files, strays


def add_components(runs: Runs, search: Search) -> None:
    """compcor reads the confounds' sidecar."""
    if "compcor" in search.confounds:
        for run in (run for each in runs.values() for run in each):
            if (sidecar := Path(run["confounds"]).with_suffix(".json")).exists():
                run["components"] = str(sidecar)


@dataclass(frozen=True, kw_only=True)
class EntityFilters(Source):
    """For a source in a BIDS folder."""

    space: str = ""
    task: str = ""
    session: str = ""
    acquisition: str = ""
    direction: str = ""
    reconstruction: str = ""
    echo: str = ""
    resolution: str = ""
    run: str = ""

    @property
    def filters(self) -> dict[str, str]:
        return {key: getattr(self, key) for key in ENTITIES if getattr(self, key)}


@dataclass(frozen=True)
class Fmriprep(EntityFilters):
    key = "fmriprep"
    provides = "voxels"
    rules: ClassVar[Record] = {
        "fmriprep": described(TEXT, "The folder that fMRIPrep wrote"),
        **FILTERS,
    }

    fmriprep: str

    @property
    def has_confounds(self) -> bool:
        return True

    def find(self, search: Search) -> Found:
        root = Path(self.fmriprep)
        if not (scans := preprocessed_scans(root)):
            raise StudyError(
                f"{root} holds no sub-*/func/*_desc-preproc_bold.nii.gz. Name the folder that "
                "holds fMRIPrep's sub-* folders."
            )
        files, strays = by_subject(scans, root, search)
        runs = {}
        for id_, paths in (choose(files, self.filters) if files else {}).items():
            with search.problems.about(f"subject {id_}"):
                runs[id_] = [_fmriprep_run(path, search.records.dataset) for path in paths]
        add_components(runs, search)
        return Found(runs, strays)
