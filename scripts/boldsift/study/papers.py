"""What `paper:` stands for: methods, folds, parameter sweeps and what draws its exhibits."""

from dataclasses import dataclass, field

from boldsift.storage import Record
from boldsift.study.methods import METHODS


@dataclass(frozen=True)
class Paper:
    methods: list[str]  # those that a cohort's source cannot feed are passed over
    cv: Record
    most_people: int  # above this, the paper's folds would take hours, and ten folds stand in
    exhibits: str  # the package whose `figures` and `tables` modules have `draw` and `overview`
    sweeps: dict[str, Record] = field(default_factory=dict)  # by model: what replaces its grid


def _methods(*features: str) -> list[str]:
    return [name for name, entry in METHODS.items() if entry.features in features]


PAPERS = {
    "hts": Paper(
        _methods("falff", "tables"),
        {"outer": "loo", "inner": "loo"},
        60,
        "boldsift.report.hts",
        sweeps={model: {"levels": list(range(1, 11))} for model in ("hts", "ht")},
    ),
}
