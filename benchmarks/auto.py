"""`auto` against tangent on real cohorts, with and without motion regressed out.

First run `snakemake --cores 2 features --configfile benchmarks/auto.yaml`.

`auto` was designed on autism at Michigan, NYU and USM. Only UCLA_2's scans had no part in that. No
design may be chosen by the first two tables, or they stop being a test.
"""

from harness import DATA, ROOT  # isort: skip

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from boldsift.evaluation.folds import make_folds
from boldsift.evaluation.loading import make_loop
from boldsift.parts.measurements import CohortFeatures
from boldsift.settings.fitting import Adjustment, Contrast, CrossValidation, Design, Member, Search
from boldsift.settings.recipes import NUMBER
from boldsift.settings.targets import TargetSettings
from boldsift.storage import read_arrays
from boldsift.study.analysis import method_grid
from boldsift.study.methods import METHODS, for_target

PEOPLE = pd.read_csv(DATA / "abide/Phenotypic_V1_0b_preprocessed1.csv", index_col="SUB_ID")
AUTISM, MALE, AGE = PEOPLE.DX_GROUP == 1, PEOPLE.SEX == 1, PEOPLE.AGE_AT_SCAN
TUNED_ON = ("michigan", "nyu", "usm")
SMALL = 40


@dataclass(frozen=True)
class Case:
    name: str
    cohort: str
    labels: pd.Series
    repeats: int  # each has other folds and, if it has a size, other people
    size: int | None = None  # half of them from each group


def features(cohort: str, kind: str) -> dict:
    return read_arrays(ROOT / f"results/auto_benchmark/cohorts/{cohort}/features/{kind}.npz")


def of_cohort(cohort: str, column: pd.Series) -> pd.Series:
    ids = features(cohort, "covariances")["ids"]
    return pd.Series(column[ids.astype(int)].to_numpy(), ids)


def older(cohort: str) -> pd.Series:
    return of_cohort(cohort, AGE).median() < AGE


def measured(case: Case, repeat: int) -> list[float]:
    """The AUC or r of auto and of tangent, and then of both without motion."""
    everyone = labels = of_cohort(case.cohort, case.labels)
    if case.size:
        labels = labels.groupby(labels).sample(case.size // 2, random_state=repeat).sort_index()
    target = TargetSettings(["a", "b"]) if labels.dtype == bool else TargetSettings([], "number")
    people = {id_: Member(label) for id_, label in labels.items()}
    design = Design(Contrast("a", target, people, repeat), CrossValidation(10, 5))
    folds = make_folds(dict.fromkeys(everyone.index, ""), design)
    motion = of_cohort(case.cohort, PEOPLE.func_mean_fd).to_numpy()
    confounds = {"covariates": np.array(["motion"]), "covariate/0": motion}
    tangent = "tangent-ridge" if target.kind == NUMBER else "tangent-logistic"
    found, fitted = [], {}
    for adjust in (None, Adjustment(["motion"])):
        for method in ("auto", tangent):
            entry = for_target(method, METHODS[method], target.kind)
            search = Search(method, entry.recipe, method_grid(method, {}), adjust=adjust)
            read = CohortFeatures.read([features(case.cohort, entry.features)], confounds)
            loop = replace(make_loop(search, read, folds), fitted=fitted)
            found.append(folds.target.statistic(loop.answers(loop.run())[0][0], folds.labels))
    return found


def table(title: str, cases: list[Case]) -> None:
    rows = {
        case.name: np.mean([measured(case, repeat) for repeat in range(case.repeats)], 0)
        for case in cases
    }
    frame = pd.DataFrame(rows, ["auto", "tangent", "auto, no motion", "tangent, no motion"]).T
    frame.insert(2, "gain", frame["auto"] - frame["tangent"])
    frame["gain, no motion"] = frame["auto, no motion"] - frame["tangent, no motion"]
    if len(frame) > 1:
        frame.loc["mean"] = frame.mean()
    print(f"\n{title}\n{frame.round(3).to_string()}", flush=True)


if __name__ == "__main__":
    table("AUC on scans that had no part in the design", [Case("autism, ucla", "ucla", AUTISM, 10)])
    table(
        "AUC for labels that had no part in it, on scans that did",
        [Case(f"sex, {cohort}", cohort, MALE, 1) for cohort in ("michigan", "nyu")]
        + [Case(f"older half, {cohort}", cohort, older(cohort), 1) for cohort in TUNED_ON]
        + [
            Case(f"older half, {SMALL} of {each}", each, older(each), 2, SMALL) for each in TUNED_ON
        ],
    )
    table(
        "AUC on the cohorts of its design",
        [Case(f"autism, {cohort}", cohort, AUTISM, 1) for cohort in TUNED_ON]
        + [Case(f"autism, {SMALL} of {each}", each, AUTISM, 2, SMALL) for each in TUNED_ON],
    )
    table("r", [Case("age, nyu", "nyu", AGE, 1)])
