"""What was planted in a simulated cohort, and its participants table."""

from boldsift.running.job import Running
from boldsift.settings.simulation import Simulation
from boldsift.signals.simulate import PLANTED
from boldsift.sources.simulated import describe


def run(job: Running[Simulation]) -> None:
    describe(job.settings, PLANTED, job.output("truth").parent)
