"""A whole grid on plain folds."""

from typing import TYPE_CHECKING

from boldsift.evaluation.folds import included_ids, sweep_folds
from boldsift.evaluation.nested import candidates
from boldsift.evaluation.sweep import sweep
from boldsift.methods.base import load
from boldsift.storage import read_arrays, write_tsv
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    method = load(settings["implementation"])(read_arrays(snakemake.input.features[0]))
    folds = sweep_folds(included_ids(snakemake.input.summary), settings)
    write_tsv(snakemake.output.table, sweep(method, folds, candidates(settings["grid"])))
