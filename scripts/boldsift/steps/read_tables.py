"""The views of a cohort of tables."""

from boldsift.running.job import Running
from boldsift.settings.reading import ReadTables
from boldsift.signals.runs import write_runs
from boldsift.signals.tables import read_tables


def run(job: Running[ReadTables]) -> None:
    write_runs(job.output("runs"), read_tables(job.settings))
