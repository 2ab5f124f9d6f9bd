"""One subject's raw scans to MNI space."""

from pathlib import Path

from boldsift.errors import about
from boldsift.preprocess.person import preprocess_person
from boldsift.running.job import Running
from boldsift.settings.preprocessing import Preprocess
from boldsift.signals.raw_runs import raw_anatomy, raw_run


def run(job: Running[Preprocess]) -> None:
    with about(f"subject {job.settings.id}"):
        settings, results = job.settings, job.layout.cohort(job.settings.cohort)
        root = results.folder / settings.made_in if settings.made_in else Path()
        runs = [raw_run(scan, settings.slice_order, root) for scan in settings.scans]
        preprocess_person(
            runs, raw_anatomy(settings, root), settings.voxel_size, results.preprocessed
        )
