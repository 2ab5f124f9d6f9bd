"""One bucket of people's region series."""

from boldsift.running.job import Running
from boldsift.settings.reading import ReadSeries
from boldsift.signals.runs import write_runs
from boldsift.signals.series import read_bucket


def run(job: Running[ReadSeries]) -> None:
    write_runs(
        job.output("runs"), read_bucket(job.settings, job.layout.cohort(job.settings.cohort))
    )
