"""Train on the selected features and score the held-out people, for one block of folds."""

from boldsift.evaluation.loading import load_loop
from boldsift.running.job import Running
from boldsift.settings.fitting import Block
from boldsift.storage import read_groups, write_groups


def run(job: Running[Block]) -> None:
    loop = load_loop(job.settings, job.inputs("features"), job.input("folds"), job.inputs("fitted"))
    write_groups(job.output("votes"), loop.train(read_groups(job.inputs("selections"))))
