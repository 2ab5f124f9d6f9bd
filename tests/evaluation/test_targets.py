"""Several groups and a number: their folds, measures and probabilities."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn import metrics as peer
from sklearn.calibration import _sigmoid_calibration

from boldsift.errors import StudyError
from boldsift.evaluation.metrics import summarise
from boldsift.evaluation.outcome import Outcome
from boldsift.evaluation.scoring import auc
from boldsift.evaluation.targets import Number, SeveralGroups, TwoGroups
from boldsift.settings.fitting import Member
from builders import folds_for

TWO, THREE, NUMBER = TwoGroups(["a", "b"]), SeveralGroups(["a", "b", "c"]), Number([], "score")
GROUP = np.repeat([0, 1, 2], [30, 12, 48])
FOLD = np.arange(90) % 5


def of_groups(seed, skill=1):
    votes = np.random.default_rng(seed).standard_normal((3, 90)) + skill * THREE.outputs(GROUP)
    score, predicted = THREE.tally(votes)
    return Outcome(GROUP, predicted, score, FOLD)


def of_number(rng, skill=0.6, size=90):
    observed = rng.standard_normal(size)
    predicted = skill * (skill * observed + np.sqrt(1 - skill**2) * rng.standard_normal(size))
    return Outcome(observed, predicted, predicted, FOLD, training_mean=np.zeros(size))


def members(labels):
    return {f"{at:03d}": Member(label) for at, label in enumerate(labels.tolist())}


def test_many_aucs_at_once_are_scikit_learns_ties_and_all():
    rng = np.random.default_rng(0)
    score, positive = rng.integers(0, 6, (8, 30)), rng.random((8, 30)) < 0.4
    assert auc(score, positive) == pytest.approx(list(map(peer.roc_auc_score, positive, score)))


def test_several_groups_measures_are_scikit_learns():
    found = of_groups(0)
    (row,) = summarise(THREE, {"m": [found]})
    recalls = peer.recall_score(GROUP, found.predicted, average=None)
    expected = dict(zip(["a_sensitivity", "b_sensitivity", "c_sensitivity"], recalls)) | {
        "accuracy": peer.accuracy_score(GROUP, found.predicted),
        "balanced_accuracy": peer.balanced_accuracy_score(GROUP, found.predicted),
        "auc": peer.roc_auc_score(GROUP, found.score.T, multi_class="ovo"),
    }
    assert {name: row[name] for name in THREE.measures} == pytest.approx(expected)


def test_a_groups_own_offset_and_size_do_not_sway_predictions():
    votes = np.random.default_rng(0).standard_normal((3, 90)) + THREE.outputs(GROUP)
    shifted = 7 * votes + [[3], [-20], [0]]
    scaled = THREE.scale(votes, GROUP).apply(votes)
    np.testing.assert_allclose(THREE.scale(shifted, GROUP).apply(shifted), scaled, atol=1e-12)
    means = [scaled[:, group == GROUP].mean(1) for group in range(3)]
    np.testing.assert_allclose(np.mean(means, axis=0), 0, atol=1e-12)


def test_a_numbers_measures_are_scipys_and_scikit_learns():
    found = of_number(np.random.default_rng(0))
    found = replace(found, training_mean=np.full(90, found.labels.mean()))
    row, pearson = NUMBER.summary([found], 1), stats.pearsonr(found.labels, found.predicted)
    assert row["r"] == pytest.approx(pearson.statistic)
    assert (row["r_low"], row["r_high"]) == pytest.approx(pearson.confidence_interval(), abs=0.02)
    assert row["r2"] == pytest.approx(peer.r2_score(found.labels, found.predicted))
    assert row["mae"] == pytest.approx(peer.mean_absolute_error(found.labels, found.predicted))


def test_a_numbers_intervals_cover_for_independent_people():
    rng, truths = np.random.default_rng(0), {"r": 0.6, "r2": 0.36, "mae": 0.8 * np.sqrt(2 / np.pi)}
    rows = [NUMBER.summary([of_number(rng)], 1) for _ in range(500)]
    for name, truth in truths.items():
        covered = np.mean([row[f"{name}_low"] < truth < row[f"{name}_high"] for row in rows])
        assert 0.92 < covered < 0.98


def test_a_prediction_that_never_varies_has_an_r_of_zero_and_a_negative_r_proves_nothing():
    found = of_number(np.random.default_rng(0))
    assert NUMBER.summary([replace(found, score=np.full(90, 0.1))])["r"] == 0
    row = NUMBER.summary([replace(found, score=-found.labels)])
    assert row["r_low"] < -0.99 < 0 < row["r_high"]


@pytest.mark.parametrize("target", [THREE, NUMBER], ids=["several", "number"])
def test_the_variance_of_a_difference_is_that_over_cohorts(target):
    rng, differences, variances = np.random.default_rng(0), [], []
    for seed in range(300):
        first = of_groups(seed) if target is THREE else of_number(rng)
        noisier = first.score + 0.3 * rng.standard_normal(first.score.shape)
        differences.append(
            np.diff([target.statistic(x, first.labels) for x in (first.score, noisier)])
        )
        variances.append(target.difference_variance(first, replace(first, score=noisier)))
    floor = target.difference_variance(first, first)
    assert np.mean(variances) - floor == pytest.approx(np.var(differences), rel=0.3)


def test_a_better_method_is_told_from_a_worse_one():
    good = of_number(np.random.default_rng(0), 0.9)
    worse = replace(good, score=good.score + 2 * np.random.default_rng(1).standard_normal(90))
    rows = summarise(NUMBER, {"good": [good], "worse": [worse], "same": [replace(good)]})
    assert [row["r_verdict"] for row in rows[1:]] == ["lower", "unclear"]
    rows = summarise(THREE, {"weak": [of_groups(0, 0.3)], "strong": [of_groups(1, 3)]})
    assert rows[1]["auc_verdict"] == "higher"
    assert rows[1]["mcnemar_p"] < 0.001


@pytest.mark.parametrize("skill", [0.5, 2, 30])
def test_two_groups_probabilities_are_platts(skill):
    positive = GROUP == 1
    score = np.random.default_rng(0).standard_normal(90) + skill * positive
    slope, offset = _sigmoid_calibration(score, positive)
    found = TWO.answers(score, score > 0, TWO.calibrate(score, positive))["probability"]
    np.testing.assert_allclose(found, special.expit(-slope * score - offset), atol=1e-3)


def test_several_groups_probabilities_are_the_most_likely():
    found, sizes = of_groups(0), np.bincount(GROUP)[GROUP]
    aims = (1 + THREE.outputs(GROUP) * sizes) / (sizes + 3)

    def logs(point):
        return special.log_softmax(point[0] * np.log(found.score) + point[1:, None], axis=0)

    best = optimize.minimize(lambda point: -(aims * logs(point)).sum(), np.zeros(4)).x
    answers = THREE.answers(found.score, found.predicted, THREE.calibrate(found.score, GROUP))
    given = [answers[column] for column in THREE.probability_columns.values()]
    np.testing.assert_allclose(given, np.exp(logs(best)), atol=1e-4)


@pytest.mark.parametrize("score", [np.zeros(90), 1.0 * (GROUP != 0)], ids=["alike", "backwards"])
def test_scores_that_tell_nothing_give_everyone_the_groups_share(score):
    found = TWO.answers(score, score > 0, TWO.calibrate(score, GROUP == 0))["probability"]
    np.testing.assert_allclose(found, 1 / 3, atol=0.01)


def test_folds_share_out_each_group_and_each_quartile():
    numbers = np.random.default_rng(0).lognormal(size=80)
    for labels, strata in ((GROUP, GROUP), (numbers, stats.rankdata(numbers, "ordinal") - 1)):
        strata = strata if labels is GROUP else strata // 20
        cells = Counter(zip(folds_for(members(labels), 4).holder(), strata))
        for stratum in set(strata):
            assert np.ptp([cells[fold, stratum] for fold in range(4)]) <= 1


def test_a_held_out_persons_number_does_not_shape_the_inner_folds():
    numbers = np.random.default_rng(0).standard_normal(21)
    changed = np.r_[-9 * numbers[0], numbers[1:]]
    before, after = (folds_for(members(each), "loo", 3).inner for each in (numbers, changed))
    np.testing.assert_equal(after[0], before[0])
    assert not np.array_equal(after[1:], before[1:])


def test_too_few_people_with_a_number_is_an_error():
    with pytest.raises(StudyError, match=r"10 unrelated people who have a score.*has 8"):
        folds_for(members(np.arange(8.0)), 10)
