"""How tables and captions set a feature's stability beside its null."""

import math

from boldsift.storage import MISSING, Record


def stability_cells(stability: float, null: float) -> Record:
    return {"Stability (null)": MISSING if math.isnan(null) else f"{stability:.0%} ({null:.0%})"}


def stability_words(has_patterns: bool) -> str:
    merit = "pattern" if has_patterns else "weight"
    return (
        "Stability is the share of ten random halves of the people in which the method, fitted "
        f"anew, ranks the feature among its leading ones by {merit}. "
        "Its null is what the same rank reaches on shuffled labels."
    )
