"""What a job asks of a cluster: generous guesses from the data's size, doubled on each retry."""

import math
from collections.abc import Mapping
from pathlib import Path

from boldsift.study.cohort import Cohort
from boldsift.study.study import Study

BASE_MB = 800  # the interpreter, the compiler, and the Snakemake that starts the job
BASE_MINUTES = 10
MARGIN = 10  # on the rough seconds of the method table
MATRIX_COPIES = 8


def _regions(cohort: Cohort) -> float:
    """Planning opens no data, so another atlas's size is a guess."""
    if cohort.config["atlas"] == "aal116" or cohort.source == "tables":
        return 116
    if cohort.has_scans:
        return 400
    size = Path(cohort.members[0].runs[0]["files"]["data"]).stat().st_size
    return min(max(size / 1500, 100), 1000)


def _reading(cohort: Cohort, step: str, unit: str) -> tuple[float, float]:
    if cohort.source == "simulate":
        spec = cohort.config["simulate"]
        sizes = [spec["volumes"] * 12 / spec["voxel_size"] ** 3 * (3 if step == "simulate" else 1)]
    else:
        sizes = [Path(path).stat().st_size / 1e6 for path in cohort.source_files(unit)]
    return (5 * max(sizes) if cohort.has_scans else 20 * max(sizes) + 3 * sum(sizes)), sum(
        sizes
    ) / 20


def _fitting_seconds(study: Study, step: str, job: Mapping[str, str]) -> float:
    seconds = 0.0
    for method in study.analyses[job["analysis"]].audited if step == "audit" else [job["method"]]:
        work = study.workload(job["analysis"], job["contrast"], method)
        sets = {
            "permute": work.training_sets * work.permutation_block,
            "tune": work.training_sets / max(1, work.blocks(inner=True)),
            "audit": work.training_sets,
        }
        seconds += work.seconds(sets.get(step, max(50, work.outer_sets / work.blocks(inner=False))))
    return seconds


def _work(study: Study, step: str, job: Mapping[str, str]) -> tuple[float, float]:
    """Megabytes and seconds, above what any job needs."""
    if "cohort" in job:
        cohort = study.cohorts[job["cohort"]]
    elif "analysis" in job:
        cohort = study.analyses[job["analysis"]].cohort
    elif "name" in job:
        cohort = study.predictions[job["name"]].cohort
    else:
        return 500, 0
    if "unit" in job:
        return _reading(cohort, step, job["unit"])
    people, area = len(cohort.members), _regions(cohort) ** 2
    megabytes = 8e-6 * (MATRIX_COPIES * people * area + 30 * people**2)
    fits = "method" in job or step == "audit"
    seconds = _fitting_seconds(study, step, job) if fits else 0.02 * people
    return megabytes, seconds * area / 116**2


def megabytes(study: Study, step: str, job: Mapping[str, str], attempt: int) -> int:
    return 100 * math.ceil((BASE_MB + _work(study, step, job)[0]) / 100) * 2 ** (attempt - 1)


def minutes(study: Study, step: str, job: Mapping[str, str], attempt: int) -> int:
    return math.ceil(BASE_MINUTES + MARGIN * _work(study, step, job)[1] / 60) * 2 ** (attempt - 1)
