"""How often the 95% intervals hold the true value, and how often equal methods seem to differ."""

import harness  # noqa: F401  # isort: skip

import numpy as np

from boldsift.evaluation.folds import Folds, make_folds
from boldsift.evaluation.metrics import SIGNIFICANT, Outcome, summarise
from boldsift.evaluation.nested import Loop
from boldsift.evaluation.scoring import Scale, auc
from boldsift.methods.adjusted import build_method
from boldsift.parts.measurements import CohortFeatures
from boldsift.settings.fitting import Contrast, CrossValidation, Design, Member
from boldsift.settings.targets import TargetSettings
from boldsift.study.methods import METHODS

COHORTS, REGIONS, UNSEEN, INNER, MODELS_FOR_TRUTH = 1000, 25, 600, 3, 5
SETTING = {"threshold": 0}
# People, outer folds, the effect that each of two methods sees, and the noise that they share.
CASES = [
    (46, "loo", (0, 0), 0),
    (46, 10, (0, 0), 0),
    (100, 10, (0, 0), 0),
    (46, "loo", (0.1, 0.1), 0),
    (46, 10, (0.1, 0.1), 0.8),
    (100, 10, (0.1, 0.1), 0),
    (100, 10, (0.14, 0.07), 0.5),
]


def evaluate(matrices: np.ndarray, folds: Folds, effect: float) -> tuple[Outcome, np.ndarray]:
    """The outcome; and the true accuracy and AUC: those of the folds' models on new people."""
    positive, unseen = np.arange(len(matrices)) % 2 == 0, np.arange(len(folds.ids), len(matrices))
    matrices[positive, 0] += effect
    method = build_method(
        METHODS["edges-svm"].recipe, CohortFeatures.read([{"correlations": matrices}])
    )
    loop = Loop(method, folds, [SETTING])
    selections, truths = loop.select([]), []
    (score,), (predicted,) = loop.answers(loop.train(selections))
    for fold in np.linspace(0, len(folds) - 1, MODELS_FOR_TRUTH, dtype=int) if effect else []:
        training = folds.split(fold)[0]
        votes = method.vote(
            unseen, SETTING, method.train(training, positive[training], SETTING, {})
        )
        (new,) = Scale.from_arrays(selections[str(fold)]).apply(votes)
        truths.append([np.mean((new > 0) == positive[unseen]), auc(new, positive[unseen])])
    outcome = Outcome(folds.labels, predicted, score, folds.holder())
    return outcome, np.mean(truths or [[0.5, 0.5]], axis=0)


def one_cohort(
    rng: np.random.Generator, folds: Folds, effects: tuple[float, float], shared: float
) -> list[bool]:
    size = len(folds.ids) + (UNSEEN if any(effects) else 0)
    noise, other = rng.normal(0, 0.2, (2, size, REGIONS, REGIONS))
    other = shared * noise + np.sqrt(1 - shared**2) * other
    first, (accuracy, area) = evaluate(noise, folds, effects[0])
    second, (_, second_area) = evaluate(other, folds, effects[1])
    row, second_row = summarise(folds.target, {"first": [first], "second": [second]})
    difference = 0 if effects[0] == effects[1] else second_area - area
    return [
        row["accuracy_low"] <= accuracy <= row["accuracy_high"],
        row["auc_low"] <= area <= row["auc_high"],
        second_row["auc_difference_low"] <= difference <= second_row["auc_difference_high"],
        second_row["auc_p"] < SIGNIFICANT,
    ]


if __name__ == "__main__":
    generator = np.random.default_rng(0)
    print("| People | Folds | Effects | Shared noise | Accuracy | AUC | Difference | p < 0.05 |")
    for size, outer, effects, shared in CASES:
        people = {f"{row:03d}": Member(row % 2 == 0) for row in range(size)}
        design = Design(
            Contrast("a", TargetSettings(["a", "b"]), people, 0), CrossValidation(outer, INNER)
        )
        folds = make_folds(dict.fromkeys(people, ""), design)
        found = [one_cohort(generator, folds, effects, shared) for _ in range(COHORTS)]
        rates = " | ".join(f"{rate:.1%}" for rate in np.mean(found, axis=0))
        print(f"| {size} | {outer} | {effects[0]}, {effects[1]} | {shared} | {rates} |", flush=True)
