"""What kind of data a folder holds, as the keys of a cohort."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from boldsift.commands.families import Family, data_files, families, joined
from boldsift.commands.questions import Asker
from boldsift.errors import StudyError
from boldsift.formats.bids import entities
from boldsift.formats.cifti import PARCELLATED
from boldsift.formats.images import read_shape
from boldsift.formats.matrices import is_symmetric, read_matrix_file
from boldsift.formats.numbers import read_numbers
from boldsift.formats.series import are_names, read_series_file
from boldsift.formats.spaces import foreign_name
from boldsift.formats.text import require_present
from boldsift.lengths import MIN_VOLUMES
from boldsift.sources.choices import REST
from boldsift.sources.fmriprep import ENTITIES, preprocessed_scans
from boldsift.sources.patterns import field_of
from boldsift.sources.raw import DICOM_ADVICE, raw_scans
from boldsift.storage import Record

# The sources that a family of files can be, the most useful first.
KINDS = {"timeseries": "region series", "bold": "scans", "matrices": "matrices", "maps": "maps"}
NOT_DATA = re.compile(
    r"^rp_|confound|partic|pheno|motion|movement|regressor|events|outliers|design|coverage"
    r"|mask|dseg|probseg|boldref|T[12]w|xfm|^FD_"
    r"|_Subject\d+_(Session|Condition000)",  # CONN's signals before denoising, or of any condition
    re.IGNORECASE,
)
MOST_FAMILIES, MOST_TRIES = 200, 3
AAL_WIDTHS = (90, 116)


@dataclass(frozen=True)
class Layout:
    description: str
    source: str  # the key that takes the location
    location: str  # a pattern, or the folder of a source that knows its own files
    keys: Record = field(default_factory=dict)
    ids: list[str] = field(default_factory=list)  # of a source without a pattern


def _pick_entities(scans: list[str], asker: Asker) -> Record:
    """Ask about each entity that a person's scans differ in, and about a task that is not rest."""
    keys = {}
    for key, entity in ENTITIES.items():
        values = Counter(entities(scan).get(entity, "") for scan in scans)
        options = [value for value, _ in values.most_common() if value]
        if key == "space":
            options = [x for x in options if "mni152" in x.casefold()]
        resting = [x for x in options if REST.search(x)] if key == "task" else options
        each = Counter(sub for sub, _ in {(n["sub"], n.get(entity)) for n in map(entities, scans)})
        differ = key in ("space", "task", "resolution") or max(each.values()) > 1
        if key in ("run", "direction", "acquisition") or not options or not differ:
            continue
        if resting:
            value = asker.ask(f"Which {key}?", resting)
        else:
            value = asker.ask("No task is named as rest. Which is to be analysed as rest?", options)
            asker.open += [f"The task {value} is not rest."] if len(options) == 1 else []
        scans = [scan for scan in scans if entities(scan).get(entity) == value]
        if len(values) > 1 or not resting:
            keys[key] = value
    return keys


def _fmriprep(folder: Path, asker: Asker) -> Layout | None:
    for below in ("", "fmriprep", "derivatives", "derivatives/fmriprep"):
        scans = [str(path) for path in preprocessed_scans(folder / below)]
        if any("space-MNI152" in scan for scan in scans) and any(
            Path(scans[0]).parent.glob("*_desc-confounds_*.tsv")
        ):
            ids = sorted({f"sub-{entities(scan)['sub']}" for scan in scans})
            keys = _pick_entities(scans, asker)
            return Layout("an fMRIPrep folder", "fmriprep", str(folder / below), keys, ids)
    return None


def _raw_bids(folder: Path, asker: Asker) -> Layout | None:
    for below in ("", "rawdata", "bids"):
        if scans := [str(path) for path in raw_scans(folder / below)]:
            ids = sorted({f"sub-{entities(scan)['sub']}" for scan in scans})
            keys = _pick_entities(scans, asker)
            return Layout("a BIDS folder of raw scans", "bids", str(folder / below), keys, ids)
    return None


def _dparsf(folder: Path, asker: Asker) -> Layout | None:
    """Its folders' letters are the steps done: W normalised, C regressed, F filtered."""
    stages = [
        path
        for path in folder.glob("FunImg*W*")
        if len(list(path.glob("*/[!.]*.nii*"))) == len(list(path.glob("*/"))) > 0
    ]
    signals = sorted(
        folder.glob("Results/*ROISignals*/ROISignals_*.mat"), key=lambda x: len(x.parent.name)
    )
    unfiltered = [path for path in stages if "F" not in path.name.removeprefix("FunImg")]
    if unfiltered or (stages and not signals):
        stage = min(unfiltered or stages, key=lambda x: ("C" not in x.name, len(x.name), x.name))
        keys: Record = {"denoise": {"drop_volumes": 0}}
        if any(folder.glob("RealignParameter/*/rp_*.txt")):
            keys["confounds"] = f"{folder}/RealignParameter/{{id}}/rp_*.txt"
            keys["denoise"]["confounds"] = [] if "C" in stage.name else ["motion"]
        return Layout("a DPARSF folder", "bold", f"{stage}/{{id}}/*.nii*", keys)
    if signals:
        pattern = f"{signals[0].parent}/ROISignals_{{id}}.mat"
        keys = _column_keys(str(signals[0]), "timeseries", asker)
        return Layout("DPARSF's series", "timeseries", pattern, keys)
    return None


def _kind_of_file(path: str) -> str:
    if path.endswith((".nii", ".nii.gz")) and not path.endswith(PARCELLATED):
        volumes = [*read_shape(path), 1][3]
        if foreign_name(path):
            return ""
        return "maps" if volumes == 1 else "bold" if volumes >= MIN_VOLUMES else ""
    found = read_numbers(path)
    if is_symmetric(found.values):
        read_matrix_file(path)
        return "matrices"
    is_table_of_people = are_names(found.rows) and are_names(found.columns)
    return "" if is_table_of_people or max(found.values.shape) < MIN_VOLUMES else "timeseries"


def _kind(folder: Path, family: Family) -> str:
    """One bad file must not hide its family."""
    for path in family.paths[:MOST_TRIES]:
        with suppress(StudyError):
            return _kind_of_file(str(folder / path))
    return ""


def _column_keys(path: str, source: str, asker: Asker) -> Record:
    """Which of the atlases in a file, and which way its time runs, where the file leaves doubt."""
    keys: Record = {}
    found = read_numbers(path)
    sizes = Counter(found.atlases or [])
    name = Path(path).name
    if len(sizes) > 1:
        options = [atlas for atlas, size in sizes.items() if atlas and size > 1]
        name = asker.ask("The files hold several atlases side by side. Which?", options)
        keys["regions"] = [name]
    widths = {sizes[name]} if name in sizes else set(found.values.shape)
    if re.search(r"(^|[\W_])aal(116)?([\W_]|$)", name.casefold()) and widths & set(AAL_WIDTHS):
        keys["atlas"] = "aal116"
    if source == "timeseries":
        try:
            read_series_file(path, None, AAL_WIDTHS if "atlas" in keys else ())
        except StudyError:
            question = "{} is {} by {}. Which way does it lie?".format(name, *found.values.shape)
            keys["orientation"] = asker.ask(question, ["time-by-regions", "regions-by-time"])
    return keys


def _pick_family(folder: Path, asker: Asker) -> tuple[str, Family] | None:
    """Of the most useful kind that at least half as many people have as any other."""
    paths = [path for path in data_files(folder) if not NOT_DATA.search(Path(path).name)]
    candidates = families(paths)[:MOST_FAMILIES]
    by_kind: dict[str, list[Family]] = {}
    for family in candidates:
        by_kind.setdefault(_kind(folder, family), []).append(family)
    usable = {kind: joined(folder, by_kind[kind]) for kind in KINDS if kind in by_kind}
    if not usable:
        for family in candidates[:1]:
            require_present(folder / family.paths[0])
        return None
    most = max(len(family.ids) for found in usable.values() for family in found)
    for kind, found in usable.items():
        if large := [family for family in found if 2 * len(family.ids) >= most]:
            resting = [x for x in large if REST.search(entities(x.pattern).get("task", "rest"))]
            options = {family.pattern: family for family in resting or large}
            if not resting:
                asker.open.append("These are scans of a task, not of rest.")
            return kind, options[asker.ask(f"Which {KINDS[kind]}?", list(options))]
    return None


def _by_content(folder: Path, asker: Asker) -> Layout | None:
    if not (picked := _pick_family(folder, asker)):
        return None
    kind, family = picked
    layout = Layout(KINDS[kind], kind, str(folder / family.pattern))
    visits = Counter(field_of(path, family.pattern, "{visit}") for path in family.paths)
    if len(visits) > 1 and len(family.paths) > len(family.ids):
        question = "People have several files. Which visit? If they are runs, write {run} instead."
        layout.keys["visit"] = asker.ask(question, [visit for visit, _ in visits.most_common()])
    if kind in ("timeseries", "matrices"):
        for path in family.paths[:MOST_TRIES]:
            with suppress(StudyError):
                keys = _column_keys(str(folder / path), kind, asker)
                return replace(layout, keys=layout.keys | keys)
    return layout


RECOGNISERS = (_fmriprep, _raw_bids, _dparsf, _by_content)


def layout_of(folder: Path, asker: Asker) -> Layout:
    if not folder.is_dir():
        raise StudyError(f"{folder} is not a folder.")
    for recognise in RECOGNISERS:
        if layout := recognise(folder, asker):
            return layout
    raise StudyError(
        f"{folder} holds no NIfTI scans, and no region series, matrices or maps. "
        f"docs/inputs.md shows how to name tables and other files in a config. {DICOM_ADVICE}"
    )
