"""Nested search for several groups and for a number, against scikit-learn's with the same grid.

Both sides get ready-made edges of 116 regions, and five outer and five inner folds. Above 200
people, scikit-learn runs one outer fold, and its time is multiplied by five. The arguments are any
numbers of people, and then any words that a case's name must hold.
"""

from harness import report, timed  # isort: skip

import sys
from dataclasses import dataclass

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.multiclass import OneVsOneClassifier
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC, SVR

import cohorts
from boldsift.evaluation.folds import Folds, make_folds
from boldsift.evaluation.loading import make_loop
from boldsift.parts.measurements import CohortFeatures
from boldsift.parts.selector import kept_count
from boldsift.settings.fitting import Contrast, CrossValidation, Design, Member, Search
from boldsift.settings.recipes import NUMBER, SEVERAL_GROUPS
from boldsift.settings.targets import TargetSettings
from boldsift.study.analysis import method_grid
from boldsift.study.methods import for_target
from boldsift.study.pipelines import pipeline_entry

REGIONS, FOLDS = 116, 5
STRENGTHS, SPARSITIES = [0.1, 1, 10], [0.25, 0.75, 0.98]
TARGETS = {NUMBER: TargetSettings([], "score"), SEVERAL_GROUPS: TargetSettings(["a", "b", "c"])}


@dataclass(frozen=True)
class Case:
    name: str
    target: str
    parts: dict
    peer: BaseEstimator
    grid: dict | list[dict]


def cases(edges: np.ndarray) -> list[Case]:
    variance = edges.var(0).sum()
    alphas = {"alpha": [variance * strength for strength in STRENGTHS]}
    counts = [kept_count(edges.shape[1], sparsity) for sparsity in SPARSITIES]
    ridge, ttest = {"name": "ridge", "alpha": STRENGTHS}, {"name": "ttest", "sparsity": SPARSITIES}
    balanced = {"class_weight": "balanced"}

    def selecting(model: BaseEstimator, *test: object) -> Pipeline:
        return Pipeline([("select", SelectKBest(*test)), ("model", model)])

    return [
        Case("ridge", NUMBER, {"model": ridge}, Ridge(), alphas),
        Case(
            "t-test and kernel ridge",
            NUMBER,
            {"select": ttest, "model": "kda"},
            selecting(KernelRidge(0.1, kernel="rbf"), f_regression),
            [
                {"select__k": [k], "model__gamma": [0.25 / (k * edges.var(0).mean())]}
                for k in counts
            ],
        ),
        Case(
            "SVR",
            NUMBER,
            {"model": {"name": "svm", "C": STRENGTHS}},
            SVR(kernel="linear"),
            {"C": STRENGTHS},
        ),
        Case("ridge", SEVERAL_GROUPS, {"model": ridge}, RidgeClassifier(**balanced), alphas),
        Case(
            "logistic",
            SEVERAL_GROUPS,
            {"model": {"name": "logistic", "C": STRENGTHS}},
            LogisticRegression(max_iter=1000, **balanced),
            {"C": STRENGTHS},
        ),
        Case(
            "t-test and SVM by pairs",
            SEVERAL_GROUPS,
            {"select": ttest, "model": "svm"},
            OneVsOneClassifier(selecting(SVC(kernel="linear", **balanced))),
            {"estimator__select__k": counts},
        ),
    ]


def folds_of(target: str, edges: np.ndarray) -> Folds:
    """The labels follow the first regions' edges, and noise."""
    signal = edges[:, : 5 * REGIONS].sum(1)
    score = (signal - signal.mean()) / signal.std() + np.random.default_rng(0).normal(
        size=len(edges)
    )
    thirds = np.searchsorted(np.quantile(score, [1 / 3, 2 / 3]), score)
    labels = (score / score.std() if target == NUMBER else thirds).tolist()
    people = {f"{row:05d}": Member(label) for row, label in enumerate(labels)}
    design = Design(Contrast("a", TARGETS[target], people, 0), CrossValidation(FOLDS, FOLDS))
    return make_folds(dict.fromkeys(people, ""), design)


def ours(case: Case, correlations: np.ndarray, folds: Folds) -> np.ndarray:
    entry = for_target(
        "p", pipeline_entry("p", {"features": "pearson"} | case.parts, 0), case.target
    )
    search = Search("p", entry.recipe, method_grid("p", {}, {"p": entry}))
    loop = make_loop(search, CohortFeatures.read([{"correlations": correlations}]), folds)
    return loop.answers(loop.run())[1][0]


def theirs(case: Case, edges: np.ndarray, folds: Folds, outer: range) -> np.ndarray:
    predicted = np.empty_like(folds.labels)
    scoring = "neg_mean_squared_error" if case.target == NUMBER else "balanced_accuracy"
    for fold in outer:
        training, held_out = folds.split(fold)
        inner = PredefinedSplit(folds.inner[fold, training])
        search = GridSearchCV(case.peer, case.grid, scoring=scoring, cv=inner)
        predicted[held_out] = search.fit(edges[training], folds.labels[training]).predict(
            edges[held_out]
        )
    return predicted


def compare(case: Case, correlations: np.ndarray, edges: np.ndarray) -> None:
    folds = folds_of(case.target, edges)
    outer = range(FOLDS if len(edges) <= 200 else 1)
    our_seconds, our_answers = timed(lambda: ours(case, correlations, folds))
    seconds, their_answers = timed(lambda: theirs(case, edges, folds, outer))
    scored = np.concatenate([folds.split(fold)[1] for fold in outer])
    truth, answers = folds.labels[scored], (our_answers[scored], their_answers[scored])
    if case.target == NUMBER:
        note = "r {:.2f} against {:.2f}.".format(
            *(np.corrcoef(each, truth)[0, 1] for each in answers)
        )
    else:
        note = "Accuracy {:.2f} against {:.2f}.".format(
            *(np.mean(each == truth) for each in answers)
        )
    name = f"{len(edges)} people, {case.target}, {case.name}"
    report(name, our_seconds, seconds * FOLDS / len(outer), note)


if __name__ == "__main__":
    words = [word for word in sys.argv[1:] if not word.isdigit()]
    for people in [int(word) for word in sys.argv[1:] if word.isdigit()] or [100, 1000]:
        matrices = np.array([np.corrcoef(cohorts.series(at, REGIONS).T) for at in range(people)])
        upper = np.ascontiguousarray(matrices[:, *np.triu_indices(REGIONS, 1)])
        for each in cases(upper):
            if all(word in f"{each.target} {each.name}" for word in words):
                ours(each, matrices[:60], folds_of(each.target, upper[:60]))  # loads compiled code
                compare(each, matrices, upper)
