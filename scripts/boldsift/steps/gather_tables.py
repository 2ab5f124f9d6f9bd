"""One method's blocks, as tables."""

from boldsift.evaluation import gather
from boldsift.evaluation.folds import Folds
from boldsift.running.job import Running
from boldsift.settings.fitting import Gather
from boldsift.storage import read_groups, write_tsv


def run(job: Running[Gather]) -> None:
    folds, features = Folds.load(job.input("folds")), job.inputs("features")
    selections, votes = read_groups(job.inputs("selections")), read_groups(job.inputs("votes"))
    for role, rows in gather.tables(job.settings, folds, features, selections, votes).items():
        write_tsv(job.output(role), rows)
