import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as peer
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from boldsift.evaluation.metrics import by_repeat, summarise
from boldsift.evaluation.outcome import Outcome
from boldsift.evaluation.scoring import tally
from boldsift.evaluation.statistics import DESIGN_EFFECT
from boldsift.evaluation.targets import TwoGroups
from boldsift.report.roc import mean_curve

TWO = TwoGroups(["a", "b"])
POSITIVE, FOLD = np.arange(60) < 24, np.arange(60) % 4


def outcome(seed, skill=1):
    score = (np.random.default_rng(seed).standard_normal(60) + skill * POSITIVE).round(1)
    return Outcome(POSITIVE, score > 0.5, score, FOLD)


def test_measures_agree_with_scikit_learn():
    found = outcome(0)
    (row,) = summarise(TWO, {"m": [found]})
    expected = {
        "accuracy": peer.accuracy_score(POSITIVE, found.predicted),
        "balanced_accuracy": peer.balanced_accuracy_score(POSITIVE, found.predicted),
        "sensitivity": peer.recall_score(POSITIVE, found.predicted),
        "specificity": peer.recall_score(~POSITIVE, ~found.predicted),
        "ppv": peer.precision_score(POSITIVE, found.predicted),
        "npv": peer.precision_score(~POSITIVE, ~found.predicted),
        "auc": peer.roc_auc_score(POSITIVE, found.score),
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected)
    people = 60 / DESIGN_EFFECT
    wilson = proportion_confint(row["accuracy"] * people, people, method="wilson")
    assert (row["accuracy_low"], row["accuracy_high"]) == pytest.approx(wilson)
    assert np.trapezoid(*mean_curve([found])[::-1]) == pytest.approx(row["auc"], abs=1e-9)


def test_tests_agree_with_statsmodels_and_repeats_are_not_pooled():
    results = {f"m{m}": [outcome(3 * m + r, 3 - m) for r in range(3)] for m in range(4)}
    overall, repeats = summarise(TWO, results), by_repeat(TWO, results)
    medians = [
        np.median(
            [
                mcnemar(peer.confusion_matrix(first.correct, found.correct)).pvalue
                for first, found in zip(results["m0"], results[method])
            ]
        )
        for method in ("m1", "m2", "m3")
    ]
    assert [row["mcnemar_p"] for row in overall[1:]] == pytest.approx(medians)
    holm = multipletests(medians, method="holm")[1]
    assert [row["mcnemar_p_holm"] for row in overall[1:]] == pytest.approx(holm)
    assert overall[0]["n"] == 60
    assert overall[0]["auc"] == pytest.approx(np.mean([row["auc"] for row in repeats[:3]]))


def test_the_variance_of_an_auc_difference_is_the_bootstraps():
    first = outcome(0).score
    second = first + outcome(1, skill=0).score

    def difference(patients, controls):
        def area(score):
            return np.sign(score[patients][:, None] - score[controls]).mean() / 2

        return area(first) - area(second)

    people = np.flatnonzero(POSITIVE), np.flatnonzero(~POSITIVE)
    resampled = stats.bootstrap(
        people,
        lambda *drawn: difference(*(each.astype(int) for each in drawn)),
        n_resamples=4000,
        method="basic",
        rng=0,
    )
    found = TWO.difference_variance(
        *(Outcome(POSITIVE, POSITIVE, x, FOLD) for x in (first, second))
    )
    assert found == pytest.approx(
        resampled.standard_error**2 + (1 / 24**2 + 1 / 36**2) / 4, rel=0.1
    )


def test_aucs_are_compared_even_where_the_errors_are_the_same():
    weak = outcome(0, skill=0.6)
    perfect = Outcome(POSITIVE, weak.predicted, 1.0 * POSITIVE, FOLD)
    results = {"first": [perfect], "weak": [weak], "same": [perfect]}
    first, other, same = summarise(TWO, results)
    assert other["mcnemar_p"] == 1
    assert other["auc_difference"] == pytest.approx(other["auc"] - 1)
    assert other["auc_difference_low"] < other["auc_difference"] < other["auc_difference_high"] < 0
    assert other["auc_p_holm"] == pytest.approx(2 * other["auc_p"])
    assert [row["auc_verdict"] for row in (other, same)] == ["lower", "unclear"]
    assert same["auc_p"] == 1
    assert np.isnan(first["auc_difference"])


def test_beating_a_method_below_chance_is_no_win():
    first, other = summarise(TWO, {"first": [outcome(0, 0.4)], "other": [outcome(1, -2)]})
    assert first["auc"] > 0.5 > other["auc"]
    assert other["auc_difference_high"] < 0
    assert other["auc_p"] > 0.2
    assert other["auc_verdict"] == "below chance"


def test_copies_of_everyones_rows_add_no_people_and_narrow_no_interval():
    def thrice(single):
        rows = np.tile(np.arange(60), 3)
        return Outcome(POSITIVE[rows], single.predicted[rows], single.score[rows], rows, rows, rows)

    results = {"first": [outcome(0, 2)], "other": [outcome(1)]}
    found = summarise(TWO, {method: [thrice(single)] for method, (single,) in results.items()})[1]
    assert found == pytest.approx(summarise(TWO, results)[1], nan_ok=True)


def test_the_majority_wins_and_the_score_settles_ties():
    votes = np.array([[1, 1, 1, -9], [1, 1, -1, -3], [3, 1, -1, -1]]).T
    score, predicted = tally(votes)
    assert score.tolist() == [-1.5, -0.5, 1.0 / 2]
    assert predicted.tolist() == [True, False, True]
