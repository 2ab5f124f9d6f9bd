"""A saved model on another cohort. Each person's score depends on that person alone."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from boldsift.arrays import Arrays
from boldsift.errors import StudyError, listing
from boldsift.evaluation.folds import included_of
from boldsift.evaluation.metrics import outcome_of
from boldsift.evaluation.predictions import as_rows
from boldsift.evaluation.saved import score
from boldsift.evaluation.targets import Target, target_of
from boldsift.formats.labelled import counts_from
from boldsift.layout import Layout
from boldsift.parts.base import load
from boldsift.parts.measurements import CohortFeatures
from boldsift.settings.cohort import Screening
from boldsift.settings.fitting import Measuring, Predict
from boldsift.signals.covariates import covariates
from boldsift.signals.revisits import comparable, seen_before
from boldsift.signals.runs import Run, by_person, require_mni
from boldsift.signals.screening import Screened, screen, subject_rows
from boldsift.signals.tables import use_reserve
from boldsift.storage import Record, within, write_tsv
from boldsift.study.model_files import (
    NOTICE,
    ModelKind,
    PlannedModel,
    read_description,
    read_model_arrays,
)


def _name_as_the_model_does(runs: list[Run], settings: Measuring, names: list[str]) -> None:
    """On one atlas image, a region is known by its place, whatever a label table calls it.

    So is a column of DPARSF's, if the model knows it by its number.
    """
    numbered = counts_from(names) == 1
    for run in runs:
        by_dparsf = numbered and any("ROI_OrderKey" in path for path in run.checksums)
        on_atlas = settings.same_atlas and run.kind != "table"
        same_size = run.part == settings.features.part and len(run.regions) == len(names)
        if same_size and (on_atlas or by_dparsf):
            run.regions = names


def _screen_kind(
    runs: list[Run], kind: Measuring, screening: Screening, model: ModelKind
) -> Screened:
    patches = kind.kind == "falff" and kind.features.provides == "voxels"
    wanted = None if patches or kind.kind == "covariates" else model.regions
    _name_as_the_model_does(runs, kind, model.all_regions)
    needed = set(wanted or [])
    for run in runs:
        if run.reserve and needed - set(run.regions) and needed <= run.reserve.keys():
            use_reserve(run)
    kept = screen(runs, screening, wanted, kind.features.part)
    require_mni(kept.runs)
    extra = [row["region"] for row in kept.regions if row["region"] not in model.all_regions]
    if wanted and extra and not kind.same_atlas:
        raise StudyError(
            f"the cohort has {len(kept.regions)} regions and the model's had "
            f"{len(model.all_regions)}, without {listing(extra, 4)}. Use the model's atlas."
        )
    return kept


def screen_for_model(runs: list[Run], settings: Predict, model: PlannedModel) -> list[Screened]:
    """For each kind of the model's features. A person is scored who has them all."""
    screened = []
    for kind, described in zip(settings.kinds, model.kinds):
        copies = [replace(run, quality=dict(run.quality)) for run in runs]
        screened.append(_screen_kind(copies, kind, settings.screening, described))
    left_out = {
        id_: row for each in screened for id_, row in each.people.items() if not row["included"]
    }
    return [
        replace(
            each,
            runs=[run for run in each.runs if run.id not in left_out],
            people=each.people | left_out,
        )
        for each in screened
    ]


def _features(
    screened: list[Screened], settings: Predict, model: PlannedModel, arrays: Arrays, cohort: Path
) -> CohortFeatures:
    files, first = [], settings.kinds[0].features
    for at, (kind, kept) in enumerate(zip(settings.kinds, screened)):
        trained = within(arrays, f"features/{settings.recipe.prefix(at)}")
        files.append(load(kind.features.builder)(kept.runs, kind.features, cohort, trained))
    confounds = covariates(screened[0].runs, first, cohort, None) if model.adjust.names else None
    return CohortFeatures.read(files, confounds)


def _with_regions(runs: list[Run], regions: list[str]) -> list[Run]:
    copies = [replace(run) for run in runs]
    for run in copies:
        run.use_regions(regions)
    return copies


def _revisiting(runs: list[Run], training: list[Run], settings: Predict) -> set[str]:
    """The ids of those who were also scanned for the training set."""
    if settings.trained_persons is not None:
        trained = {run.id for run in training}
        return {id_ for id_, rows in settings.trained_persons.items() if trained.intersection(rows)}
    if not training or not comparable(training[0], runs[0]):
        return set()
    if runs[0].kind == "maps":
        return seen_before(training, runs)
    if len(shared := [name for name in runs[0].regions if name in training[0].regions]) < 2:
        return set()
    return seen_before(_with_regions(training, shared), _with_regions(runs, shared))


def _metrics(target: Target, rows: list[Record], kept: Screened, settings: Predict) -> Record:
    """New people share no training data, so their intervals are not widened."""
    first, ids = included_of(kept.people), [row["id"] for row in rows]
    outcome = replace(
        outcome_of(target, [row | {"fold": 1} for row in rows]),
        person=np.array([settings.persons.get(id_, id_) for id_ in ids]),
        same_brain=np.array([settings.persons.get(id_, first[id_]) for id_ in ids]),
    )
    return {"n": outcome.people()} | target.summary([outcome], design_effect=1)


def predict(
    path: str | Path, runs: list[Run], training: list[Run], settings: Predict, layout: Layout
) -> None:
    """`training` is empty unless this study made the model."""
    model, arrays = read_description(path), read_model_arrays(path)
    screened = screen_for_model(runs, settings, model)
    kept = screened[0]
    people, cohort = by_person(kept.runs), layout.cohort(settings.kinds[0].features.cohort)
    features = _features(screened, settings, model, arrays, cohort.folder)
    target = target_of(model.predicts)
    scored = score(settings.recipe, model, arrays, features, len(people))
    answers = as_rows(target.answers(*scored, within(arrays, "model/")))
    seen = _revisiting(kept.runs, training, settings)
    trained_on = set(model.trained_on)
    seen |= {run.id for run in kept.runs if run.fingerprint in trained_on}
    rows = [
        {"method": model.method, "id": id_, target.label_column: settings.known.get(id_)}
        | answer
        | {"in_training": id_ in seen, "note": NOTICE}
        for id_, answer in zip(people, answers)
    ]
    files = layout.prediction(settings.name)
    files.folder.mkdir(parents=True, exist_ok=True)
    write_tsv(files.predictions, rows)
    write_tsv(files.subjects, subject_rows(settings.people, kept.people))
    counted = set(settings.tested) - seen
    if tested := [row for row in rows if row["id"] in counted]:
        measured = _metrics(target, tested, kept, settings)
        write_tsv(files.metrics, [{"method": model.method} | measured])
