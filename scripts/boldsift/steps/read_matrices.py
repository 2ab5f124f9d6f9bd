"""One bucket of people's connectivity matrices."""

from boldsift.running.job import Running
from boldsift.settings.reading import ReadMatrices
from boldsift.signals.matrices import read_matrices
from boldsift.signals.runs import write_runs


def run(job: Running[ReadMatrices]) -> None:
    write_runs(job.output("runs"), read_matrices(job.settings))
