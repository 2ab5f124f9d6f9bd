"""What the usual shortcuts would have scored."""

from boldsift.evaluation.audit import audit
from boldsift.evaluation.folds import included_ids
from boldsift.evaluation.loading import read_features
from boldsift.running.job import Running
from boldsift.settings.fitting import Audit
from boldsift.storage import write_tsv


def run(job: Running[Audit]) -> None:
    included, rows = included_ids(job.input("summary")), []
    for audited in job.settings.methods:
        features = read_features(job.inputs(audited.search.method), audited.search.recipe)
        rows += audit(audited, job.settings.contrast, features, included)
    write_tsv(job.output("table"), rows)
