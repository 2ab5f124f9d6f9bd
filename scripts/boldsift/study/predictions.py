"""A saved model and the cohort that it is to score. What does not fit is refused by name."""

import hashlib
from dataclasses import asdict
from pathlib import Path

from boldsift.errors import StudyError, about, listing, nearest
from boldsift.formats.text import canonical
from boldsift.settings.features import Covariate
from boldsift.storage import Record
from boldsift.study import covariates
from boldsift.study.analysis import Analysis
from boldsift.study.cohort import Cohort
from boldsift.study.entries import Entry, Kind
from boldsift.study.features import FILES, provider
from boldsift.study.methods import METHODS, auto_with, for_target
from boldsift.study.model_files import ModelCovariate, ModelKind, PlannedModel
from boldsift.study.pipelines import pipeline_entry

SOURCES = {"voxels": "scans", "series": "region series"}  # as saved models name them


def atlas_files(cohort: Cohort, entry: Entry) -> dict[str, str]:
    """A user's atlases, by the names that their files get inside a model."""
    atlases = {"atlas": cohort.atlas_by_role}
    for kind in entry.kinds:
        if isinstance(other := cohort.config.other_atlases.get(kind.atlas or ""), dict):
            atlases[f"atlas/{kind.atlas}"] = other
    return {
        f"{folder}/{role}{''.join(Path(path).suffixes[-2:])}": path
        for folder, files in atlases.items()
        for role, path in files.items()
    }


def checksum(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:16]


def extraction(cohort: Cohort, kind: str, atlas_name: str | None = None) -> Record:
    """What features of one kind depend on. It names no file and no person."""
    if kind == "covariates":
        return {}
    provides = provider(kind, cohort.found)
    is_main = provides == cohort.provides
    atlas = cohort.config.atlas if is_main else None
    atlas = cohort.config.other_atlases.get(atlas_name or "", atlas)
    facts: Record = {}
    if isinstance(atlas, dict):
        facts["atlas"] = f"the image with checksum {checksum(atlas['image'])}"
    elif atlas:
        facts["atlas"] = atlas
    if provides == "voxels":
        denoise = cohort.config.denoise
        facts["denoise.confounds"] = sorted(denoise.confounds)
        facts["denoise.smooth_fwhm"] = denoise.smooth_fwhm
    if provides == "matrices" and kind == "covariances":
        facts["shrinkage"] = "fixed"
    if FILES[kind].in_tasks:
        facts |= {"source": SOURCES.get(provides, provides), "tables": cohort.views(provides)}
        if is_main and cohort.spectrum:
            facts["falff.bands"] = cohort.spectrum.limits
            facts["falff.ceiling"] = cohort.spectrum.ceiling
    return facts


def describe_model(analysis: Analysis, contrast: str, method: str) -> Record:
    """The part of model.json that is known before anything is fitted."""
    adjust, entry = analysis.adjust(method), analysis.entries[method]
    target = analysis.targets[contrast]
    first, *others = (extraction(analysis.cohort, kind.reads, kind.atlas) for kind in entry.kinds)
    return {
        "method": method,
        "groups": [] if target.column else target.groups,
        **({"column": target.column} if target.column else {}),
        "simulated": analysis.cohort.simulated,
        "extraction": first,
        "further_kinds": [{"extraction": each} for each in others],
        **({"beside": [kind.reads for kind in entry.kinds[1:]]} if entry.recipe.beside else {}),
        **({"pipeline": entry.pipeline} if entry.pipeline else {}),
        "denoise": asdict(analysis.cohort.config.denoise),
        "bandpass": analysis.bandpass,
        "adjust": asdict(adjust) if adjust else {},
        "covariates": [
            {"name": column.name, "text": column.text}
            | ({"levels": covariates.levels(column)} if column.text else {})
            for column in analysis.covariates_of(method)
        ],
    }


def _entry_of(model: PlannedModel, path: str) -> Entry:
    if model.pipeline:
        with about(path):
            return pipeline_entry(model.method, model.pipeline, seed=None)
    if model.method not in METHODS:
        hint = nearest(model.method, METHODS)
        raise StudyError(f"{path} holds the method '{model.method}'. {hint}")
    return auto_with(model.beside) if model.method == "auto" else METHODS[model.method]


class Prediction:
    def __init__(self, path: str, model: PlannedModel, cohort: Cohort, name: str) -> None:
        self.path = path
        self.model = model
        self.target = model.predicts
        self.cohort = cohort
        self.cohort_name = name
        self.entry = for_target(model.method, _entry_of(model, path), self.target.kind)
        if len(model.kinds) != len(self.entry.kinds):
            raise StudyError(f"{path} does not describe each kind of its features.")
        # For each kind: whether the model and the cohort are known to have the same regions.
        self.same_atlas = list(map(self._require_kind, self.entry.kinds, model.kinds))
        self.covariates = list(map(self._covariate, model.covariates))
        self.notes: list[str] = []
        self.known: dict[str, str | float] = {}  # each person's group or number
        self.tested: list[str] = []  # those on whom the model can be measured
        if self.target.column:
            self._read_numbers(self.target.column)
        else:
            self._read_groups()

    def _require_kind(self, kind: Kind, described: ModelKind) -> bool:
        cohort, name, method = self.cohort, self.cohort_name, self.model.method
        if not (provides := provider(kind.reads, cohort.found)):
            raise StudyError(f"{method} cannot run on the source '{cohort.source.key}'.")
        cohort.require_tr(kind.reads, self.model.bandpass)
        ours, theirs = extraction(cohort, kind.reads, kind.atlas), described.extraction
        differences = []
        for key, value in theirs.items():
            if ours.get(key, value) != value:
                hint = " A model holds its atlas files." if key == "atlas" else ""
                differences.append(
                    f"the model has {key} {value}, and cohort {name} has {ours[key]}. Give the "
                    f"cohort the model's.{hint}"
                )
        if ours.get("shrinkage") != theirs.get("shrinkage"):
            differences.append(
                f"{method} shrinks given matrices otherwise than those of series, so the model "
                "and the cohort must both have matrices, or neither."
            )
        if differences:
            raise StudyError("\n".join(differences))
        return "atlas" in ours.keys() & theirs.keys() or provides == "tables"

    def _read_numbers(self, name: str) -> None:
        if self.cohort.only_scored:  # so that its measures get the names that the model's had
            self.cohort.keep_from_features(name)
        if self.cohort.table.has(column := self.cohort.column_of(name)):
            numbers = self.cohort.numbers(column)
            self.known = {id_: number for id_, number in numbers.items() if number is not None}
            self.tested = list(self.known)
        if lacking := [person.id for person in self.cohort.members if person.id not in self.known]:
            self.notes.append(f"There is no {name} for {listing(lacking)}, who count in no metric.")

    def _read_groups(self) -> None:
        """A group under another code would be dropped from the metrics without a word."""
        groups = sorted({person.group for person in self.cohort.members} - {""})
        theirs = {canonical(group): group for group in self.model.groups}
        others = [group for group in groups if canonical(group) not in theirs]
        if others and len(groups) - len(others) < len(theirs):
            raise StudyError(
                f"cohort {self.cohort_name} has the groups {listing(groups)}, and the model "
                f"{listing(self.model.groups)}. Give them the model's names with 'groups', or "
                "empty the column to score people without metrics."
            )
        if others:
            self.notes.append(f"The model knows no {listing(others)}, who count in no metric.")
        grouped = {person.id: person.group for person in self.cohort.members if person.group}
        self.known = {id_: theirs.get(canonical(group), group) for id_, group in grouped.items()}
        self.tested = [id_ for id_, group in grouped.items() if group not in others]

    def _covariate(self, needed: ModelCovariate) -> Covariate:
        column = covariates.covariate(self.cohort, needed.name, needed.text)
        is_removed = needed.name in self.model.adjust.names
        if is_removed:
            covariates.require_complete(column, [person.id for person in self.cohort.members])
        # A new site predicts nothing, but an effect that training never saw cannot be removed.
        if column.text and (is_removed or column.name != "site"):
            unseen = sorted(set(covariates.levels(column)) - set(needed.levels))
            if unseen:
                raise StudyError(
                    f"the model knows {column.name} as {listing(needed.levels)}, and never saw "
                    f"{listing(unseen)}. Use its spelling, or a model that does without it."
                )
        return column
