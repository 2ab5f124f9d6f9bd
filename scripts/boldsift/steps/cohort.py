"""The runs and regions that a cohort keeps."""

import sys

from boldsift.errors import about
from boldsift.running.job import Running
from boldsift.settings.cohort import Screening
from boldsift.signals.runs import by_person, read_runs, write_runs
from boldsift.signals.screening import screen
from boldsift.signals.screening_notes import screening_notes
from boldsift.storage import write_json, write_tsv


def run(job: Running[Screening]) -> None:
    runs = read_runs(job.inputs("runs"))
    with about("cohort " + job.settings.cohort):
        kept = screen(runs, job.settings)
    for note in screening_notes(kept.people):
        print(f"Cohort {job.settings.cohort}: {note}", file=sys.stderr)
    write_runs(job.output("series"), kept.runs)
    write_runs(job.output("other_parts"), kept.other_runs)
    write_tsv(job.output("regions"), kept.regions + kept.other_regions)
    summary = {
        "people": kept.people,
        "sha256": dict(sorted(pair for run in runs for pair in run.checksums.items())),
        "fingerprints": {
            id_: [run.fingerprint for run in used]
            for id_, used in by_person(kept.runs + kept.other_runs).items()
        },
        "regions": [row["region"] for row in kept.regions],
    }
    write_json(job.output("summary"), summary)
