"""On cohorts without an effect: is the result centred, and are permutation p-values uniform?

Words after the command keep the rows that hold them all, as in `nulls.py auto Number`.
"""

import harness  # noqa: F401  # isort: skip

import sys
from dataclasses import dataclass, replace

import numpy as np

from boldsift.evaluation.folds import Folds, make_folds
from boldsift.evaluation.loading import make_loop
from boldsift.evaluation.metrics import read_outcomes
from boldsift.evaluation.permutations import p_value, permute
from boldsift.evaluation.predictions import prediction_rows
from boldsift.parts.measurements import CohortFeatures
from boldsift.settings.fitting import (
    Adjustment,
    Contrast,
    CrossValidation,
    Design,
    Member,
    Permute,
    Search,
)
from boldsift.settings.targets import TargetSettings
from boldsift.study.analysis import method_grid
from boldsift.study.methods import METHODS, for_target

COHORTS, PEOPLE, REGIONS, PERMUTATIONS, INNER = 400, 40, 16, 19, 2
SETTINGS = {
    "edges-n2en": {"gamma1": 1, "threshold": 0, "direction": "both"},
    "edges-svm": {"threshold": 0},
}
LEVELS = (0.05, 0.25, 0.5, 0.75)
ROW = np.arange(PEOPLE)


@dataclass(frozen=True)
class Kind:
    """People of a site look alike, and so do the members of a family."""

    name: str
    labels: np.ndarray
    sites: np.ndarray
    families: np.ndarray

    @property
    def target(self) -> TargetSettings:
        if self.labels.dtype == float:
            return TargetSettings([], "score")
        return TargetSettings(list("abc"[: len(set(self.labels))]))

    @property
    def is_confounded(self) -> bool:
        """Whether the site tells the label, so that chance is not the truth."""
        return self.sites is TWO_SITES


PLAIN = Kind("Plain", ROW % 2 == 0, 0 * ROW, ROW)
UNEQUAL = replace(PLAIN, name="One to three", labels=ROW % 4 == 0)
TWO_SITES = 1 * ((ROW < 20) ^ (ROW // 2 % 10 < 2))
SITES = Kind("Two sites", ROW < 20, TWO_SITES, ROW)
FAMILIES = replace(SITES, name="Two sites, and siblings", families=ROW // 2)
FOUR_SITES = Kind("Four sites", ROW % 10 < 2 * (1 + ROW // 10), ROW // 10, ROW)
THREE = replace(PLAIN, name="Three groups", labels=np.repeat([0, 1, 2], [10, 12, 18]))
THREE_FAMILIES = replace(FAMILIES, name="Three groups, two sites, siblings", labels=THREE.labels)
NUMBER = replace(
    PLAIN, name="Number", labels=-np.log((ROW + 0.5) / PEOPLE)
)  # skewed, as scores are
NUMBER_FAMILIES = replace(FAMILIES, name="Number, two sites, siblings", labels=NUMBER.labels)


@dataclass(frozen=True)
class Case:
    method: str
    kind: Kind
    outer: int | str = 5
    permuted: bool = False
    harmonised: bool = False
    covariates: tuple[str, ...] = ("age", "sex")

    @property
    def title(self) -> str:
        cohort = self.kind.name + (", harmonised" if self.harmonised else "")
        cohort += ", sex alone" if self.covariates == ("sex",) else ""
        return f"| `{self.method}` | {cohort} | {self.outer} |"


CASES = [
    Case("edges-svm", PLAIN, permuted=True),
    Case("edges-n2en", PLAIN, permuted=True),
    Case("auto", PLAIN, permuted=True),
    Case("auto", FAMILIES, permuted=True),
    Case("covariates-logistic", PLAIN),
    Case("covariates-logistic", PLAIN, covariates=("sex",)),
    Case("covariates-logistic", PLAIN, "loo"),
    Case("edges-n2en", UNEQUAL),
    Case("gcs-pca", PLAIN),
    Case("edges-svm", UNEQUAL, "loo"),
    Case("auto", UNEQUAL, "loo", permuted=True),
    Case("edges-svm", FOUR_SITES, "site"),
    Case("auto", FOUR_SITES, "site", permuted=True),
    Case("edges-svm", SITES),
    Case("edges-svm", SITES, harmonised=True),
    Case("edges-n2en", SITES, harmonised=True),
    Case("edges-ttest", SITES, harmonised=True),
    Case("auto", SITES, harmonised=True),
    Case("auto", THREE, permuted=True),
    Case("auto", THREE_FAMILIES, permuted=True),
    Case("edges-svm", THREE),
    Case("edges-n2en", THREE),
    Case("auto", NUMBER, permuted=True),
    Case("auto", NUMBER, "loo", permuted=True),
    Case("auto", NUMBER_FAMILIES, permuted=True),
    Case("cpm", NUMBER, permuted=True),
    Case("edges-n2en", NUMBER),
    Case("covariates-ridge", NUMBER),
]


def null_features(rng: np.random.Generator, case: Case) -> CohortFeatures:
    kind, matrices = case.kind, rng.normal(0, 0.2, (PEOPLE, REGIONS, REGIONS))
    if kind.families.max() < PEOPLE - 1:
        matrices += rng.normal(0, 0.2, matrices.shape)[kind.families]
    matrices += rng.normal(0, 0.1, matrices.shape)[kind.sites]
    if METHODS[case.method].features == "networks":
        series = rng.normal(size=(PEOPLE, REGIONS, 60)) + rng.normal(size=(PEOPLE, 1, 60))
        return CohortFeatures.read([{"correlations": np.array(list(map(np.corrcoef, series)))}])
    arrays = {
        "correlations": np.tanh(matrices) if case.harmonised else matrices,  # within 1, for z
        "pearson": matrices[:, :8].reshape(PEOPLE, -1),
        "values": matrices[:, 8:],
    }
    columns = {
        "age": matrices[:, 0, 0],
        "sex": rng.choice(["f", "m"], PEOPLE),
        "site": kind.sites.astype(str),
    }
    names = ("site",) if case.harmonised else case.covariates
    arrays |= {f"covariate/{at}": columns[name] for at, name in enumerate(names)}
    arrays["covariates"] = np.array(names)
    return CohortFeatures.read([arrays], arrays)


def folds_of(case: Case, seed: int) -> Folds:
    kind = case.kind
    people = {
        f"{at:02d}": Member(label, str(kind.sites[at]), f"F{kind.families[at]}")
        for at, label in enumerate(kind.labels.tolist())
    }
    design = Design(Contrast("a", kind.target, people, seed), CrossValidation(case.outer, INNER))
    return make_folds(dict.fromkeys(people, ""), design)


def one_cohort(case: Case, search: Search, seed: int) -> list[float]:
    """The headline; whether its interval and balanced accuracy's hold chance; and p's levels."""
    folds = folds_of(case, seed)
    loop = make_loop(search, null_features(np.random.default_rng(seed), case), folds)
    predictions = list(prediction_rows(case.method, folds, loop.run()))
    target, name = folds.target, folds.target.headline
    row = target.summary(read_outcomes(predictions, folds)[case.method])
    holds, levels = [np.nan, np.nan], [np.nan] * len(LEVELS)
    if case.harmonised or not case.kind.is_confounded:
        holds[0] = row[f"{name}_low"] <= target.chance <= row[f"{name}_high"]
        if target.groups:
            guessing = 1 / len(target.groups)
            holds[1] = row["balanced_accuracy_low"] <= guessing <= row["balanced_accuracy_high"]
    if case.permuted:
        null = permute(loop, Permute(search, seed, 1, PERMUTATIONS))
        p = p_value(row[name], [each[name] for each in null])
        levels = [p <= level for level in LEVELS]
    return [row[name], *holds, *levels]


def row_of(case: Case) -> str:
    entry = for_target(case.method, METHODS[case.method], case.kind.target.kind)
    grid = method_grid(case.method, SETTINGS.get(case.method, {}), {case.method: entry})
    adjust = Adjustment([], "site") if case.harmonised else None
    search = Search(case.method, entry.recipe, grid, entry.greedy, adjust)
    mean, *rates = np.mean([one_cohort(case, search, seed) for seed in range(COHORTS)], axis=0)
    cells = " | ".join("" if np.isnan(rate) else f"{rate:.1%}" for rate in rates)
    return f"{case.title} {mean:.3f} | {cells} |"


if __name__ == "__main__":
    print(
        "| Method | Cohort | Folds | Mean AUC or r | Its interval holds chance "
        "| Balanced accuracy's does | p <= 0.05 | 0.25 | 0.5 | 0.75 |"
    )
    for case in CASES:
        if all(word in case.title for word in sys.argv[1:]):
            print(row_of(case), flush=True)
