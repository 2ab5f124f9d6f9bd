"""Features that come as several bands or views of the same places."""

from dataclasses import dataclass

from boldsift.arrays import Arrays
from boldsift.parts.feature import Features, Inputs
from boldsift.parts.table import Table


@dataclass(frozen=True)
class InTasks(Features):
    in_tasks = True

    def table(self, inputs: Inputs, learnt: Arrays) -> Table:
        assert inputs.measurements.in_tasks
        return inputs.measurements.in_tasks


@dataclass(frozen=True)
class Falff(InTasks):
    name = reads = "falff"
    words = "fALFF in each band"
    meaning = (
        "How much of the signal's amplitude lies in each frequency band, by patch of voxels in "
        "scans, or else by region."
    )


@dataclass(frozen=True)
class Tables(InTasks):
    name = reads = "tables"
    words = "the tables' measures"
    meaning = (
        "The numbers in your own tables, such as cortical thickness, with each table as a view."
    )


@dataclass(frozen=True)
class Maps(InTasks):
    name = reads = "maps"
    words = "the maps' means over patches"
    meaning = "Your own voxel maps, such as ReHo, with each kind of map as a view."
