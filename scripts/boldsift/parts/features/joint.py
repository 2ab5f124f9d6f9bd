"""The SSN paper's sparse networks, which are fitted on a whole training set at once."""

from dataclasses import dataclass
from types import ModuleType

from boldsift.arrays import Array, Arrays
from boldsift.parts.base import PENALTY, POSITIVE, tuned
from boldsift.parts.feature import Inputs, JointFit, Network
from boldsift.parts.network_names import name_of
from boldsift.settings.features import Network as Penalties
from boldsift.storage import prefixed, within


def _fitting() -> ModuleType:
    """Most jobs are handed their folds' networks, and need not load numba for them."""
    from boldsift.parts import joint_networks

    return joint_networks


@dataclass(frozen=True)
class GroupConstrained(Network):
    """A fold keeps everyone's measures, and a saved model the cohort that people are joined to."""

    name = "gcs"
    words = "group-constrained sparse networks, fitted on each training set without labels"
    meaning = (
        "Each region's series is rebuilt from a few of the others. Everyone has the same edges, "
        "with weights of their own."
    )
    fitted_per_fold = True
    seconds = 0.03

    group: float = tuned(
        [0.2, 0.3],
        POSITIVE | {"maximum": 1},
        words="group penalty",
        meaning="Higher values leave fewer edges, and 1 leaves none.",
    )

    @property
    def penalties(self) -> Penalties:
        return Penalties(self.group, 0)

    def place(self, inputs: Inputs) -> str:
        """What the names of its arrays start with, among all that a fold has fitted."""
        return f"{inputs.prefix}{name_of(self.penalties)}/"

    def _in_fold(self, inputs: Inputs) -> Arrays:
        assert inputs.fold
        fold, place = inputs.fold, self.place(inputs)
        if place + inputs.measure.name not in fold.fitted:
            found = _fitting().fold_networks(
                inputs.measurements.correlations,
                fold.training,
                fold.held_out,
                self.penalties,
                inputs.measure,
            )
            fold.fitted.update(prefixed(place, found))
        return within(fold.fitted, place)

    def measured(self, inputs: Inputs, learnt: Arrays) -> Array:
        if inputs.fold:
            return self._in_fold(inputs)[inputs.measure.name]
        if learnt:
            reference = _fitting().Reference(**learnt)
            return inputs.measure.of_each(reference.networks(inputs.measurements.correlations)[0])
        return inputs.measurements.networks[f"{name_of(self.penalties)}/{inputs.measure.name}"]

    def converged(self, inputs: Inputs) -> bool:
        return not inputs.fold or bool(self._in_fold(inputs)["converged"])

    def for_newcomers(self, inputs: Inputs) -> Arrays:
        if not inputs.fold:
            return {}
        joint = _fitting().fit_on(
            inputs.measurements.correlations[inputs.fold.training], self.penalties
        )
        return joint.reference().arrays()

    def joint_fit(self, inputs: Inputs) -> JointFit:
        def on_all(rows: Array, chain: Array | None) -> Arrays:
            found = _fitting().joint_networks(
                inputs.measurements.correlations, rows, self.penalties, chain, inputs.measure
            )
            return prefixed(self.place(inputs), found)

        return JointFit(self.place(inputs), bool(self.penalties.smooth), on_all)


@dataclass(frozen=True)
class Smoothing(GroupConstrained):
    name = "ssn"
    words = (
        "smoothing sparse networks, fitted on each training set without labels, with people "
        "chained by the similarity of their correlation matrices"
    )
    meaning = "As `gcs`, but similar people are also drawn towards similar weights."

    smooth: float = tuned(
        [0.02, 0.05, 0.1],
        PENALTY,
        words="smoothness penalty",
        meaning="Higher values make similar people's networks more alike.",
    )

    @property
    def penalties(self) -> Penalties:
        return Penalties(self.group, self.smooth)
