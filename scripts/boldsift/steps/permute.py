"""One block of a method's permutations."""

import numpy as np

from boldsift.evaluation.folds import Folds
from boldsift.evaluation.loading import make_loop, read_features
from boldsift.evaluation.metrics import headline_of, read_outcomes
from boldsift.evaluation.permutations import permute
from boldsift.running.job import Running
from boldsift.settings.fitting import Permute
from boldsift.storage import read_tsv, write_tsv


def run(job: Running[Permute]) -> None:
    search, observed = job.settings.search, np.inf
    folds = Folds.load(job.input("folds"))
    if job.settings.stops_early:
        rows = read_tsv(job.input("predictions"), folds.target.answer_numbers)
        observed = headline_of(folds.target, read_outcomes(rows, folds)[search.method])
    features = read_features(job.inputs("features"), search.recipe)
    loop = make_loop(search, features, folds, job.inputs("fitted"))
    write_tsv(job.output("table"), permute(loop, job.settings, observed))
