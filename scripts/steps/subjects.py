"""Everyone in a cohort: used, or why not."""

from typing import TYPE_CHECKING

from boldsift.signals.screening import subject_rows
from boldsift.storage import read_json, write_tsv
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    screened = read_json(snakemake.input.summary)["people"]
    write_tsv(snakemake.output.table, subject_rows(settings["people"], screened))
