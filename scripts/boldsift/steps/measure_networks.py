"""One measure of each person's own network, without labels."""

from boldsift.parts.base import load
from boldsift.parts.feature import Inputs
from boldsift.parts.measurements import Measurements
from boldsift.running.job import Running
from boldsift.settings.recipes import MeasuredNetworks
from boldsift.storage import read_arrays, write_arrays


def run(job: Running[MeasuredNetworks]) -> None:
    measurements = Measurements.read(read_arrays(job.input("features")))
    inputs = Inputs(measurements, load(job.settings.measure)())
    measured = {"ids": measurements.ids, "regions": measurements.regions}
    for setting in job.settings.settings:
        network = load(job.settings.network).with_settings(setting)
        measured[network.array_name(inputs)] = network.measured(inputs, {})
    write_arrays(job.output("features"), measured)
