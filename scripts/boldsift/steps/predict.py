"""A saved model on another cohort."""

from boldsift.errors import about
from boldsift.evaluation.external import predict
from boldsift.running.job import Running
from boldsift.settings.fitting import Predict
from boldsift.signals.runs import read_runs
from boldsift.storage import read_tsv


def run(job: Running[Predict]) -> None:
    model, training = job.settings.model_file or job.input("model"), []
    if not job.settings.model_file:
        trained = {row["id"] for row in read_tsv(job.input("training_folds"))}
        runs, part = read_runs(job.inputs("training_series")), job.settings.kinds[0].features.part
        training = [run for run in runs if run.id in trained and run.part == part]
    with about("predictions " + job.settings.name):
        predict(model, read_runs(job.inputs("runs")), training, job.settings, job.layout)
