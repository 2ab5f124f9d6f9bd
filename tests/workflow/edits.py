"""A small study with every kind of cohort, and edits of every key and file of it.

Each edit says which jobs it may rerun, as a pattern over their names. That is written from what the
key means, not from the planner.
"""

import copy
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import nibabel
import numpy as np
import pandas as pd

from boldsift.formats.images import mni_grid, write_image
from boldsift.preprocess.simulate import simulate_raw_subject
from boldsift.settings.simulation import SimulatedSubject
from boldsift.signals.simulate import simulate_subject
from boldsift.sources import abide
from boldsift.sources.simulated import raw_files, run_files
from builders import region_series

PEOPLE = 24
IDS = [f"sub-{number:02d}" for number in range(PEOPLE)]
ABSENT = object()
TABLE = {"participants": "people.tsv"}
BRIEF = {"cv": {"outer": 2, "inner": 2}, "audit": False}
QUICK = BRIEF | {"contrasts": [["patient", "control"]], "permutations": 0}
OF_NUMBER = BRIEF | {"targets": ["age"], "permutations": "auto"}
FIGURES = {"formats": ["png"], "dpi": 50}
STILL = {"exclude": {"max_translation": None}}
FEW = {"few": ["yes"]}
SERIES = TABLE | {"timeseries": "series/sub-{id}.txt", "tr": 2}
UNPROCESSED = TABLE | STILL | {"where": {"number": ["0"]}, "preprocess": {"voxel_size": 8}}

# One config has room for few keys at a time, so the edits are spread over several studies.
STUDIES = {
    "series": {
        "cohorts": {"c": SERIES, "d": SERIES | {"timeseries": "other/sub-{id}.txt"}},
        "analyses": {"a": QUICK | {"cohort": "c", "methods": ["edges-svm"]}},
    },
    "number": {
        "cohorts": {"c": SERIES},
        "analyses": {"a": OF_NUMBER | {"cohort": "c", "methods": ["auto"]}},
    },
    "tables": {
        "cohorts": {"c": TABLE | {"tables": {"thickness": {"file": "thickness.tsv"}}}},
        "analyses": {"a": QUICK | {"cohort": "c", "methods": ["tables-ttest"]}},
    },
    "matrices": {
        "cohorts": {"c": TABLE | {"matrices": "matrices/{id}_{visit}.txt"}},
        "analyses": {"a": QUICK | {"cohort": "c", "methods": ["edges-svm"]}},
    },
    "fmriprep": {"cohorts": {"c": TABLE | {"fmriprep": "scans", "where": FEW}}},
    "bold": {"cohorts": {"c": TABLE | {"bold": "scans/{id}/func/*_bold.nii.gz", "where": FEW}}},
    "simulate": {
        "cohorts": {
            "c": {"simulate": {"groups": {"x": 1, "y": 1}, "voxel_size": 12, "volumes": 60}} | STILL
        }
    },
    "bids": {"cohorts": {"c": UNPROCESSED | {"bids": "bids"}}},
    "raw": {"cohorts": {"c": UNPROCESSED | {"raw": "bids/{id}/func/*.nii.gz"}}},
    "abide": {"cohorts": {"c": {"abide": {"sites": ["NYU"], "folder": "cache", "regions": "ho"}}}},
}

ANYTHING = ".*"
ONE_JOB = "only the one that made the file"
PAGE = "page"
DRAWING = "(draw|overview)_.*|quality/.*|page"
SUMMARIES = "(metrics|learning_curve)/a/.*|draw_.*|overview_.*|page"
OF_ANALYSIS = f"[a-z_]+/a(/.*)?|predict/.*|{PAGE}"
WITH_FEATURES = f"(build_features|falff_table|networks|measure_networks)/.*|{OF_ANALYSIS}"
AFTER_READING = f"(cohort|subjects|quality)/c|{WITH_FEATURES}"
# A cohort that is only scored is not cut to equal lengths.
OF_SCORED = "(cohort|subjects|quality)/[cd]|predict/.*|page"
OF_COHORT = f"[a-z_0-9]+/c(/.*)?|{AFTER_READING}"
OF_SVM = f"[a-z_]+/a/[^/]+/edges-svm.*|audit/.*|predict/.*|{SUMMARIES}"


@dataclass(frozen=True)
class KeyEdit:
    study: str
    path: str
    value: object
    may_rerun: str

    def __call__(self, config, chance):
        """Set the key or, if it has this value already, give it back its first."""
        *parents, last = self.path.split(".")
        place, first = config, STUDIES[self.study] | {"figures": FIGURES}
        for key in parents:
            place, first = place.setdefault(key, {}), first.get(key, {})
        value = first.get(last, ABSENT) if place.get(last, ABSENT) == self.value else self.value
        if value is ABSENT:
            del place[last]
        else:
            place[last] = copy.deepcopy(value)
        return self.may_rerun


def _edits(study, start, may_rerun, values):
    return [KeyEdit(study, start + key, value, may_rerun) for key, value in values.items()]


MODEL = "results/analyses/a/patient_vs_control/edges-svm/model.zip"
ENTITIES = {"space": "MNI152NLin2009cAsym", "task": "rest", "session": "1", "acquisition": "a"}
ENTITIES |= {"direction": "AP", "reconstruction": "r", "echo": "1", "resolution": "2", "run": "1"}
PIPELINE = {"features": "partial", "measure": "strength", "select": "ttest", "model": "ridge"}
KEY_EDITS = [
    KeyEdit("series", "seed", 1, OF_ANALYSIS),
    KeyEdit("series", "output", "./results", PAGE),
    *_edits("series", "figures.", DRAWING, {"dpi": 55, "width": 8, "top_n": 3}),
    KeyEdit("series", "figures.formats", ["pdf", "svg"], DRAWING),
    KeyEdit("series", "predictions.p", {"model": MODEL, "cohort": "d"}, OF_SCORED),
    KeyEdit("series", "predictions.q", {"model": "kept.zip", "cohort": "c"}, OF_SCORED),
    KeyEdit("series", "pipelines.unused", PIPELINE, PAGE),
    KeyEdit("series", "analyses.a.settings", {"edges-svm": {"threshold": 0.1}}, OF_SVM),
    KeyEdit("series", "analyses.a.cohort", "d", f"{OF_SCORED}|{WITH_FEATURES}"),
    KeyEdit("series", "analyses.a.permutations", 3, f"permute/.*|{SUMMARIES}"),
    KeyEdit("series", "analyses.a.audit", True, f"audit/.*|build_features/.*|{DRAWING}"),
    KeyEdit("series", "analyses.a.scores", ["age"], DRAWING),
    KeyEdit("series", "analyses.a.methods", ["edges-svm", "falff-ttest", "pc-pca"], WITH_FEATURES),
    KeyEdit("number", "analyses.a.targets", ["age", "motion"], OF_ANALYSIS),
    KeyEdit("number", "analyses.a.among", ["patient"], f"(subjects|quality)/c|{OF_ANALYSIS}"),
    *_edits("series", "analyses.a.cv.", OF_ANALYSIS, {"outer": 3, "inner": 3, "repeats": 2}),
    *_edits(
        "series",
        "analyses.a.",
        WITH_FEATURES,
        {
            "contrasts": [["patient", "control"], ["control", "patient"]],
            "bandpass": [0.02, 0.2],
            "paper": "n2en",
            "adjust.regress": ["age"],
            "adjust.harmonize": "place",
            "covariates": False,
            "blocks": 2,
        },
    ),
    *_edits(
        "series",
        "cohorts.c.",
        AFTER_READING,
        {
            **{f"columns.{role}": role for role in ("family", "age", "sex", "motion")},
            "columns.site": "place",
            "columns.person": "family",
            "equal_lengths": False,
            "columns.group": "second_opinion",
            "participants": "copy.tsv",
            "groups": {"patient": ["control"], "control": ["patient"]},
            "denoise.bandpass": [0.01, 0.1],
            "exclude.max_mean_fd": 0.32,
            "falff.bands": {"low": [0.01, 0.1], "high": [0.1, 0.2]},
            "falff.ceiling": 0.2,
        },
    ),
    *_edits(
        "series",
        "cohorts.c.",
        OF_COHORT,
        {
            "columns.id": "number",
            "where": {"most": ["yes"]},
            "exclude.ids": ["sub-04"],
            "timeseries": "other/sub-{id}.txt",
            "orientation": "time-by-regions",
            "tr": 1.5,
            "columns.tr": "seconds",
            "regions": ["1-12"],
            "denoise.drop_volumes": 5,
        },
    ),
    *_edits(
        "tables",
        "cohorts.c.tables.",
        OF_COHORT,
        {
            "area": "area.tsv",
            "thickness.file": "area.tsv",
            "thickness.id": "participant_id",
            "thickness.columns": ["r1", "r2", "r3"],
            "thickness.drop": ["r2"],
        },
    ),
    *_edits("matrices", "cohorts.c.", OF_COHORT, {"matrices": "matrices/{id}_1.txt", "scale": "z"}),
    KeyEdit("matrices", "cohorts.c.visit", "1", PAGE),
    KeyEdit("matrices", "cohorts.c.maps", {"reho": "maps/{id}.nii.gz"}, OF_COHORT),
    *_edits("fmriprep", "cohorts.c.", PAGE, ENTITIES),
    KeyEdit("bids", "cohorts.c.exclude.min_alignment", 0.2, f"overlays/c|{AFTER_READING}"),
    KeyEdit("bids", "cohorts.c.denoise.drop_volumes", 5, f"extract/.*|{AFTER_READING}"),
    *_edits(
        "bids",
        "cohorts.c.",
        OF_COHORT,
        {"bids": "linked", "preprocess.voxel_size": 7, "preprocess.t1w": False}
        | {"preprocess.slice_order": "ascending"},
    ),
    *_edits(
        "raw",
        "cohorts.c.",
        OF_COHORT,
        {"raw": "linked/{id}/func/*.nii.gz", "t1w": "bids/{id}/anat/*.nii.gz"},
    ),
    KeyEdit(
        "simulate",
        "cohorts.c.simulate",
        {"groups": {"x": 1, "y": 1}, "voxel_size": 8, "volumes": 60, "raw": True},
        OF_COHORT,
    ),
    *_edits(
        "fmriprep",
        "cohorts.c.",
        AFTER_READING,
        {"exclude.max_translation": None, "exclude.max_rotation": 0.2},
    ),
    *_edits(
        "fmriprep",
        "cohorts.c.",
        OF_COHORT,
        {
            "fmriprep": "linked",
            "denoise.confounds": ["csf"],
            "denoise.smooth_fwhm": 8,
            "falff.ceiling": 0.2,
            "atlas": {"image": "atlas.nii.gz", "labels": "labels.txt"},
            "atlases": {
                "aal": "aal116",
                "slabs": {"image": "atlas.nii.gz", "labels": "labels.txt"},
            },
        },
    ),
    *_edits(
        "bold",
        "cohorts.c.",
        OF_COHORT,
        {
            "bold": "linked/{id}/func/*_bold.nii.gz",
            "mask": "scans/{id}/func/*_mask.nii.gz",
            "confounds": "scans/{id}/func/*.tsv",
        },
    ),
    *_edits(
        "simulate",
        "cohorts.c.simulate.",
        OF_COHORT,
        {"groups": {"x": 2, "y": 1}, "effect": 2, "voxel_size": 11, "volumes": 64, "seed": 1}
        | {"sites": 2, "site_bias": 1},
    ),
    *_edits(
        "abide",
        "cohorts.c.abide.",
        OF_COHORT,
        {"sites": ["NYU", "USM"], "regions": "ez", "pipeline": "ccs", "filtered": True}
        | {"global_signal": True, "quality_checked": False, "folder": "./cache/."},
    ),
]


def _reader_of(path):
    """The jobs that may rerun for a change in one of the user's files."""
    if subject := re.match(r"scans/(sub-\d+)", str(path)):
        return f"extract/c/{subject[1]}|{AFTER_READING}"
    return f"[a-z_]+/[cd](/.*)?|{AFTER_READING}"


@dataclass(frozen=True)
class FileEdit:
    study: str
    action: str
    pattern: str

    def __call__(self, config, chance):
        paths = sorted(Path().glob(self.pattern))
        if not paths:
            return "nothing"
        chance.shuffle(paths)
        return getattr(self, self.action)(*paths[:2])

    def touch(self, path, *_):
        os.utime(path, (2e9, 2e9))
        return "nothing"

    def swap(self, first, second):
        """The files have one size and one time, and keep them."""
        for path in (first, second):
            os.utime(path, (1e9, 1e9))
        first.rename("aside")
        second.rename(first)
        Path("aside").rename(second)
        return f"{_reader_of(first)}|{_reader_of(second)}"

    def replace(self, path, *_):
        """In place, with its size and time."""
        status, content = path.stat(), path.read_bytes()
        at = len(content.rstrip()) - 1
        path.write_bytes(
            content[:at] + (b"7" if content[at] != ord("7") else b"2") + content[at + 1 :]
        )
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        return ANYTHING if path.name == "people.tsv" else _reader_of(path)

    def withdraw(self, path, *_):
        """Delete an input, and bring back the one that was deleted before."""
        for earlier in path.parent.glob("*.gone"):
            earlier.rename(earlier.with_suffix(".txt"))
        path.rename(path.with_suffix(".gone"))
        return _reader_of(path)

    def delete(self, path, *_):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
        return ONE_JOB

    def overwrite(self, path, *_):
        path.write_bytes(path.read_bytes()[::-1])
        return ONE_JOB


FILE_EDITS = [
    *(
        FileEdit("series", action, "series/*.txt")
        for action in ("touch", "swap", "replace", "withdraw")
    ),
    *(FileEdit("series", action, "people.tsv") for action in ("touch", "replace")),
    FileEdit("series", "delete", "results/cohorts/c/sub-*"),
    FileEdit("series", "delete", "results/*/*/**/*.npz"),
    FileEdit("series", "delete", "results/analyses/**/*.png"),
    FileEdit("series", "overwrite", "results/analyses/**/*.tsv"),
    *(FileEdit("tables", action, "thickness.tsv") for action in ("touch", "replace")),
    *(FileEdit("fmriprep", action, "scans/*/func/*_bold.nii.gz") for action in ("touch", "swap")),
    FileEdit("fmriprep", "replace", "scans/*/func/*.tsv"),
    FileEdit("fmriprep", "delete", "results/cohorts/c/sub-*/*.nii.gz"),
    FileEdit("simulate", "delete", "results/cohorts/c/simulated/sub-*"),
]
EDITS = [*KEY_EDITS, *FILE_EDITS]


def _write_people():
    at = np.arange(PEOPLE)
    groups = np.array(["control", "patient"])
    table = {"participant_id": IDS, "number": at, "group": groups[at % 2]}
    table |= {"second_opinion": groups[at // 2 % 2], "place": np.array(["n", "s"])[at // 4 % 2]}
    table |= {"family": [f"F{max(number, 1)}" for number in at], "sex": np.where(at % 3, "F", "M")}
    table |= {"few": np.where(at < 3, "yes", "no"), "most": np.where(at > 1, "yes", "no")}
    table |= {"motion": (0.1 + at / 100).round(2), "age": 20.5 + at * 7 % 31}
    table["seconds"] = 1.8
    for name in ("people.tsv", "copy.tsv"):
        pd.DataFrame(table).to_csv(name, sep="\t", index=False)


def _write_series():
    for seed, folder in enumerate(("series", "other")):
        Path(folder).mkdir()
        for at, id_ in enumerate(IDS):
            np.savetxt(
                f"{folder}/{id_}.txt",
                20 + region_series([seed, at], at % 2, 130 if at > 20 else 120),
                "%.5f",
            )
    shutil.copy(Path(__file__).with_name("models_v1") / "edges-svm.zip", "kept.zip")


def _write_tables():
    for seed, name in enumerate(("thickness", "area")):
        values = np.random.default_rng(seed).normal(size=(PEOPLE, 5)).round(3)
        table = pd.DataFrame(
            values, pd.Index(IDS, name="participant_id"), [f"r{n}" for n in range(5)]
        )
        table.to_csv(f"{name}.tsv", sep="\t")


def _write_matrices():
    Path("matrices").mkdir()
    Path("maps").mkdir()
    for at, id_ in enumerate(IDS):
        np.savetxt(f"matrices/{id_}_1.txt", np.corrcoef(region_series(at, at % 2).T), "%.5f")
        values = np.random.default_rng(at).random(mni_grid(12).size, np.float32)
        write_image(f"maps/{id_}.nii.gz", values, mni_grid(12))


def _write_scans():
    entities = "ses-1_task-rest_acq-a_rec-r_dir-AP_run-1_echo-1"
    for id_ in IDS[:3]:
        files = {
            role: path.replace("task-rest", entities).replace("cAsym", "cAsym_res-2")
            for role, path in run_files(id_).items()
        }
        simulate_subject(SimulatedSubject(id_, 1, 0, 2, 12, 60, files), Path("scans"))
    Path("linked").symlink_to("scans")
    brain = nibabel.load(Path("scans", files["mask"])).get_fdata() > 0
    labels = brain * (1 + np.indices(brain.shape)[1] // 7)
    nibabel.save(nibabel.Nifti1Image(labels.astype(np.int16), mni_grid(12).affine), "atlas.nii.gz")
    Path("labels.txt").write_text("1\tback\n2\tmiddle\n3\tfront\n")


def _write_raw_scans():
    files = raw_files(IDS[0])
    simulate_raw_subject(SimulatedSubject(IDS[0], 1, 0, 2, 8, 60, files), Path("bids"))
    Path("bids", files["sidecar"]).unlink()  # so that slice_order counts
    Path("linked").symlink_to("bids")


def _write_abide():
    numbers, sites = np.arange(50001, 50007), np.repeat(["NYU", "USM"], 3)
    table = pd.DataFrame({"SUB_ID": numbers, "SITE_ID": sites, "DX_GROUP": 1 + numbers % 2})
    table = table.assign(FILE_ID=[f"{s}_00{n}" for s, n in zip(sites, numbers)], SEX=1)
    table = table.assign(AGE_AT_SCAN=20, func_mean_fd=0.1, **dict.fromkeys(abide.RATINGS, "OK"))
    table.loc[0, "qc_rater_1"] = "fail"
    table.loc[1, ["qc_anat_rater_2", "qc_func_rater_2"]] = "maybe"
    folders = [
        Path("cache/ABIDE_pcp", pipeline, f"{filtered}filt_{regressed}global")
        for pipeline in ("cpac", "ccs")
        for filtered in ("", "no")
        for regressed in ("", "no")
    ]
    for seed, folder in enumerate(folders):
        folder.mkdir(parents=True)
        for at, name in enumerate(table.FILE_ID):
            for count, regions in ((8, "ho"), (9, "ez")):
                series = region_series([seed, at], regions=count)
                np.savetxt(folder / f"{name}_rois_{regions}.1D", series)
    table.to_csv("cache/ABIDE_pcp/Phenotypic_V1_0b_preprocessed1.csv")


WRITERS = {
    "series": _write_series,
    "number": _write_series,
    "tables": _write_tables,
    "abide": _write_abide,
}
WRITERS |= {"matrices": _write_matrices, "bids": _write_raw_scans, "raw": _write_raw_scans}
WRITERS |= {"fmriprep": _write_scans, "bold": _write_scans, "simulate": lambda: None}


def write_study(study):
    """Write its files in the working directory, and return its config."""
    _write_people()
    WRITERS[study]()
    return copy.deepcopy(STUDIES[study] | {"figures": FIGURES})
