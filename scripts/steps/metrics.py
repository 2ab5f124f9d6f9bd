"""A contrast's predictions, metrics and tests."""

from typing import TYPE_CHECKING

from boldsift.evaluation.folds import Folds
from boldsift.evaluation.metrics import by_site, outcomes, summarise
from boldsift.evaluation.permutations import add_p_values
from boldsift.storage import read_tsv, write_tsv
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    folds = Folds.load(snakemake.input.folds)
    rows = [row for path in snakemake.input.predictions for row in read_tsv(path, ["score"])]
    overall, by_repeat = summarise(outcomes(rows, folds.groups[0]), bool(folds.pool_outer))
    null = add_p_values(overall, snakemake.input.permutations, settings["permutations"])
    write_tsv(snakemake.output.predictions, rows)
    write_tsv(snakemake.output.metrics, overall)
    write_tsv(snakemake.output.by_repeat, by_repeat)
    write_tsv(snakemake.output.by_site, by_site(rows, folds.groups[0], settings["sites"]))
    write_tsv(snakemake.output.permutations, null)
