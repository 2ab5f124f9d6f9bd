"""One block of a method's permutations."""

from boldsift.evaluation.folds import Folds, included_ids
from boldsift.evaluation.loading import make_loop, read_features
from boldsift.evaluation.permutations import permute
from boldsift.running.job import Running
from boldsift.settings.fitting import Permute
from boldsift.storage import write_tsv


def run(job: Running[Permute]) -> None:
    features = read_features(job.inputs("features"), job.settings.search.recipe)
    folds = Folds.load(job.input("folds"))
    loop = make_loop(job.settings.search, features, folds, job.inputs("fitted"))
    write_tsv(job.output("table"), permute(loop, included_ids(job.input("summary")), job.settings))
