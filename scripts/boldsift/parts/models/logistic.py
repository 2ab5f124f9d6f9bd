"""Ridge logistic regression, with the classes weighted equally."""

from dataclasses import dataclass

from boldsift.arrays import Arrays
from boldsift.parts.base import POSITIVE, tuned
from boldsift.parts.model import Design, LinearModel
from boldsift.solvers import logistic


@dataclass(frozen=True)
class Logistic(LinearModel):
    name = "logistic"
    words = "ridge logistic regression"
    words_for_several = "multinomial ridge logistic regression"
    several_groups = True
    seconds = 0.001

    C: float = tuned([1], POSITIVE, larger_is_stronger=False, words="cost C")

    def fit(self, design: Design) -> Arrays:
        weights, bias = logistic.fit(design.split()[0], design.labels, self.C)
        return {"weights": weights, "bias": bias}
