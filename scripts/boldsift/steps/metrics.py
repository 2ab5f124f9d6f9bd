"""A contrast's predictions, metrics and tests."""

from boldsift.evaluation.folds import Folds
from boldsift.evaluation.metrics import by_repeat, by_site, read_outcomes, summarise
from boldsift.evaluation.permutations import against_chance
from boldsift.running.job import Running
from boldsift.settings.fitting import Metrics
from boldsift.storage import read_tsv, write_tsv


def run(job: Running[Metrics]) -> None:
    folds = Folds.load(job.input("folds"))
    target, numbers = folds.target, folds.target.answer_numbers
    rows = [row for path in job.inputs("predictions") for row in read_tsv(path, numbers)]
    outcomes = read_outcomes(rows, folds)
    overall = summarise(target, outcomes)
    null = [row for path in job.inputs("permutations") for row in read_tsv(path, [target.headline])]
    most = job.settings.permutations
    null = [row for row in null if int(row["permutation"]) <= most[row["method"]]]
    for row, columns in zip(overall, against_chance(target, overall, null, job.settings)):
        row |= columns
    write_tsv(job.output("predictions"), rows)
    write_tsv(job.output("metrics"), overall)
    write_tsv(job.output("by_repeat"), by_repeat(target, outcomes))
    write_tsv(job.output("by_site"), by_site(rows, folds, job.settings.sites))
    write_tsv(job.output("permutations"), null)
