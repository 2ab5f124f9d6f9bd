"""A contrast's saved results, as figures, tables and the page read them."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from boldsift.arrays import Array, Arrays
from boldsift.evaluation.folds import Folds
from boldsift.evaluation.metrics import SIGNIFICANT, read_outcomes
from boldsift.evaluation.outcome import Outcome
from boldsift.evaluation.targets import target_of
from boldsift.layout import Layout
from boldsift.parts.coding import Covariates
from boldsift.report.estimates import Estimate
from boldsift.settings.reporting import PaperExhibits, Reported, Tables
from boldsift.signals.atlas import load_atlas
from boldsift.storage import MISSING, NAME_COLUMNS, Record, read_arrays

SCHEMES = {"loo": "leave-one-out", "site": "leave-one-site-out"}


def _unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return cell.removeprefix("'")


def read_table(path: Path, names: Sequence[str] = NAME_COLUMNS) -> pd.DataFrame:
    """One of our TSV files, with numbers, truth values and NaN. The columns of `names` are text."""
    converters = dict.fromkeys(names, _unguarded)
    try:
        table = pd.read_csv(
            path, sep="\t", converters=converters, na_values=[MISSING], keep_default_na=False
        )
    except pd.errors.EmptyDataError:
        return pd.DataFrame()
    return table.rename(columns=_unguarded)


class Results:
    def __init__(
        self, layout: Layout, settings: Reported, contrast: str, paper: PaperExhibits | None = None
    ) -> None:
        self.layout = layout
        self.files = layout.analysis(settings.analysis).contrast(contrast)
        self.cohort = layout.cohort(settings.cohort)
        self.settings = settings
        self.target = target_of(settings.targets[contrast])
        self.names, self.title = self.target.groups, self.target.title
        self.labels = settings.labels
        self.first = next(iter(self.labels))  # the method that was named in advance
        self.pooled = settings.cv.outer == "loo"  # such folds are too small to measure
        self._paper = paper

    @classmethod
    def of_analysis(
        cls, layout: Layout, settings: Reported, paper: PaperExhibits | None = None
    ) -> list["Results"]:
        return [cls(layout, settings, contrast, paper) for contrast in settings.targets]

    @classmethod
    def for_job(cls, layout: Layout, job: Tables) -> "Results | list[Results]":
        """A contrast's, or all of them for the exhibits that span an analysis."""
        if job.contrast:
            return cls(layout, job.reported, job.contrast, job.paper)
        return cls.of_analysis(layout, job.reported, job.paper)

    @property
    def paper(self) -> PaperExhibits:
        assert self._paper, "only a paper's exhibits are told its settings"
        return self._paper

    @property
    def comparators(self) -> list[str]:
        """The methods that any paper only sets against its own."""
        return self._paper.methods[1:] if self._paper else []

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
    def covariates(self) -> pd.DataFrame:
        """Of those who take part, by id: numbers, or categories as the user wrote them."""
        table = pd.DataFrame(index=self.people.index)
        if self.settings.covariates:
            known = Covariates.read(read_arrays(self.layout.root / self.settings.covariates))
            for name in known.names:
                table[name] = known[name][self.folds.rows]
            for name, spellings in self.settings.spellings.items():
                table[name] = table[name].map(spellings)
        return table

    @cached_property
    def overall(self) -> pd.DataFrame:
        """The measures and tests, by method."""
        return read_table(self.files.metrics).set_index("method")

    def estimate(self, method: str, measure: str) -> Estimate:
        return Estimate.of(self.overall.loc[method], measure)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        groups = [] if self.target.column else ["predicted"]
        return read_table(self.files.predictions, [*NAME_COLUMNS, *groups])

    @cached_property
    def sites(self) -> pd.DataFrame:
        return read_table(self.files.by_site)

    @cached_property
    def null(self) -> pd.DataFrame:
        """The measures on permuted labels."""
        return read_table(self.files.permutations)

    def selected_features(self, method: str) -> pd.DataFrame:
        """Those that some fold selected, strongest first."""
        table = read_table(self.files.method(method).features)
        if "selected" not in table:
            return pd.DataFrame()
        table = table[table.selected > 0]
        return table.sort_values("cumulative_weight", ascending=False, kind="stable")

    def features(self, method: str, prefix: str = "") -> Arrays:
        return read_arrays(self.layout.root / self.settings.features[method], prefix)

    def positions(self, regions: Array) -> Array | None:
        """The regions' centres in the brain, if the atlas knows them all."""
        if not self.settings.atlas:
            return None
        centres = load_atlas(self.settings.atlas).centres(regions.tolist())
        return None if np.isnan(centres).any() else centres

    def sweep(self, method: str) -> pd.DataFrame:
        return read_table(self.files.method(method).sweep)

    def verdict(self, method: str) -> str:
        """Of its headline measure against the first method's, as metrics.tsv words it."""
        return self.overall.loc[method, f"{self.target.headline}_verdict"]

    def differs_from_first(self, method: str) -> bool:
        return self.verdict(method) in ("lower", "higher")

    @cached_property
    def outcomes(self) -> dict[str, list[Outcome]]:
        return read_outcomes(self.predictions.to_dict("records"), self.folds)

    def choices(self, method: str) -> pd.DataFrame:
        """Each fold's settings."""
        return read_table(self.files.method(method).selections)

    def usual_setting(self, method: str) -> tuple[Record, int]:
        """The tuned values that most folds chose together, and in how many folds."""
        columns = [setting.column for setting in self.settings.methods[method].tuned]
        chosen = self.choices(method)
        if not columns:
            return {}, len(chosen)
        counts = chosen[columns].value_counts(dropna=False, sort=False)
        return dict(zip(columns, counts.idxmax())), int(counts.max())

    def is_tested(self, method: str) -> bool:
        """Whether enough permutations ran for a p-value that could be significant."""
        return 1 / (1 + self.overall.at[method, "permutations"]) <= SIGNIFICANT

    def beats_chance(self, method: str) -> bool:
        """By its permutations or, where too few ran to tell, by its interval."""
        row = self.overall.loc[method]
        if self.is_tested(method):
            return row["permutation_p"] <= SIGNIFICANT
        return row[f"{self.target.headline}_low"] > self.target.chance

    @property
    def protocol(self) -> str:
        cv = self.settings.cv
        folds = SCHEMES[cv.outer] if isinstance(cv.outer, str) else f"{cv.outer}-fold"
        repeats = f" repeated {cv.repeats} times" if cv.repeats > 1 else ""
        return f"{folds} cross-validation{repeats}"
