"""Everyone in a cohort: used, or why not."""

from boldsift.running.job import Running
from boldsift.settings.cohort import Listed
from boldsift.signals.screening import subject_rows
from boldsift.storage import read_json, write_tsv


def run(job: Running[list[Listed]]) -> None:
    screened = read_json(job.input("summary"))["people"]
    write_tsv(job.output("table"), subject_rows(job.settings, screened))
