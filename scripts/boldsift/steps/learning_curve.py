"""The first method, trained on parts of each training set."""

from boldsift.evaluation.explaining.learning_curve import learning_curve
from boldsift.evaluation.folds import Folds, included_ids
from boldsift.evaluation.loading import make_loop, read_features
from boldsift.running.job import Running
from boldsift.settings.fitting import Refit
from boldsift.storage import read_groups, write_tsv


def run(job: Running[Refit]) -> None:
    search, folds = job.settings.search, Folds.load(job.input("folds"))
    features = read_features(job.inputs("features"), search.recipe)
    loop = make_loop(search, features, folds, job.inputs("fitted"))
    selections, votes = read_groups(job.inputs("selections")), read_groups(job.inputs("votes"))
    included = included_ids(job.input("summary"))
    points = learning_curve(loop, selections, votes, included, job.settings.design)
    write_tsv(job.output("table"), points, if_empty=["share", "training_people"])
