"""A contrast's saved results, as figures, tables and the page read them."""

import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.evaluation.metrics import MEASURES, Outcome, outcomes
from boldsift.methods.base import load
from boldsift.storage import Record, read_arrays, read_tsv

MEASURE_NAMES = dict(
    zip(
        MEASURES,
        ["Accuracy", "Balanced accuracy", "Sensitivity", "Specificity", "PPV", "NPV", "AUC"],
    )
)
NUMBERS = [f"{name}{end}" for name in MEASURES for end in ("", "_low", "_high")]
NUMBERS += ["n", "mcnemar_p", "mcnemar_p_holm", "permutation_p"]


class Results:
    def __init__(self, output: Path, settings: Record, contrast: str) -> None:
        self.folder = output / "analyses" / settings["analysis"] / contrast
        self.cohort = output / "cohorts" / settings["cohort"]
        self.settings = settings
        self.positive, self.negative = dict(settings["contrasts"])[contrast]
        self.labels: dict[str, str] = dict(settings["labels"])
        self.pooled = settings["cv"]["outer"] == "loo"

    @classmethod
    def of_analysis(cls, output: Path, settings: Record) -> list["Results"]:
        return [cls(output, settings, contrast) for contrast, _ in settings["contrasts"]]

    @cached_property
    def groups(self) -> dict[str, str]:
        """Each person's group, by id."""
        return {row["id"]: row["group"] for row in read_tsv(self.folder / "folds.tsv")}

    def features(self, method: str, prefix: str = "") -> Arrays:
        name = "{band}{kind}.npz".format(**self.settings["features"][method])
        return read_arrays(self.cohort / "features" / name, prefix)

    def filtered(self, folder: str) -> Path:
        """One of the cohort's folders, for this analysis's band-pass."""
        return self.cohort / folder / self.settings["filter_folder"]

    def positions(self, regions: Array) -> Array | None:
        """The regions' centres in the brain, if the atlas knows them all."""
        from boldsift.signals.atlas import load_atlas

        if not self.settings["atlas"]:
            return None
        centres = load_atlas(self.settings["atlas"]).centres(regions.tolist())
        return None if np.isnan(centres).any() else centres

    def selected(self, method: str) -> list[Record]:
        """The features that some fold selected, strongest first."""
        numbers = ["feature", "selected", "cumulative_weight", "mean_weight"]
        return read_tsv(self.folder / method / "features.tsv", numbers)

    def sweep(self, method: str) -> list[Record]:
        return read_tsv(self.folder / method / "sweep.tsv", ["accuracy", "auc"])

    @cached_property
    def metrics(self) -> dict[str, Record]:
        return {row["method"]: row for row in read_tsv(self.folder / "metrics.tsv", NUMBERS)}

    @cached_property
    def outcomes(self) -> dict[str, list[Outcome]]:
        return outcomes(read_tsv(self.folder / "predictions.tsv", ["score"]), self.positive)

    @cached_property
    def by_site(self) -> list[Record]:
        return read_tsv(self.folder / "metrics_by_site.tsv", [*NUMBERS[:-3], "n_positive"])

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


def draw_all(exhibits: Any, settings: Record, common: Callable[[Results, Any], None]) -> None:
    """Fill a FigureSet or TableSet: what every contrast gets, then the paper's own."""
    contrast = settings["contrast"]
    output = exhibits.folder.parents[3 if contrast else 2]
    results = (
        Results(output, settings, contrast) if contrast else Results.of_analysis(output, settings)
    )
    if isinstance(results, Results):
        common(results, exhibits)
    if "implementation" in settings:
        load(settings["implementation"])(results, exhibits)
    exhibits.close()


def display(row: Record, measure: str) -> str:
    """A measure without its interval."""
    return with_interval(row, measure).partition(" ")[0]


def members(contrasts: list[Results], ids: Array) -> dict[str, Array]:
    """Each group's rows among the ids, in the order in which the contrasts name the groups."""
    groups = {id_: group for results in contrasts for id_, group in results.groups.items()}
    own = np.array([groups.get(id_, "") for id_ in ids])
    names = dict.fromkeys(name for each in contrasts for name in (each.positive, each.negative))
    return {name: np.flatnonzero(own == name) for name in names}


def band_name(task: str) -> str:
    return re.sub(r"^slow(\d)$", r"slow-\1", task)
