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


@dataclass(frozen=True)
class Tables(InTasks):
    name = reads = "tables"
    words = "the tables' measures"


@dataclass(frozen=True)
class Maps(InTasks):
    name = reads = "maps"
    words = "the maps' means over patches"
