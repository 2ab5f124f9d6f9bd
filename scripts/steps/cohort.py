"""The runs and regions that a cohort keeps."""

import sys
from typing import TYPE_CHECKING

from boldsift.errors import about
from boldsift.signals.runs import by_person, read_runs, write_runs
from boldsift.signals.screening import screen, tr_disagreements
from boldsift.storage import write_json, write_tsv
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    runs = read_runs(snakemake.input.runs)
    with about("cohort " + settings["cohort"]):
        kept = screen(runs, settings["limits"], settings["mean_fd"])
    for note in tr_disagreements(kept.people):
        print(f"Cohort {settings['cohort']}: {note}", file=sys.stderr)
    write_runs(snakemake.output.series, kept.runs)
    write_tsv(snakemake.output.regions, kept.regions)
    checksums = dict(sorted(pair for run in runs for pair in run.checksums.items()))
    data = {id_: [run.fingerprint for run in own] for id_, own in by_person(kept.runs).items()}
    summary = {"people": kept.people, "sha256": checksums, "fingerprints": data}
    write_json(snakemake.output.summary, summary | {"regions": [r["region"] for r in kept.regions]})
