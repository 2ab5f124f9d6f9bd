"""The runs and regions that a cohort keeps."""

from typing import TYPE_CHECKING

from boldsift.errors import about
from boldsift.signals.runs import read_runs, write_runs
from boldsift.signals.screening import screen
from boldsift.storage import write_json, write_tsv
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    runs = read_runs(snakemake.input.runs)
    with about("cohort " + settings["cohort"]):
        kept = screen(runs, settings["limits"], settings["mean_fd"])
    write_runs(snakemake.output.series, kept.runs)
    write_tsv(snakemake.output.regions, kept.regions)
    checksums = dict(sorted(pair for run in runs for pair in run.checksums.items()))
    write_json(snakemake.output.summary, {"people": kept.people, "sha256": checksums})
