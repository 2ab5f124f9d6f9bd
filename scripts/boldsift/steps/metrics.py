"""A contrast's predictions, metrics and tests."""

from boldsift.evaluation.folds import Folds
from boldsift.evaluation.metrics import by_site, outcomes, summarise
from boldsift.evaluation.permutations import add_p_values
from boldsift.running.job import Running
from boldsift.settings.fitting import Metrics
from boldsift.storage import read_tsv, write_tsv


def run(job: Running[Metrics]) -> None:
    folds = Folds.load(job.input("folds"))
    rows = [row for path in job.inputs("predictions") for row in read_tsv(path, ["score"])]
    overall, by_repeat = summarise(outcomes(rows, folds.groups[0], folds))
    null = add_p_values(overall, job.inputs("permutations"), job.settings.permutations)
    write_tsv(job.output("predictions"), rows)
    write_tsv(job.output("metrics"), overall)
    write_tsv(job.output("by_repeat"), by_repeat)
    write_tsv(job.output("by_site"), by_site(rows, folds, job.settings.sites))
    write_tsv(job.output("permutations"), null)
