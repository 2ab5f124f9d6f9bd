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
    style: int  # its colour (the last digit) and dash pattern (the tens) in every figure
    parameters: dict[str, Parameter] = field(default_factory=dict)
    seconds: float = 0.02  # rough cost of one training set of 100 people; it only sizes the blocks


PENALTY = {"type": "number", "minimum": 0}
POSITIVE = {"type": "number", "exclusiveMinimum": 0}
SHARE = {"type": "number", "minimum": 0, "exclusiveMaximum": 1}

THRESHOLD = Parameter([0, 0.2], SHARE)
SPARSITY = Parameter([0.25, 0.75, 0.98], SHARE)

POWERS = [2.0**power if power < 0 else 2**power for power in range(-4, 4)]
STRENGTH = Parameter(POWERS, PENALTY)


def _band_methods(features: str, levels: int) -> dict[str, Entry]:
    hierarchy = {
        "levels": Parameter([levels], {"type": "integer", "minimum": 1, "maximum": 30}, False),
        "sigma": Parameter([2], {"type": "number", "minimum": 1, "maximum": 100}),
    }
    p_value = Parameter([0.01, 0.05, 0.08, 0.1, 0.12, 0.15], POSITIVE | {"maximum": 1}, False)
    models = {
        "hts": (
            "H-TS",
            "hts:Hierarchical",
            {"beta": STRENGTH, "lambda": STRENGTH} | hierarchy,
            0.6,
        ),
        "ht": ("H-T", "hts:Hierarchical", {"lambda": STRENGTH} | hierarchy, 0.06),
        "hs": ("H-S", "hts:Hierarchical", {"beta": STRENGTH} | hierarchy, 0.1),
        "mtfl": ("MTFL", "mtfl:MTFL", {"lambda": STRENGTH}, 0.08),
        "enet": ("Elastic net", "band_selectors:ElasticNet", {"l1": STRENGTH, "l2": STRENGTH}, 0.3),
        "lasso": ("Lasso", "band_selectors:ElasticNet", {"l1": STRENGTH}, 0.08),
        "ttest": ("t-test", "band_selectors:TTest", {"p": p_value}, 0.02),
    }
    return {
        f"{features}-{model}": Entry(
            label, features, f"boldsift.methods.{code}", style, grid, seconds
        )
        for style, (model, (label, code, grid, seconds)) in enumerate(models.items())
    }


METHODS = {
    **_band_methods("falff", levels=5),
    **_band_methods("tables", levels=3),
    "edges-n2en": Entry(
        "N2EN",
        "correlations",
        "boldsift.methods.n2en:N2EN",
        10,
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
        "SVM", "correlations", "boldsift.methods.edge_svm:EdgeSVM", 11, {"threshold": THRESHOLD}
    ),
    "tangent-logistic": Entry(
        "Tangent",
        "covariances",
        "boldsift.methods.tangent:TangentLogistic",
        36,
        {"C": Parameter([1], POSITIVE, larger_is_stronger=False)},
        seconds=1,
    ),
}

# What builds each kind of features, by the rule that reads the cohort's source.
_SERIES = ("extract", "read_series")
FEATURES = {
    "correlations": dict.fromkeys(_SERIES, "connectivity:correlations"),
    "covariances": dict.fromkeys(_SERIES, "connectivity:covariances"),
    "falff": {"extract": "band_features:patch_falff", "read_series": "band_features:region_falff"},
    "tables": {"read_tables": "band_features:views"},
}


def builder(kind: str, reader: str) -> str | None:
    """module:function, or None where the source cannot give these features."""
    return f"boldsift.signals.{FEATURES[kind][reader]}" if reader in FEATURES[kind] else None
