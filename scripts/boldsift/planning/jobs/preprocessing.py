"""The jobs that take raw scans to MNI space. Nothing of denoising or analysis reaches them."""

from dataclasses import replace
from pathlib import Path

from boldsift.formats.bids import entities
from boldsift.formats.derivatives import RunFiles
from boldsift.planning.job import COHORT, Cost, Job, Product, Step, products
from boldsift.settings.overlays import Overlays
from boldsift.settings.preprocessing import Preprocess, RawScan
from boldsift.settings.reading import Subject
from boldsift.settings.reporting import Look
from boldsift.study.cohort import Cohort

PREPROCESS = Step(
    "preprocess_subject", "{cohort}/{subject}", folders={"scans": COHORT.preprocessed / "{subject}"}
)
OVERLAYS = Step(
    "overlays",
    "{cohort}",
    {"description": COHORT.preprocessed / "dataset_description.json"},
    folders={"folder": COHORT.overlays},
)
STEPS = [PREPROCESS, OVERLAYS]

KEPT_ENTITIES = ("ses", "task", "acq", "ce", "rec", "dir", "run")
# Memory does not grow with a run's length, and a megabyte of it takes about a tenth of a second.
MEGABYTES, SECONDS, SECONDS_PER_MEGABYTE = 1000, 10, 0.1


def _stems(subject: Subject) -> list[str]:
    """The runs keep their BIDS entities, and are numbered if those do not tell them apart."""
    named = [{"task": "rest"} | entities(Path(run.files["data"]).name) for run in subject.runs]
    kept = [{key: keys[key] for key in KEPT_ENTITIES if key in keys} for keys in named]
    if len({str(keys).casefold() for keys in kept}) < len(kept):
        kept = [keys | {"run": str(number)} for number, keys in enumerate(kept, 1)]
    stems = []
    for keys in kept:
        visit = f"ses-{keys['ses']}/" if "ses" in keys else ""
        tags = "".join(f"_{key}-{value}" for key, value in keys.items())
        stems.append(f"{subject.folder}/{visit}func/{subject.folder}{tags}")
    return stems


def preprocess_job(name: str, cohort: Cohort, subject: Subject, made: list[Product]) -> Job:
    """`made` are the raw scans, if jobs make them."""
    options, scans = cohort.source.preprocessing, []
    assert options
    for run, stem in zip(subject.runs, _stems(subject)):
        sidecars = [path for role, path in run.files.items() if role.startswith("sidecar")]
        scans.append(RawScan(run.files["data"], stem, run.tr, sidecars))
    settings = Preprocess(
        cohort=name,
        id=subject.id,
        folder=subject.folder,
        scans=scans,
        t1w=subject.runs[0].files.get("t1w", "") if options.t1w else "",
        voxel_size=options.voxel_size,
        slice_order=options.slice_order,
        made_in=cohort.source.made_in,
    )
    files = [] if made else sorted({path for run in subject.runs for path in run.files.values()})
    megabytes = sum(Path(path).stat().st_size for path in files) / 1e6
    cost = Cost(MEGABYTES, SECONDS + SECONDS_PER_MEGABYTE * megabytes)
    wildcards = {"cohort": name, "subject": subject.folder}
    return Job(PREPROCESS, wildcards, settings, {"raw": made} if made else {}, files, cost=cost)


def preprocessed(subject: Subject) -> Subject:
    """The subject with the files that preprocessing makes, below the preprocessed folder."""
    runs = []
    for run, stem in zip(subject.runs, _stems(subject)):
        made = RunFiles.of(Path(stem))
        roles = {"data": made.bold, "mask": made.mask, "confounds": made.confounds}
        roles["preprocessing"] = made.sidecar
        runs.append(replace(run, files={role: str(path) for role, path in roles.items()}))
    return replace(subject, runs=runs)


def preprocess_jobs(reading: list[Job]) -> list[Job]:
    """Those that a cohort's reading jobs follow."""
    return [job for each in reading for job in each.upstream.values() if job.step is PREPROCESS]


def overlays_job(name: str, cohort: Cohort, jobs: list[Job], look: Look) -> Job:
    """It needs no screening, so that it shows what went wrong even if nobody is left."""
    subjects = [job.settings for job in jobs if isinstance(job.settings, Preprocess)]
    stems = [scan.stem for subject in subjects for scan in subject.scans]
    look = replace(look, groups=[])  # it shows none, so a changed label redraws nothing
    settings = Overlays(name, stems, cohort.config.exclude.min_alignment, look)
    cost = Cost(200, 0.3 * len(stems))
    return Job(OVERLAYS, {"cohort": name}, settings, {"scans": products(jobs)}, cost=cost)
