"""N2EN's weights in each direction."""

from boldsift.evaluation.directions import weights_by_direction
from boldsift.evaluation.folds import Folds, included_ids
from boldsift.evaluation.loading import make_loop, read_features
from boldsift.running.job import Running
from boldsift.settings.fitting import Refit
from boldsift.storage import read_groups, write_tsv


def run(job: Running[Refit]) -> None:
    search, folds = job.settings.search, Folds.load(job.input("folds"))
    features = read_features(job.inputs("features"), search.recipe)
    loop = make_loop(search, features, folds, job.inputs("fitted"))
    chosen, included = read_groups(job.inputs("selections")), included_ids(job.input("summary"))
    write_tsv(
        job.output("table"), weights_by_direction(loop, chosen, included, job.settings.design)
    )
