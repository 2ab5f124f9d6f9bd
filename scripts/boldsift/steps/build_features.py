"""One kind of features for a whole cohort, without labels."""

from boldsift.errors import about
from boldsift.parts.base import load
from boldsift.running.job import Running
from boldsift.settings.features import Features
from boldsift.signals.runs import by_person, read_runs, require_mni
from boldsift.storage import write_arrays


def run(job: Running[Features]) -> None:
    runs = [run for run in read_runs(job.inputs("series")) if run.part == job.settings.part]
    build = load(job.settings.builder)
    with about("cohort " + job.settings.cohort):
        require_mni(runs)
        features = build(runs, job.settings, job.layout.cohort(job.settings.cohort).folder, None)
    names = {"ids": list(by_person(runs)), "regions": runs[0].regions}
    write_arrays(job.output("features"), features | names)
