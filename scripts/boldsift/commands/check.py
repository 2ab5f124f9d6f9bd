"""`boldsift check`: the workflow's own checks on everything at once. It writes no result."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from boldsift.errors import EXAMPLES, about, gist, listing, said_once
from boldsift.evaluation.external import screen_for_model
from boldsift.evaluation.folds import included_of, make_folds
from boldsift.planning.jobs.cohort import CohortJobs
from boldsift.planning.jobs.fitting import design_of
from boldsift.planning.jobs.predicting import predict_settings
from boldsift.planning.jobs.preprocessing import preprocess_jobs
from boldsift.planning.leftovers import leftover_notes
from boldsift.planning.plan import Plan
from boldsift.planning.schedule import schedule_of
from boldsift.settings.preprocessing import Preprocess
from boldsift.settings.reading import Extract, ReadMaps, ReadMatrices, ReadSeries, ReadTables
from boldsift.signals import band_features
from boldsift.signals.atlas import load_parts
from boldsift.signals.denoise import bandpass
from boldsift.signals.maps import read_maps
from boldsift.signals.matrices import read_matrices
from boldsift.signals.raw_runs import inspect_raw
from boldsift.signals.runs import Run, require_mni
from boldsift.signals.scans import inspect_subject
from boldsift.signals.screening import Screened, screen
from boldsift.signals.screening_notes import screening_notes
from boldsift.signals.series import read_people
from boldsift.signals.tables import read_tables
from boldsift.storage import Record
from boldsift.study.features import FILES
from boldsift.study.study import Study
from boldsift.study.workload import Workload

READERS: dict[type, Callable[[Any], list[Run]]] = {
    ReadSeries: read_people,
    ReadMatrices: read_matrices,
    ReadMaps: read_maps,
    ReadTables: read_tables,
}


def _runs(jobs: CohortJobs) -> list[Run]:
    """Scans are only inspected, and those that jobs are yet to make are taken on trust."""
    config = jobs.cohort.config
    runs, atlases = [], load_parts(config.atlas, config.other_atlases)
    for job in jobs.reading:
        if raw := [each.settings for each in preprocess_jobs([job]) if not jobs.cohort.simulated]:
            assert isinstance(raw[0], Preprocess)
            runs += inspect_raw(raw[0], config.denoise.drop_volumes, atlases[""].names)
        elif isinstance(job.settings, Extract):
            runs += inspect_subject(job.settings, atlases[""])
        else:
            runs += READERS[type(job.settings)](job.settings)
    return runs


def _cohort(study: Study, name: str) -> Screened | None:
    """Who is left."""
    cohort, jobs = study.cohorts[name], CohortJobs(study, name)
    runs = _runs(jobs)
    study.problems.lines += [f"cohort {name}: {run.error}" for run in runs if run.error]
    faulty = {run.id for run in runs if run.error}
    if not (sound := [run for run in runs if run.id not in faulty]):
        return None
    for wanted, prediction in study.predictions.items():
        if prediction.cohort is cohort and wanted not in study.own_models:
            with study.problems.about(f"predictions {wanted}"):
                screen_for_model(
                    sound, predict_settings(wanted, prediction, jobs), prediction.model
                )
    return screen(sound, jobs.screening)


def _counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"


def _span(values: list[float]) -> str:
    least, most = min(values), max(values)
    return f"{least:g}" if least == most else f"{least:g} to {most:g}"


def _understood(runs: list[Run]) -> str:
    """What one part of the data was read as."""
    first, facts = runs[0], []
    if first.kind == "maps":
        return _counted(len(runs) * len(first.maps), "map", "maps")
    if first.tr or "volumes" in first.quality:
        facts.append(_counted(len(runs), "run", "runs"))
    elif first.kind == "matrix":
        facts.append(_counted(len(runs), "matrix", "matrices"))
    if "volumes" in first.quality:
        facts.append(f"{_span([run.quality['volumes'] for run in runs])} volumes")
    if censored := sum(bool(run.quality.get("censored")) for run in runs):
        facts.append(f"{censored} of them with volumes cut out")
    facts.append(f"{len(first.regions)} regions ({listing(first.regions, 2)})")
    if first.tr:
        facts.append(f"TR {_span([run.tr for run in runs])} s")
    return ", ".join(facts)


def _left_out(reasons: dict[str, str]) -> list[str]:
    """One line for each kind of reason."""
    alike: dict[str, list[str]] = {}
    for id_, reason in reasons.items():
        alike.setdefault(gist(reason), []).append(id_)
    lines = []
    for ids in alike.values():
        more = ", and the like" if len({reasons[id_] for id_ in ids}) > 1 else ""
        lines.append(f"  Left out, {len(ids)} ({listing(ids, EXAMPLES)}): {reasons[ids[0]]}{more}")
    return lines


def _describe(study: Study, name: str, kept: Screened) -> list[str]:
    people = study.cohorts[name].people
    used = [person for person in people if kept.people.get(person.id, {}).get("included")]
    groups = sorted(Counter(person.group or "without a group" for person in used).items())
    sizes = ", ".join(f"{group}: {size}" for group, size in groups)
    lines = [f"Cohort {name}: {_counted(len(used), 'person', 'people')} ({sizes})."]
    parts: dict[str, list[Run]] = {}
    for run in kept.runs + kept.other_runs:
        parts.setdefault(run.part or study.cohorts[name].source.key, []).append(run)
    lines += [f"  From {part}: {_understood(runs)}." for part, runs in parts.items()]
    if several := [person.id for person in used if len(person.runs) > 1]:
        lines.append(f"  Several files are runs of one person for {listing(several, EXAMPLES)}.")
    if unused := [
        row["region"] for row in kept.regions + kept.other_regions if not row["included"]
    ]:
        lines.append(f"  Regions left out, {len(unused)}: {listing(unused, EXAMPLES)}.")
    reasons = {x.id: kept.people.get(x.id, {}).get("reason", x.reason) for x in people}
    lines += _left_out({id_: reason for id_, reason in reasons.items() if reason})
    return lines + [f"  {note}" for note in screening_notes(kept.people)]


def _require_features(study: Study, name: str, runs: list[Run]) -> None:
    analysis = study.analyses[name]
    kinds = {kind for method in analysis.methods for kind in analysis.entries[method].reads}
    require_mni(runs)
    if "falff" in kinds:
        band_features.require_unfiltered(runs)
    is_filtered = any(FILES[kind].band_passed for kind in kinds)
    if analysis.bandpass and is_filtered and analysis.cohort.spectrum:
        timed = [run for run in runs if "volumes" in run.quality]
        lengths = {(run.quality["volumes"] + len(run.filled), run.tr): run.id for run in timed}
        for (length, tr), id_ in lengths.items():
            with about(f"subject {id_}"):
                bandpass(np.zeros((length, 1)), tr, *analysis.bandpass)


def _work(study: Study, name: str, contrast: str, kept: Screened) -> str:
    analysis = study.analyses[name]
    folds = make_folds(included_of(kept.people), design_of(study, name, contrast))
    work = [Workload(analysis, contrast, method) for method in analysis.methods]
    sets = sum(each.training_sets * (1 + each.permutations.count) for each in work)
    sizes = [
        f"{group or folds.target.title} ({rows})" for group, (_, rows) in folds.sizes().items()
    ]
    return (
        f"Analysis {name}: {' against '.join(sizes)}; "
        f"{len(folds)} folds; {sets:,} training sets for {listing(analysis.methods, 4)}."
    )


def check(config: Record) -> tuple[list[str], list[str]]:
    """What the study would do, and its problems."""
    study, lines = Study(config), []
    screened = {}
    for name in study.cohorts:
        with study.problems.about(f"cohort {name}"):
            if kept := _cohort(study, name):
                screened[name] = kept
                lines += _describe(study, name, kept)
    for name, analysis in study.analyses.items():
        if kept := screened.get(analysis.config.cohort):
            with study.problems.about(f"analysis {name}"):
                _require_features(study, name, kept.runs)
            for contrast in analysis.targets:
                with study.problems.about(f"analysis {name}"):
                    lines.append(_work(study, name, contrast, kept))
    lines += [
        f"Predictions {name}: {prediction.model.method} on cohort {prediction.cohort_name}."
        for name, prediction in study.predictions.items()
    ]
    if not study.problems.lines:
        lines += leftover_notes(schedule_of(Plan(study)))
    return lines + study.notes(), said_once(study.problems.lines)
