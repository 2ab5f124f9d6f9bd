"""Each fold's threshold and spread, and the one AUC over all folds that they allow."""

import numpy as np
import pytest

from boldsift.evaluation.nested import Loop
from boldsift.evaluation.scoring import auc
from boldsift.evaluation.targets import TwoGroups
from boldsift.methods.base import Method
from boldsift.methods.pipeline import Pipeline
from boldsift.parts.measurements import CohortFeatures
from boldsift.settings.fitting import Member
from boldsift.study.methods import METHODS
from builders import folds_for, statistics
from methods.cohorts import loop_for, method_for

TWO = TwoGroups(["a", "b"])


def cohort(seed, positive, effect=0):
    matrices = np.random.default_rng(seed).normal(0, 0.2, (len(positive), 20, 20))
    matrices[positive, 0] += effect
    return {"correlations": matrices, "pearson": matrices.reshape(len(positive), -1)}


def members(positive, sites=None):
    return {
        f"{at:03d}": Member(bool(label), "" if sites is None else str(sites[at]))
        for at, label in enumerate(positive)
    }


def test_the_threshold_is_midway_between_the_classes_whatever_their_sizes():
    votes, positive = np.array([[5.0, 1, 1, 1], [8, 0, 0, 0]]), np.arange(4) == 0
    scale = TWO.scale(votes, positive)
    assert scale.threshold.tolist() == pytest.approx([3, 4])
    assert scale.apply(votes).mean(0).tolist() == pytest.approx([1, -1, -1, -1])


def test_votes_that_are_all_alike_are_not_blown_up():
    votes = 0.1 + 1e-15 * np.arange(4.0)[None]
    assert np.abs(TWO.scale(votes, np.arange(4) < 2).apply(votes)).max() < 1e-12


@pytest.mark.parametrize("settings", [[{"gain": 1}], [{"gain": 1}, {"gain": 50}]])
def test_a_methods_own_scale_and_offset_change_no_score(settings):
    class Distorted(Pipeline):
        trial = Method.trial

        def select(self, rows, positive, setting):
            return {}

        def train(self, rows, positive, setting, selection):
            return super().train(rows, positive, {"threshold": 0}, selection)

        def vote(self, rows, setting, model):
            return setting["gain"] * (super().vote(rows, {"threshold": 0}, model) + 7)

    positive = np.arange(40) % 2 == 0
    features, folds = cohort(0, positive, 0.1), folds_for(members(positive))
    recipe = METHODS["edges-svm"].recipe
    features = CohortFeatures.read([features])
    plain = Loop(Pipeline(features, recipe), folds, [{"threshold": 0}])
    distorted = Loop(Distorted(features, recipe), folds, settings)
    np.testing.assert_allclose(
        distorted.answers(distorted.run()), plain.answers(plain.run()), atol=1e-6
    )


@pytest.mark.parametrize(
    ("method", "chosen"), [("edges-n2en", {}), ("edges-svm", {"threshold": 0}), ("auto", {})]
)
def test_predictions_do_not_lean_to_the_larger_group(method, chosen):
    positive, answers = np.arange(60) % 4 == 0, []
    folds = folds_for(members(positive), 5, 3)
    for seed in range(6 if method == "edges-n2en" else 30):
        loop = loop_for(method, cohort(seed, positive, 0.1), folds, chosen)
        answers.append(loop.answers(loop.run()))
    score, predicted = np.concatenate(answers, axis=1)
    sensitivity, specificity = predicted[:, positive].mean(), 1 - predicted[:, ~positive].mean()
    assert abs(sensitivity - specificity) < 0.15
    assert np.array_equal(predicted, score > 0)
    assert 0.8 < score.std() < 1.3
    assert auc(score, positive).mean() > 0.6


@pytest.mark.parametrize(("outer", "cohorts"), [("site", 100), ("loo", 40)])
def test_null_cohorts_stay_centred_where_training_sets_differ_in_their_ratio(outer, cohorts):
    """Unscaled, the held-out site with most patients meets the model with fewest."""
    sites = np.repeat([0, 1, 2], 16)
    positive = np.arange(48) % 16 < np.array([12, 6, 3])[sites]
    folds = folds_for(members(positive, sites), outer, 3)
    areas = [
        statistics(loop_for("edges-svm", cohort(seed, positive), folds, {"threshold": 0}))["auc"]
        for seed in range(cohorts)
    ]
    assert abs(np.mean(areas) - 0.5) < 3 * np.std(areas) / np.sqrt(cohorts)


def test_how_strongly_sex_tells_the_groups_apart_does_not_size_its_votes():
    """A weight's size would rank the people of different folds against their labels."""
    sex, rows = np.array(["f", "m"] * 12), np.arange(20)
    features = {"covariates": np.array(["sex"]), "covariate/0": sex}
    method = method_for("covariates-logistic", features)
    strong, weak = (
        method.trial(rows, (sex[rows] == "f") ^ (rows < exceptions), np.arange(20, 24), [{"C": 1}])
        for exceptions in (2, 8)
    )
    np.testing.assert_allclose(strong, [[[1, -1, 1, -1]]])
    np.testing.assert_allclose(weak, strong)
