"""H-TS against its printed algorithm: on real regions with `--real`, or else at the paper's size.

For the latter, first run `snakemake --cores 2 features --configfile examples/hts_simulated.yaml`.
With `--whole`, our side of the nested study is run in full, and not extrapolated.
"""

from harness import ROOT, abide_series, peak_megabytes, report, timed  # isort: skip

import itertools
import sys
from dataclasses import replace

import numpy as np

import yardsticks
from boldsift.evaluation.folds import make_folds
from boldsift.evaluation.nested import Loop, candidates, training_sets
from boldsift.methods.adjusted import build_method
from boldsift.parts.measurements import CohortFeatures
from boldsift.parts.table import Table, Training, Voxels, standardise
from boldsift.parts.tasks import screen
from boldsift.settings.fitting import (
    Contrast,
    CrossValidation,
    Design,
    Member,
)
from boldsift.settings.targets import TargetSettings
from boldsift.solvers import hts, multitask
from boldsift.storage import read_arrays
from boldsift.study.analysis import method_grid
from boldsift.study.methods import METHODS

PAIRS = list(itertools.product(yardsticks.GRID, yardsticks.GRID))
LEVELS = [(lam / 2**h, beta * 2**h) for lam, beta in PAIRS for h in range(5)]
SAMPLED_SETS = 3


def optima(X: np.ndarray, y: np.ndarray, pairs: list) -> list[float]:
    """Our solver's objectives at a far tighter gap; the tests hold it to CVXPY."""
    weights = multitask.Tasks(X, y).solve(np.array(pairs), gap=1e-7).weights
    return [yardsticks.hts_objective(X, y, W, *pair) for W, pair in zip(weights, pairs)]


def printed_seconds(X: np.ndarray, y: np.ndarray, pairs: list) -> dict:
    distinct = sorted(set(pairs))
    return {
        pair: timed(lambda pair=pair, best=best: yardsticks.hts_printed(X, y, *pair, best))[0]
        for pair, best in zip(distinct, optima(X, y, distinct))
    }


def loop_for(method: str, features: dict) -> Loop:
    ids = features["ids"].tolist()
    used = [id_ for group in "12" for id_ in [i for i in ids if i[4] == group][:23]]
    people = {id_: Member(id_[4] == "1") for id_ in used}
    design = Design(
        Contrast("a", TargetSettings(["a", "b"]), people, 0), CrossValidation("loo", "loo")
    )
    learner = build_method(METHODS[method].recipe, CohortFeatures.read([features]))
    return Loop(
        learner, make_folds(dict.fromkeys(ids, ""), design), candidates(method_grid(method, {}))
    )


def compare_grid(name: str, X: np.ndarray, y: np.ndarray, theirs: dict) -> None:
    ours, solution = timed(lambda: hts.solve(X, y, PAIRS), 3)
    objectives = [yardsticks.hts_objective(X, y, W, *p) for W, p in zip(solution.weights, PAIRS)]
    excess = np.max(np.divide(objectives, optima(X, y, PAIRS))) - 1
    note = f"Objectives are within {excess:.0e}."
    report(f"{name}, 8 x 8 grid, {X.shape}", ours, sum(theirs[pair] for pair in PAIRS), note)


def real_regions() -> None:
    """Region fALFF of unfiltered series. The labels are the halves of the list of files."""
    for site, people in (("USM", 45), ("USM", 101), ("NYU", 184)):
        series = abide_series("ho_unfiltered", f"{site}*")
        chosen = series[:: len(series) // people][:people]
        values = np.array([yardsticks.falff(each, tr=2) for each in chosen])
        X = standardise(values)["values"].transpose(1, 0, 2).copy()
        y = np.where(np.arange(people) < people // 2, 1.0, -1.0)
        compare_grid(site, X, y, printed_seconds(X, y, PAIRS))


def papers_size() -> None:
    features = read_arrays(ROOT / "results/hts_simulated/cohorts/simulated/features/falff.npz")
    loop = loop_for("falff-hts", features)
    people, sets = len(loop.folds.ids), len(training_sets(loop.folds))
    per_set, per_distinct = [], []
    for sample in range(SAMPLED_SETS):
        kept = np.delete(np.arange(people), [sample, people - 1 - sample])
        rows, positive = loop.folds.rows[kept], loop.folds.labels[kept]
        table = Table(features["values"], voxels=Voxels(features["squares"], features["counts"]))
        patches = screen(Training(table, rows, positive), features["values"][rows])[0]
        X = standardise(features["values"][rows][..., patches])["values"].transpose(1, 0, 2).copy()
        y = np.where(positive, 1.0, -1.0)
        theirs = printed_seconds(X, y, LEVELS)
        per_set.append(sum(theirs[pair] for pair in LEVELS))
        per_distinct.append(sum(theirs.values()))
        compare_grid("Simulated patches", X, y, theirs)

    costs = {}
    for method in (name for name in METHODS if name.startswith("falff-")):
        part = replace(loop_for(method, features), blocks=sets // 15)
        replace(part, blocks=sets).tune()
        costs[method] = timed(part.tune)[0] * (sets + people) / len(range(0, sets, part.blocks))
        print(f"{method}, nested, from a sample of training sets: {costs[method]:.0f} s")
    ours = timed(loop.run)[0] if "--whole" in sys.argv else costs["falff-hts"]
    note = f"The yardstick is extrapolated from {SAMPLED_SETS} training sets, and fits no SVM."
    report("Nested leave-one-out", ours, np.mean(per_set) * people * (people - 1), note)
    report("The same, if it solved nothing twice", ours, np.mean(per_distinct) * sets)
    print(f"Peak memory: {peak_megabytes()} MB")


if __name__ == "__main__":
    real_regions() if "--real" in sys.argv else papers_size()
