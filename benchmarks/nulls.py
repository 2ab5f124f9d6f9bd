"""On cohorts without an effect: is the AUC centred, and are permutation p-values uniform?"""

import harness  # noqa: F401  # isort: skip

from dataclasses import dataclass

import numpy as np

from boldsift.evaluation.folds import make_folds
from boldsift.evaluation.loading import make_loop
from boldsift.evaluation.metrics import Outcome, summarise
from boldsift.evaluation.permutations import p_value, permute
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
from boldsift.study.methods import METHODS

COHORTS, PEOPLE, REGIONS, PERMUTATIONS, INNER = 400, 40, 16, 19, 2
SETTINGS = {"edges-n2en": {"gamma1": 1, "threshold": 0, "direction": "both"}}
NUMBER = np.arange(PEOPLE)


@dataclass(frozen=True)
class Kind:
    """People of a site look alike, and so do the members of a family."""

    name: str
    positive: np.ndarray
    sites: np.ndarray
    families: np.ndarray


PLAIN = Kind("Plain", NUMBER % 2 == 0, 0 * NUMBER, NUMBER)
UNEQUAL = Kind("One to three", NUMBER % 4 == 0, 0 * NUMBER, NUMBER)
TWO_SITES = 1 * ((NUMBER < 20) ^ (NUMBER // 2 % 10 < 2))
SITES = Kind("Two sites", NUMBER < 20, TWO_SITES, NUMBER)
FAMILIES = Kind("Two sites, and siblings", NUMBER < 20, TWO_SITES, NUMBER // 2)
FOUR_SITES = Kind("Four sites", NUMBER % 10 < 2 * (1 + NUMBER // 10), NUMBER // 10, NUMBER)


@dataclass(frozen=True)
class Case:
    method: str
    kind: Kind
    outer: int | str = 5
    permuted: bool = False
    harmonised: bool = False


CASES = [
    Case("edges-svm", PLAIN, permuted=True),
    Case("edges-n2en", PLAIN, permuted=True),
    Case("covariates-logistic", PLAIN, permuted=True),
    Case("auto", PLAIN, permuted=True),
    Case("auto", FAMILIES, permuted=True),
    Case("edges-n2en", UNEQUAL),
    Case("gcs-pca", PLAIN),
    Case("edges-svm", UNEQUAL, "loo"),
    Case("auto", UNEQUAL, "loo"),
    Case("covariates-logistic", PLAIN, "loo"),
    Case("edges-svm", FOUR_SITES, "site"),
    Case("auto", FOUR_SITES, "site"),
    Case("edges-svm", SITES),
    Case("edges-svm", SITES, harmonised=True),
    Case("edges-n2en", SITES, harmonised=True),
    Case("edges-ttest", SITES, harmonised=True),
    Case("auto", SITES, harmonised=True),
]


def null_features(rng: np.random.Generator, case: Case) -> dict:
    kind, matrices = case.kind, rng.normal(0, 0.2, (PEOPLE, REGIONS, REGIONS))
    if kind.families.max() < PEOPLE - 1:
        matrices += rng.normal(0, 0.2, matrices.shape)[kind.families]
    matrices += rng.normal(0, 0.1, matrices.shape)[kind.sites]
    if METHODS[case.method].features == "networks":
        series = rng.normal(size=(PEOPLE, REGIONS, 60)) + rng.normal(size=(PEOPLE, 1, 60))
        return {"correlations": np.array([np.corrcoef(each) for each in series])}
    correlations = np.tanh(matrices) if case.harmonised else matrices  # which must lie within 1
    features = {
        "correlations": correlations,
        "pearson": matrices[:, :8].reshape(PEOPLE, -1),
        "values": matrices[:, 8:],
    }
    columns = {"age": matrices[:, 0, 0], "sex": rng.choice(["f", "m"], PEOPLE)}
    if case.harmonised:
        columns = {"site": kind.sites.astype(str)}
    features |= {f"covariate/{at}": values for at, values in enumerate(columns.values())}
    return features | {"covariates": np.array(list(columns))}


def one_cohort(case: Case, seed: int) -> list[float]:
    """The AUC, whether each interval holds 0.5, and any p-value."""
    kind, entry = case.kind, METHODS[case.method]
    people = {
        f"{at:02d}": Member(kind.positive[at], str(kind.sites[at]), f"F{kind.families[at]}")
        for at in NUMBER
    }
    design = Design(
        Contrast("a", TargetSettings(["a", "b"]), people, seed), CrossValidation(case.outer, INNER)
    )
    grid = method_grid(case.method, SETTINGS.get(case.method, {}))
    adjust = Adjustment([], "site") if case.harmonised else None
    search = Search(case.method, entry.recipe, grid, entry.greedy, adjust)
    folds = make_folds(dict.fromkeys(people, ""), design)
    file = null_features(np.random.default_rng(seed), case)
    loop = make_loop(search, CohortFeatures.read([file], file), folds)
    (score,), (predicted,) = loop.answers(loop.run())
    (row,) = summarise(
        folds.target, {"": [Outcome(folds.labels, predicted, score, folds.holder())]}
    )
    covered = [row[f"{name}_low"] <= 0.5 <= row[f"{name}_high"] for name in ("accuracy", "auc")]
    if not case.permuted:
        return [row["auc"], *covered]
    null = permute(loop, Permute(search, seed, 1, PERMUTATIONS))
    p = p_value(row["auc"], [each["auc"] for each in null])
    return [row["auc"], *covered, p <= 0.05, p <= 0.25, p <= 0.5, p <= 0.75]


if __name__ == "__main__":
    print("| Method | Cohort | Folds | Mean AUC | Accuracy | AUC | p <= 0.05 | 0.25 | 0.5 | 0.75 |")
    for case in CASES:
        area, *rates = np.mean([one_cohort(case, seed) for seed in range(COHORTS)], axis=0)
        cohort = case.kind.name + (", harmonised" if case.harmonised else "")
        cells = " | ".join(f"{rate:.1%}" for rate in rates)
        print(f"| `{case.method}` | {cohort} | {case.outer} | {area:.3f} | {cells} |", flush=True)
