"""What a kind of features declares, and the kinds of networks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.base import Part
from boldsift.parts.measurements import Measurements
from boldsift.parts.table import Table
from boldsift.storage import prefixed, within

Adjust = Callable[[str, Array], Array]  # removes a study's confounds from everyone's named vectors


@dataclass(frozen=True)
class Measure(Part):
    mixed_units: ClassVar[bool] = True

    def of(self, network: Array) -> Array:
        """The features of one symmetric (regions, regions) network, whose diagonal is ignored."""
        raise NotImplementedError

    def columns(self, regions: Array) -> Arrays:
        """What each feature is."""
        return {"region": regions}

    def of_each(self, networks: Iterable[Array]) -> Array:
        return np.array([self.of(network) for network in networks])


@dataclass(frozen=True)
class Fold:
    """An outer fold's rows, and what has been fitted on its training rows without their labels."""

    training: Array
    held_out: Array
    fitted: Arrays


@dataclass(frozen=True)
class Inputs:
    """What one kind of features is made from."""

    measurements: Measurements
    measure: Measure
    prefix: str = ""  # keeps the names of what it fits apart from those of a pipeline's other kinds
    fold: Fold | None = None


@dataclass(frozen=True)
class JointFit:
    """For the audit: features that a paper fits on everyone at once."""

    name: str
    chained: bool  # the order of the people matters
    # From the rows and any order of them: what a fold would keep.
    on_all: Callable[[Array, Array | None], Arrays] = field(compare=False)


@dataclass(frozen=True)
class Features(Part):
    reads: ClassVar[str]  # the kind of the cohort's file that it is made from
    in_tasks: ClassVar[bool] = False  # bands or views of the same places
    clinical: ClassVar[bool] = False  # if so, it is never adjusted or selected from
    # Costly to learn, so that is done once on an outer training set, and serves its inner folds.
    fitted_per_fold: ClassVar[bool] = False

    def learn(self, inputs: Inputs, rows: Array) -> Arrays:
        """What must be fitted on the training rows before anyone has features."""
        return {}

    def table(self, inputs: Inputs, learnt: Arrays) -> Table:
        """Everyone's features. Each person's depend on that person and on `learnt` alone."""
        raise NotImplementedError

    def adjusted_table(self, inputs: Inputs, learnt: Arrays, adjust: Adjust) -> Table:
        table = self.table(inputs, learnt)
        return table.with_values(adjust(inputs.prefix + self.key, table.values))

    def joint_fit(self, inputs: Inputs) -> JointFit | None:
        return None

    def converged(self, inputs: Inputs) -> bool:
        return True

    def for_newcomers(self, inputs: Inputs) -> Arrays:
        """What a saved model needs in `learnt`, and a fold does not."""
        return {}

    @classmethod
    def columns(cls, measurements: Measurements, measure: Measure) -> Arrays:
        """What each feature is. Empty where that differs between training sets."""
        return measurements.columns

    def learnt_columns(self, inputs: Inputs, learnt: Arrays) -> Arrays:
        """The same, in one training set."""
        return self.columns(inputs.measurements, inputs.measure)


@dataclass(frozen=True)
class Network(Features):
    """Its features are the pipeline's measure of one matrix per person."""

    reads: ClassVar[str] = "correlations"

    def measured(self, inputs: Inputs, learnt: Arrays) -> Array:
        raise NotImplementedError

    def table(self, inputs: Inputs, learnt: Arrays) -> Table:
        values = np.asarray(self.measured(inputs, learnt), float)
        return Table(values, mixed_units=inputs.measure.mixed_units)

    def each_person(self, inputs: Inputs) -> Iterable[Array]:
        """A matrix each, or where `reads` is `series`, a (volumes, regions) array each."""
        return getattr(inputs.measurements, self.reads)

    @classmethod
    def columns(cls, measurements: Measurements, measure: Measure) -> Arrays:
        return measure.columns(measurements.regions)


@dataclass(frozen=True)
class PersonNetwork(Network):
    """It depends on one person alone, so one job measures it for the whole cohort."""

    ready_made: ClassVar[bool] = False  # its edges are so quick to take that they need no job

    def network(self, data: Array) -> Array:
        """A symmetric matrix from one person's data, of the kind that `reads` names."""
        raise NotImplementedError

    def array_name(self, inputs: Inputs) -> str:
        return f"{self.key}/{inputs.measure.name}"

    def measured(self, inputs: Inputs, learnt: Arrays) -> Array:
        if (name := self.array_name(inputs)) in inputs.measurements.networks:
            return inputs.measurements.networks[name]
        return inputs.measurements.memo.once(
            name, lambda: inputs.measure.of_each(map(self.network, self.each_person(inputs)))
        )


@dataclass(frozen=True)
class LearntNetwork(Network):
    """It depends on one person, and on something that the training set gives without labels."""

    fitted_per_fold: ClassVar[bool] = True

    def fit(self, people: list[Array]) -> Arrays:
        raise NotImplementedError

    def networks(self, people: Iterable[Array], learnt: Arrays) -> Iterable[Array]:
        raise NotImplementedError

    def learn(self, inputs: Inputs, rows: Array) -> Arrays:
        training, kept = (inputs.fold.training, inputs.fold.fitted) if inputs.fold else (rows, {})
        prefix = f"{inputs.prefix}{self.key}/"
        if not within(kept, prefix):
            people = list(self.each_person(inputs))
            kept.update(prefixed(prefix, self.fit([people[row] for row in training])))
        return within(kept, prefix)

    def measured(self, inputs: Inputs, learnt: Arrays) -> Array:
        return inputs.measurements.memo.once(
            f"{self.key}/{inputs.measure.name}",
            lambda: inputs.measure.of_each(self.networks(self.each_person(inputs), learnt)),
            made_from=b"".join(array.tobytes() for array in learnt.values()),
        )
