"""Choose a candidate and select features, for one block of the outer folds."""

from boldsift.evaluation.loading import load_loop
from boldsift.running.job import Running
from boldsift.settings.fitting import Block
from boldsift.storage import read_arrays, write_groups


def run(job: Running[Block]) -> None:
    loop = load_loop(job.settings, job.inputs("features"), job.input("folds"), job.inputs("fitted"))
    tuning = [read_arrays(path, job.settings.search.method + "/") for path in job.inputs("tuning")]
    write_groups(job.output("selections"), loop.select(tuning))
