import numpy as np
import pytest
from sklearn import metrics as peer
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from boldsift.evaluation.metrics import Outcome, summarise
from boldsift.evaluation.scoring import tally
from boldsift.evaluation.statistics import DESIGN_EFFECT
from boldsift.report.roc import mean_curve

POSITIVE, FOLD = np.arange(60) < 24, np.arange(60) % 4


def outcome(seed, skill=1):
    score = (np.random.default_rng(seed).standard_normal(60) + skill * POSITIVE).round(1)
    return Outcome(POSITIVE, score > 0.5, score, FOLD)


@pytest.mark.parametrize("pooled", [True, False])
def test_measures_agree_with_scikit_learn(pooled):
    own = outcome(0)
    (row,), _ = summarise({"m": [own]}, pooled)
    sets = [FOLD >= 0] if pooled else [fold == FOLD for fold in range(4)]
    expected = {
        "accuracy": peer.accuracy_score(POSITIVE, own.predicted),
        "balanced_accuracy": peer.balanced_accuracy_score(POSITIVE, own.predicted),
        "sensitivity": peer.recall_score(POSITIVE, own.predicted),
        "specificity": peer.recall_score(~POSITIVE, ~own.predicted),
        "ppv": peer.precision_score(POSITIVE, own.predicted),
        "npv": peer.precision_score(~POSITIVE, ~own.predicted),
        "auc": np.mean([peer.roc_auc_score(POSITIVE[s], own.score[s]) for s in sets]),
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected)
    people = 60 / DESIGN_EFFECT
    wilson = proportion_confint(row["accuracy"] * people, people, method="wilson")
    assert (row["accuracy_low"], row["accuracy_high"]) == pytest.approx(wilson)
    assert np.trapezoid(*mean_curve([own], pooled)[::-1]) == pytest.approx(row["auc"], abs=1e-3)


def test_tests_agree_with_statsmodels_and_repeats_are_not_pooled():
    results = {f"m{m}": [outcome(3 * m + r, 3 - m) for r in range(3)] for m in range(4)}
    overall, by_repeat = summarise(results, False)
    medians = [
        np.median(
            [
                mcnemar(peer.confusion_matrix(first.correct, own.correct)).pvalue
                for first, own in zip(results["m0"], results[method])
            ]
        )
        for method in ("m1", "m2", "m3")
    ]
    assert [row["mcnemar_p"] for row in overall[1:]] == pytest.approx(medians)
    holm = multipletests(medians, method="holm")[1]
    assert [row["mcnemar_p_holm"] for row in overall[1:]] == pytest.approx(holm)
    assert overall[0]["n"] == 60
    assert overall[0]["auc"] == pytest.approx(np.mean([row["auc"] for row in by_repeat[:3]]))


def test_the_majority_wins_and_the_score_settles_ties():
    votes = np.array([[1, 1, 1, -9], [1, 1, -1, -3], [3, 1, -1, -1]]).T
    score, predicted = tally(votes)
    assert score.tolist() == [-1.5, -0.5, 1.0 / 2]
    assert predicted.tolist() == [True, False, True]
