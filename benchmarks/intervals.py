"""How often the 95% intervals hold the true value, and how often equal methods seem to differ.

The truth is what the folds' models do on new people. Words after the command keep the rows that
hold them all, as in `intervals.py Number`.
"""

import harness  # noqa: F401  # isort: skip

import sys
from dataclasses import dataclass

import numpy as np

from boldsift.evaluation.folds import Folds, make_folds
from boldsift.evaluation.metrics import SIGNIFICANT, read_outcomes, summarise
from boldsift.evaluation.nested import Loop
from boldsift.evaluation.predictions import prediction_rows
from boldsift.evaluation.scoring import Scale
from boldsift.methods.adjusted import build_method
from boldsift.parts.measurements import CohortFeatures
from boldsift.settings.fitting import Contrast, CrossValidation, Design, Member
from boldsift.settings.targets import TargetSettings
from boldsift.storage import Record
from boldsift.study.methods import METHODS, for_target

COHORTS, EDGES, CHANGED, UNSEEN, INNER, MODELS_FOR_TRUTH = 500, 300, 24, 600, 3, 5
TARGETS = {
    "Two groups": TargetSettings(["a", "b"]),
    "Three groups": TargetSettings(["a", "b", "c"]),
    "Number": TargetSettings([], "score"),
}


@dataclass(frozen=True)
class Case:
    target: str
    people: int
    outer: int | str
    effects: tuple[float, float]  # that each of two methods sees, in standard deviations
    shared: float  # the correlation of their noise

    @property
    def title(self) -> str:
        effects = ", ".join(map(str, self.effects))
        return f"| {self.target} | {self.people} | {self.outer} | {effects} | {self.shared} |"


CASES = [
    Case("Two groups", 46, 10, (0, 0), 0),
    Case("Two groups", 100, 10, (0, 0), 0),
    Case("Two groups", 46, "loo", (0.5, 0.5), 0),
    Case("Two groups", 46, 10, (0.5, 0.5), 0.8),
    Case("Two groups", 100, 10, (0.5, 0.5), 0),
    Case("Two groups", 100, 10, (0.7, 0.35), 0.5),
    Case("Three groups", 60, 10, (0, 0), 0),
    Case("Three groups", 60, 10, (0.4, 0.4), 0.5),
    Case("Three groups", 60, 10, (0.7, 0.25), 0.5),
    Case("Number", 46, "loo", (0, 0), 0),
    Case("Number", 46, 10, (0, 0), 0),
    Case("Number", 46, 10, (0.25, 0.25), 0.8),
    Case("Number", 100, 10, (0.25, 0.25), 0),
    Case("Number", 100, 10, (0.35, 0.17), 0.5),
]


def labels_of(rng: np.random.Generator, target: TargetSettings, size: int) -> np.ndarray:
    if target.column:
        return rng.gamma(4, 0.5, size)  # skewed, as scores are, with a variance of 1
    return np.resize(list(target.labels.values()), size)


def evaluate(
    name: str, edges: np.ndarray, labels: np.ndarray, folds: Folds
) -> tuple[list[Record], Record]:
    """The rows of predictions.tsv, and the true measures. The people after the folds' are new."""
    target, unseen = folds.target, np.arange(len(folds.ids), len(edges))
    recipe = for_target("auto", METHODS["auto"], target.kind).recipe
    cohort = CohortFeatures.read([{"pearson": edges[: len(folds.ids)]}])
    loop = Loop(build_method(recipe, cohort), folds, [{}])
    selections, truths = loop.select([]), []
    for fold in np.linspace(0, len(folds) - 1, MODELS_FOR_TRUTH, dtype=int):
        training = folds.split(fold)[0]
        model = loop.method.train(training, labels[training], {}, {})
        votes = loop.method.vote_on([edges[unseen]], {}, model)
        score, predicted = target.tally(Scale.from_arrays(selections[str(fold)]).apply(votes))
        truths.append(target.merits(score, predicted, labels[unseen]))
        if target.column:
            of_mean = np.mean((labels[training].mean() - labels[unseen]) ** 2)
            truths[-1]["r2"] = 1 - np.mean((predicted - labels[unseen]) ** 2) / of_mean
    truth = {measure: np.mean([each[measure] for each in truths]) for measure in truths[0]}
    return list(prediction_rows(name, folds, loop.train(selections))), truth


def one_cohort(rng: np.random.Generator, case: Case, folds: Folds | None) -> list[bool]:
    settings = TARGETS[case.target]
    labels = labels_of(rng, settings, case.people + UNSEEN)
    folds = folds or folds_of(case, labels)
    noise, other = rng.standard_normal((2, len(labels), EDGES))
    other = case.shared * noise + np.sqrt(1 - case.shared**2) * other
    target, rows, truths = folds.target, [], []
    for name, edges, effect in zip("ab", (noise, other), case.effects):
        planted = np.repeat(target.outputs(labels).T, CHANGED, axis=1)
        edges[:, : planted.shape[1]] += effect * planted
        predictions, truth = evaluate(name, edges, labels, folds)
        rows, truths = rows + predictions, [*truths, truth]
    first, second = summarise(target, read_outcomes(rows, folds))
    name = target.headline
    measures = ("r", "r2", "mae") if target.column else ("auc", "balanced_accuracy", "accuracy")
    difference = 0 if len(set(case.effects)) == 1 else truths[1][name] - truths[0][name]
    return [
        *(first[f"{each}_low"] <= truths[0][each] <= first[f"{each}_high"] for each in measures),
        second[f"{name}_difference_low"] <= difference <= second[f"{name}_difference_high"],
        second[f"{name}_p"] < SIGNIFICANT,
    ]


def folds_of(case: Case, labels: np.ndarray) -> Folds:
    people = {f"{row:03d}": Member(labels[row].item()) for row in range(case.people)}
    contrast = Contrast("a", TARGETS[case.target], people, 0)
    design = Design(contrast, CrossValidation(case.outer, INNER))
    return make_folds(dict.fromkeys(people, ""), design)


def row_of(case: Case) -> str:
    """Groups are the same in every cohort, and so are their folds."""
    rng, target = np.random.default_rng(1), TARGETS[case.target]
    folds = None if target.column else folds_of(case, labels_of(rng, target, case.people))
    rates = np.mean([one_cohort(rng, case, folds) for _ in range(COHORTS)], axis=0)
    return f"{case.title} {' | '.join(f'{rate:.1%}' for rate in rates)} |"


if __name__ == "__main__":
    print(
        "| Target | People | Folds | Effects | Shared noise | AUC or r "
        "| Balanced accuracy or R² | Accuracy or MAE | Difference | p < 0.05 |"
    )
    for case in CASES:
        if all(word in case.title for word in sys.argv[1:]):
            print(row_of(case), flush=True)
