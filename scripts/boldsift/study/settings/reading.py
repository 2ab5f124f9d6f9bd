"""The settings of the steps that read data and see no label."""

from collections.abc import Iterable
from pathlib import Path

from boldsift.storage import Record
from boldsift.study import covariates, simulated
from boldsift.study.cohort import Cohort
from boldsift.study.ids import subject_folder
from boldsift.study.methods import builder
from boldsift.study.study import UNFILTERED, Study


def fingerprints(paths: Iterable[str]) -> list[list[int]]:
    """Size and time catch a file that is replaced by an older one, which Snakemake misses."""
    return [[(status := Path(path).stat()).st_size, status.st_mtime_ns] for path in paths]


def simulate(study: Study, cohort: str, unit: str) -> Record:
    own = study.cohorts[cohort]
    spec, person = own.config["simulate"], own.invented[unit]
    return {
        **{key: spec[key] for key in ("voxel_size", "volumes", "seed")},
        "id": unit,
        "strength": spec["effect"] * person["severity"],
        "site": person.get("site", 1) - 1,
        "tr": simulated.TR,
        "files": simulated.run_files(unit),
    }


def truth(study: Study, cohort: str) -> Record:
    spec = study.cohorts[cohort].config["simulate"]
    return spec | {"groups": list(spec["groups"].items())}


def read_series(study: Study, cohort: str, unit: str) -> Record:
    own = study.cohorts[cohort]
    return {
        "people": [
            {"id": person.id, "folder": subject_folder(person.id), "runs": person.runs}
            for person in own.units[unit]
        ],
        "files": fingerprints(own.source_files(unit)),
        "atlas": own.config["atlas"],
        "drop_volumes": own.config["denoise"]["drop_volumes"],
        "orientation": own.config.get("orientation"),
    }


def read_tables(study: Study, cohort: str, unit: str) -> Record:
    own = study.cohorts[cohort]
    described = [
        column
        for analysis in study.analyses.values()
        if analysis.cohort is own
        for column in analysis.config["scores"] + [c["name"] for c in analysis.adjusted_for]
    ]
    return {
        "ids": [person.id for person in own.members],
        "views": [
            view | {"roles": view["roles"] + ([] if view["shared"] else described)}
            for view in own.views
        ],
        "files": fingerprints(own.source_files(unit)),
    }


def extract(study: Study, cohort: str, unit: str) -> Record:
    own = study.cohorts[cohort]
    denoise = {key: own.config["denoise"][key] for key in ("confounds", "smooth_fwhm")}
    common = read_series(study, cohort, unit)
    return common | denoise | own.falff | {"simulated": own.source == "simulate"}


def cohort(study: Study, cohort: str) -> Record:
    own = study.cohorts[cohort]
    return {
        "cohort": cohort,
        "ids": [person.id for person in own.members],
        "limits": {key: value for key, value in own.config["exclude"].items() if key != "ids"},
        "mean_fd": own.mean_fd,
    }


def subjects(study: Study, cohort: str) -> Record:
    return {
        "people": [
            {"id": person.id, "group": person.group, "reason": person.reason}
            for person in study.cohorts[cohort].people
        ]
    }


def tasks(own: Cohort) -> Record:
    """What builds fALFF and the tables' views."""
    atlas = {"atlas": own.config["atlas"], "files": fingerprints(own.atlas_files)}
    return atlas | own.falff | {"views": [view["name"] for view in own.views], "reader": own.reader}


def build_features(study: Study, cohort: str, band: str, kind: str) -> Record:
    own = study.cohorts[cohort]
    analyses = [analysis for analysis in study.analyses.values() if analysis.cohort is own]
    settings: Record = {
        "cohort": cohort,
        "implementation": builder(kind.partition("_")[0], own.reader),
    }
    if kind.startswith("covariates"):
        lists = (each for one in analyses for each in (one.covariates, one.adjusted_for))
        named = {covariates.file_name(each): each for each in lists}
        return settings | {"covariates": named[kind]}
    if kind not in UNFILTERED:
        settings["bandpass"] = {one.filter_folder: one.bandpass for one in analyses}[band]
    return settings | (tasks(own) if kind in (*UNFILTERED, "views") else {})


def networks(study: Study, cohort: str, band: str, network: str) -> Record:
    return next(
        named[network]
        for analysis in study.analyses.values()
        if analysis.cohort is study.cohorts[cohort]
        for named in map(analysis.networks, analysis.methods)
        if network in named
    )
