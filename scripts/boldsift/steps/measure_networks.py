"""One measure of each person's own network, without labels."""

from boldsift.parts.base import load
from boldsift.parts.feature import Inputs
from boldsift.running.job import Running
from boldsift.settings.recipes import MeasuredNetworks
from boldsift.storage import read_arrays, write_arrays


def run(job: Running[MeasuredNetworks]) -> None:
    inputs = Inputs(read_arrays(job.input("features")), "", load(job.settings.measure)())
    measured = {name: inputs[name] for name in ("ids", "regions")}
    for setting in job.settings.settings:
        network = load(job.settings.network).with_settings(setting)
        measured[network.array_name(inputs)] = network.measured(inputs, {})
    write_arrays(job.output("features"), measured)
