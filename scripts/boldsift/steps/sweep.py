"""A whole grid on plain folds."""

from boldsift.evaluation.folds import included_ids, plain_folds
from boldsift.evaluation.loading import make_loop, read_features
from boldsift.evaluation.sweep import sweep
from boldsift.running.job import Running
from boldsift.settings.fitting import Sweep
from boldsift.storage import write_tsv


def run(job: Running[Sweep]) -> None:
    folds = plain_folds(included_ids(job.input("summary")), job.settings.contrast)
    search = job.settings.search
    loop = make_loop(search, read_features(job.inputs("features"), search.recipe), folds)
    write_tsv(job.output("table"), sweep(loop))
