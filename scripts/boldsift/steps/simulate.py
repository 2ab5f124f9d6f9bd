"""One simulated subject's raw scans, or fMRIPrep files."""

from pkgutil import resolve_name

from boldsift.running.job import Running
from boldsift.settings.simulation import SimulatedSubject


def run(job: Running[SimulatedSubject]) -> None:
    resolve_name(job.settings.writer)(job.settings, job.output("scans").parent)
