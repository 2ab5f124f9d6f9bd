"""A saved model on another cohort."""

from pathlib import Path
from typing import TYPE_CHECKING

from boldsift.errors import about
from boldsift.evaluation.external import predict
from boldsift.signals.runs import read_runs
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    runs, folder = read_runs(snakemake.input.runs), Path(snakemake.output.folder)
    with about("predictions " + folder.name):
        predict(
            snakemake.input.model, runs, settings, Path(snakemake.input.runs[0]).parents[1], folder
        )
