"""One subject's scans to fALFF maps, region series and quality measures."""

from boldsift.running.job import Running
from boldsift.settings.reading import Extract
from boldsift.signals.runs import write_runs
from boldsift.signals.scans import extract_subject


def run(job: Running[Extract]) -> None:
    write_runs(
        job.output("runs"), extract_subject(job.settings, job.layout.cohort(job.settings.cohort))
    )
