"""A contrast's saved results, as figures, tables and the page read them."""

from functools import cached_property
from pathlib import Path

from boldsift.evaluation.metrics import MEASURES, Outcome, outcomes
from boldsift.storage import Record, read_tsv

MEASURE_NAMES = dict(
    zip(
        MEASURES,
        ["Accuracy", "Balanced accuracy", "Sensitivity", "Specificity", "PPV", "NPV", "AUC"],
    )
)
NUMBERS = [f"{name}{end}" for name in MEASURES for end in ("", "_low", "_high")]
NUMBERS += ["n", "mcnemar_p", "mcnemar_p_holm", "permutation_p"]


class Results:
    def __init__(self, folder: Path, settings: Record) -> None:
        self.folder = folder
        self.settings = settings
        self.positive, self.negative = settings["groups"]
        self.labels: dict[str, str] = dict(settings["labels"])
        self.pooled = settings["cv"]["outer"] == "loo"

    @cached_property
    def metrics(self) -> dict[str, Record]:
        return {row["method"]: row for row in read_tsv(self.folder / "metrics.tsv", NUMBERS)}

    @cached_property
    def outcomes(self) -> dict[str, list[Outcome]]:
        return outcomes(read_tsv(self.folder / "predictions.tsv", ["score"]), self.positive)

    def choices(self, method: str) -> list[Record]:
        return read_tsv(self.folder / method / "selections.tsv")

    @property
    def title(self) -> str:
        return f"{self.positive} vs {self.negative}"

    @property
    def protocol(self) -> str:
        cv = self.settings["cv"]
        names = {"loo": "leave-one-out", "site": "leave-one-site-out"}
        repeats = f" repeated {cv['repeats']} times" if cv["repeats"] > 1 else ""
        return f"{names.get(cv['outer'], str(cv['outer']) + '-fold')} cross-validation{repeats}"


def with_interval(row: Record, measure: str) -> str:
    if row[measure] != row[measure]:
        return "n/a"
    value, low, high = (row[measure + end] for end in ("", "_low", "_high"))
    if measure == "auc":
        return f"{value:.2f} ({low:.2f} to {high:.2f})"
    return f"{100 * value:.1f}% ({100 * low:.0f} to {100 * high:.0f})"


def p_text(p: float) -> str:
    return "n/a" if p != p else "< 0.001" if p < 0.001 else f"{p:.3f}"
