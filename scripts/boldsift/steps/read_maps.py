"""One bucket of people's maps."""

from boldsift.running.job import Running
from boldsift.settings.reading import ReadMaps
from boldsift.signals.maps import read_maps
from boldsift.signals.runs import write_runs


def run(job: Running[ReadMaps]) -> None:
    write_runs(job.output("runs"), read_maps(job.settings))
