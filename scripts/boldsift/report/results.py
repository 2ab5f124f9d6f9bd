"""A contrast's saved results, as figures, tables and the page read them."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from boldsift.arrays import Array, Arrays
from boldsift.evaluation.folds import Folds
from boldsift.evaluation.metrics import MEASURES, TESTS, Outcome, read_outcomes
from boldsift.evaluation.targets import Target
from boldsift.layout import Layout
from boldsift.settings.reporting import PaperExhibits, Reported
from boldsift.storage import MISSING, Record, read_arrays, read_tsv

MEASURE_NAMES = dict(
    zip(
        MEASURES,
        ["Accuracy", "Balanced accuracy", "Sensitivity", "Specificity", "PPV", "NPV", "AUC"],
    )
)
NUMBERS = [f"{name}{end}" for name in MEASURES for end in ("", "_low", "_high")]
NUMBERS += ["n"]
TEST_NUMBERS = [name for name in TESTS if name != "auc_verdict"]
# Columns that hold users' names, which may look like numbers.
NAMES = ["id", "group", "method", "site", "region", "other_region", "network", "task", "voter"]
NAMES += ["covariate", "reason", "same_person_as"]
PLAIN_NUMBERS = ("auc", "r", "r2", "mae")  # the other measures are shown as percentages


def _unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return cell.removeprefix("'")


def read_table(path: Path, names: list[str] = NAMES) -> pd.DataFrame:
    """One of our TSV files, with numbers, truth values and NaN. The columns of `names` are text."""
    converters = dict.fromkeys(names, _unguarded)
    try:
        table = pd.read_csv(
            path, sep="\t", converters=converters, na_values=[MISSING], keep_default_na=False
        )
    except pd.errors.EmptyDataError:
        return pd.DataFrame()
    return table.rename(columns=_unguarded)


@dataclass(frozen=True)
class Estimate:
    """A measure and its 95% interval."""

    measure: str
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, row: pd.Series | Record, measure: str) -> "Estimate":
        return cls(measure, row[measure], row[f"{measure}_low"], row[f"{measure}_high"])

    @property
    def is_share(self) -> bool:
        return self.measure.removesuffix("_difference") not in PLAIN_NUMBERS

    def _number(self, value: float) -> str:
        """An error is in its column's units, whatever their size."""
        digits = 2
        if self.measure == "mae" and self.value > 0:
            digits = max(0, 2 - math.floor(math.log10(self.value)))
        return f"{value:z.{digits}f}"

    @property
    def short(self) -> str:
        if math.isnan(self.value):
            return MISSING
        return f"{self.value:.1%}" if self.is_share else self._number(self.value)

    @property
    def text(self) -> str:
        if math.isnan(self.value) or math.isnan(self.low):
            return self.short
        if self.is_share:
            return f"{self.short} ({100 * self.low:.0f} to {100 * self.high:.0f})"
        return f"{self.short} ({self._number(self.low)} to {self._number(self.high)})"


class Results:
    def __init__(
        self, layout: Layout, settings: Reported, contrast: str, paper: PaperExhibits | None = None
    ) -> None:
        self.layout = layout
        self.files = layout.analysis(settings.analysis).contrast(contrast)
        self.cohort = layout.cohort(settings.cohort)
        self.settings = settings
        self.names = settings.targets[contrast].groups
        self.title = settings.targets[contrast].title
        self.labels = settings.labels
        self.first = next(iter(self.labels))  # the method that was named in advance
        self.pooled = settings.cv.outer == "loo"
        self._paper = paper

    @classmethod
    def of_analysis(
        cls, layout: Layout, settings: Reported, paper: PaperExhibits | None = None
    ) -> list["Results"]:
        return [cls(layout, settings, contrast, paper) for contrast in settings.targets]

    @property
    def paper(self) -> PaperExhibits:
        assert self._paper, "only a paper's exhibits are told its settings"
        return self._paper

    @property
    def positive(self) -> str:
        """Of two groups."""
        return self.names[0]

    @property
    def negative(self) -> str:
        return self.names[1]

    @cached_property
    def folds(self) -> Folds:
        return Folds.load(self.files.folds)

    @property
    def target(self) -> Target:
        return self.folds.target

    @cached_property
    def subjects(self) -> pd.DataFrame:
        """Everyone in the cohort, by id."""
        return read_table(self.cohort.subjects).set_index("id")

    @cached_property
    def people(self) -> pd.DataFrame:
        """Those of the subjects who take part here."""
        return self.subjects.loc[self.folds.ids]

    @cached_property
    def groups(self) -> dict[str, str]:
        """Each person's group, by id."""
        return self.people["group"].to_dict()

    @cached_property
    def overall(self) -> pd.DataFrame:
        """The measures and tests, by method."""
        return read_table(self.files.metrics).set_index("method")

    def estimate(self, method: str, measure: str) -> Estimate:
        return Estimate.of(self.overall.loc[method], measure)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        is_number = self.settings.targets[self.files.folder.name].column
        return read_table(self.files.predictions, NAMES if is_number else [*NAMES, "predicted"])

    @cached_property
    def sites(self) -> pd.DataFrame:
        return read_table(self.files.by_site)

    @cached_property
    def null(self) -> pd.DataFrame:
        """The measures on permuted labels."""
        return read_table(self.files.permutations)

    def weighed(self, method: str) -> pd.DataFrame:
        """The method's features.tsv."""
        return read_table(self.files.method(method).features)

    def features(self, method: str, prefix: str = "") -> Arrays:
        return read_arrays(self.layout.root / self.settings.features[method], prefix)

    def positions(self, regions: Array) -> Array | None:
        """The regions' centres in the brain, if the atlas knows them all."""
        from boldsift.signals.atlas import load_atlas

        if not self.settings.atlas:
            return None
        centres = load_atlas(self.settings.atlas).centres(regions.tolist())
        return None if np.isnan(centres).any() else centres

    def selected(self, method: str) -> list[Record]:
        """The features that some fold selected, strongest first."""
        numbers = ["feature", "selected", "cumulative_weight", "mean_weight"]
        return read_tsv(self.files.method(method).features, numbers)

    def sweep(self, method: str) -> list[Record]:
        return read_tsv(self.files.method(method).sweep, ["accuracy", "auc"])

    @cached_property
    def metrics(self) -> dict[str, Record]:
        return {row["method"]: row for row in read_tsv(self.files.metrics, NUMBERS + TEST_NUMBERS)}

    def first_beats(self, method: str) -> bool:
        """Whether the first method's AUC is clearly higher, and this one's is not below chance."""
        return self.metrics[method]["auc_verdict"] == "lower"

    def beats_first(self, method: str) -> bool:
        return self.metrics[method]["auc_verdict"] == "higher"

    @cached_property
    def outcomes(self) -> dict[str, list[Outcome]]:
        return read_outcomes(self.predictions.to_dict("records"), self.folds)

    @cached_property
    def by_site(self) -> list[Record]:
        return read_tsv(self.files.by_site, [*NUMBERS, "n_positive"])

    def choices(self, method: str) -> list[Record]:
        return read_tsv(self.files.method(method).selections)

    @property
    def protocol(self) -> str:
        cv = self.settings.cv
        names = {"loo": "leave-one-out", "site": "leave-one-site-out"}
        repeats = f" repeated {cv.repeats} times" if cv.repeats > 1 else ""
        return f"{names.get(str(cv.outer), str(cv.outer) + '-fold')} cross-validation{repeats}"


def with_interval(row: Record, measure: str) -> str:
    return Estimate.of(row, measure).text


def p_text(p: float) -> str:
    if math.isnan(p):
        return MISSING
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def p_words(p: float) -> str:
    return f"p {p_text(p)}" if p < 0.001 else f"p = {p_text(p)}"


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
