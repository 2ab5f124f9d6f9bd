"""What a model declares, and what it is given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.base import POSITIVE, Learner, tuned


@dataclass(frozen=True)
class Design:
    """One classifier's input. The training people come first, then any who are to be scored.

    A grid has many designs, so nothing is computed until a model asks for it, and nothing is kept.
    """

    labels: Array  # of the training people, as `solvers.labels` describes
    values: Callable[[], Array]  # (people, features)
    products: Callable[[], Array] | None = None  # given where they are quicker than the values
    full_rank: bool = False  # those are in double precision, and of more features than people

    @classmethod
    def of(cls, values: Array, labels: Array) -> "Design":
        return cls(labels, lambda: values)

    @property
    def positive(self) -> Array:
        """Of two groups: who is in the first."""
        assert self.labels.dtype == bool
        return self.labels

    def split(self) -> tuple[Array, Array]:
        """The training people's features, and the others'."""
        values = self.values()
        return values[: len(self.labels)], values[len(self.labels) :]

    def gram(self) -> Array:
        """The inner product of each pair of people."""
        if self.products:
            return self.products()
        values = self.values()
        return values @ values.T


@dataclass(frozen=True)
class Model(Learner):
    """Define `fit` and `decide`. Define `score_all` too where many designs can share work."""

    # If so, it is given one kind's features as scikit-learn would: unscaled, and in their order.
    is_imported: ClassVar[bool] = False
    only_for: ClassVar[str] = ""  # where it is given graphs: the selector that makes them

    def fit(self, design: Design) -> Arrays:
        raise NotImplementedError

    def decide(self, fitted: Arrays, X: Array) -> Array:
        """A value per person, higher for the positive class. Its scale and offset are free.

        For several groups it is (people, groups). For a number it is the prediction, in its units.
        """
        raise NotImplementedError

    def score_all(self, designs: list[Design]) -> Array:
        """What `decide` gives for the people to be scored, by design. All have the same people."""
        votes = []
        for design in designs:
            known, new = design.split()
            votes.append(self.decide(self.fit(Design.of(known, design.labels)), new))
        return np.array(votes)


@dataclass(frozen=True)
class LinearModel(Model):
    """Its `fit` gives `weights` and a `bias`."""

    def decide(self, fitted: Arrays, X: Array) -> Array:
        return X @ fitted["weights"] + fitted["bias"]


def tuned_cost() -> Any:
    """Declares the setting `C`, which means the same to every model that has it."""
    return tuned(
        [1],
        POSITIVE,
        larger_is_stronger=False,
        words="cost C",
        meaning="Higher values fit the training people more closely, and lower ones give a simpler "
        "model.",
    )
