"""The folds that all methods of a contrast share."""

from typing import TYPE_CHECKING

from boldsift.errors import about
from boldsift.evaluation.folds import included_ids, make_folds
from boldsift.storage import write_tsv
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    with about("analysis " + settings["analysis"]):
        folds = make_folds(included_ids(snakemake.input.summary), settings, final=True)
    folds.save(snakemake.output.folds)
    write_tsv(snakemake.output.table, folds.table())
