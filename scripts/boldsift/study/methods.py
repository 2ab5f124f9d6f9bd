"""The method table. It names modules as text, so that planning imports no method."""

from dataclasses import dataclass, field
from typing import Any

from boldsift.storage import Record


@dataclass(frozen=True)
class Parameter:
    """A setting that can be tuned. Ties go to the stronger penalty."""

    default: list[Any]
    rules: Record
    larger_is_stronger: bool = True

    def strongest_first(self, values: list[Any]) -> list[Any]:
        if "enum" in self.rules:
            return [choice for choice in self.rules["enum"] if choice in values]
        return sorted(set(values), reverse=self.larger_is_stronger)


@dataclass(frozen=True)
class Entry:
    label: str
    features: str
    implementation: str  # module:class
    parameters: dict[str, Parameter] = field(default_factory=dict)
    seconds: float = 0.02  # rough cost of one training set of 100 people; it only sizes the blocks


PENALTY = {"type": "number", "minimum": 0}
POSITIVE = {"type": "number", "exclusiveMinimum": 0}
SHARE = {"type": "number", "minimum": 0, "exclusiveMaximum": 1}

THRESHOLD = Parameter([0, 0.2], SHARE)
SPARSITY = Parameter([0.25, 0.75, 0.98], SHARE)

METHODS = {
    "edges-n2en": Entry(
        "N2EN",
        "correlations",
        "boldsift.methods.n2en:N2EN",
        {
            "gamma1": Parameter([0.25, 1, 4], PENALTY),
            "gamma2": Parameter([1], PENALTY),
            "sparsity": SPARSITY,
            "threshold": THRESHOLD,
            "direction": Parameter(
                ["patients", "controls", "both"], {"enum": ["patients", "controls", "both"]}
            ),
        },
        seconds=0.2,
    ),
    "edges-svm": Entry(
        "SVM", "correlations", "boldsift.methods.edge_svm:EdgeSVM", {"threshold": THRESHOLD}
    ),
    "tangent-logistic": Entry(
        "Tangent",
        "covariances",
        "boldsift.methods.tangent:TangentLogistic",
        {"C": Parameter([1], POSITIVE, larger_is_stronger=False)},
        seconds=1,
    ),
}
