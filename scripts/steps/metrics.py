"""A contrast's predictions, metrics and tests."""

from typing import TYPE_CHECKING

from boldsift.evaluation.folds import Folds
from boldsift.evaluation.metrics import outcomes, summarise
from boldsift.storage import read_tsv, write_tsv
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    folds = Folds.load(snakemake.input.folds)
    rows = [row for path in snakemake.input.predictions for row in read_tsv(path, ["score"])]
    overall, by_repeat = summarise(outcomes(rows, folds.groups[0]), bool(folds.pool_outer))
    write_tsv(snakemake.output.predictions, rows)
    write_tsv(snakemake.output.metrics, overall)
    write_tsv(snakemake.output.by_repeat, by_repeat)
