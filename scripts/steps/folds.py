"""The folds that all methods of a contrast share."""

from typing import TYPE_CHECKING

from boldsift.errors import about
from boldsift.evaluation.folds import make_folds
from boldsift.storage import read_json, write_tsv
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    people = read_json(snakemake.input.summary)["people"]
    with about("analysis " + settings["analysis"]):
        folds = make_folds([id_ for id_, person in people.items() if person["included"]], settings)
    folds.save(snakemake.output.folds)
    write_tsv(snakemake.output.table, folds.table())
