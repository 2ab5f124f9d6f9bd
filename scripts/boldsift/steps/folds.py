"""The folds that all methods of a contrast share."""

from boldsift.errors import about
from boldsift.evaluation.folds import included_ids, make_folds
from boldsift.running.job import Running
from boldsift.settings.fitting import Design
from boldsift.storage import write_tsv


def run(job: Running[Design]) -> None:
    with about("analysis " + job.settings.contrast.analysis):
        folds = make_folds(included_ids(job.input("summary")), job.settings, final=True)
    folds.save(job.output("folds"))
    write_tsv(job.output("table"), folds.table())
