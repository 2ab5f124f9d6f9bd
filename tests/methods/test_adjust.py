"""Covariates and sites: their removal, what they predict alone, and `auto`'s ridge."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from neuroCombat import neuroCombat
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from boldsift.errors import StudyError
from boldsift.evaluation.audit import audit
from boldsift.methods import auto
from boldsift.parts.measurements import CohortFeatures
from boldsift.settings.fitting import (
    Adjustment,
    AuditedMethod,
    Member,
)
from boldsift.solvers import blend, combat
from builders import (
    design_for,
    folds_for,
    included,
    people,
    region_series,
    series_study,
    statistics,
    study_for,
)
from methods.cohorts import ADJUST, covariates_of, features_of, loop_for, method_for, settings_for


@pytest.mark.parametrize("seed", range(3))
def test_harmonising_removes_each_sites_mean_and_scales_as_neurocombat_does(seed):
    rng = np.random.default_rng(seed)
    sites, age = np.repeat([0, 1, 2], [25, 14, 6]), rng.normal(size=45)
    age = (age + sites - (age + sites).mean())[:, None]
    X = rng.normal(size=(45, 60)) * rng.uniform(0.5, 2, (3, 60))[sites]
    X += rng.normal(size=(3, 60))[sites] + age * rng.normal(size=60)
    model = combat.fit(X, age, sites)
    table = pd.DataFrame({"site": sites, "age": age[:, 0]})
    expected = neuroCombat(X.T, table, "site", continuous_cols=["age"])["data"].T
    ours = combat.apply(model, X, age, sites)
    theirs = expected - age @ model["slopes"]
    for site in range(3):
        np.testing.assert_allclose(ours[sites == site].mean(0), ours.mean(0), atol=1e-9)
        # Its shrunk means add a little to its variances.
        ratios = ours[sites == site].std(0) / theirs[sites == site].std(0)
        assert 0.99 < ratios.min() <= np.median(ratios) < 1.04


@pytest.mark.parametrize(("method", "threshold"), [("edges-svm", 0), ("edges-ttest", 0.2)])
def test_harmonised_cohorts_are_at_chance_where_only_the_site_differs(method, threshold):
    positive, areas = np.arange(60) < 30, []
    sites = positive ^ (np.arange(60) % 10 == 0)
    folds = folds_for(
        {f"{at:02d}": Member(bool(positive[at]), str(sites[at])) for at in range(60)}, 5, 3
    )
    for seed in range(25):
        matrices = np.random.default_rng(seed).normal(0, 0.2, (60, 40, 40))
        matrices[sites, :8, :8] += 0.4
        features = {"correlations": np.tanh(matrices), "covariates": np.array(["site"])}
        features["covariate/0"] = sites.astype(str)
        loop = loop_for(method, features, folds, {"threshold": threshold}, Adjustment([], "site"))
        areas.append(statistics(loop)["auc"])
    assert abs(np.mean(areas) - 0.5) < 0.04


def test_regression_agrees_with_statsmodels_and_spares_a_constant_feature():
    rng = np.random.default_rng(0)
    X, covariates, one = rng.normal(size=(30, 5)), rng.normal(size=(30, 2)), np.zeros(30, int)
    X[:, 0], covariates = 0, covariates - covariates.mean(0)
    expected = sm.OLS(X, sm.add_constant(covariates)).fit().resid + X.mean(0)
    found = combat.apply(combat.fit(X, covariates, one), X, covariates, one)
    np.testing.assert_allclose(found, expected, atol=1e-12)
    two = np.arange(30) % 2
    assert not combat.apply(combat.fit(X, covariates, two), X, covariates, two)[:, 0].any()


@pytest.mark.parametrize(
    "method", ["edges-svm", "tables-lasso", "pc-pca", "tangent-logistic", "auto"]
)
def test_adjusting_removes_what_only_the_site_predicts(method):
    listed = people(120)
    sites = [each.label != (at % 20 < 2) for at, each in enumerate(listed.values())]
    series = [region_series(seed) for seed in range(120)]
    for each, site in zip(series, sites):
        each[:, :4] += 2 * site * each[:, [0]]
    features = features_of(method, series) | covariates_of(series)
    features["covariate/1"] = np.array(sites).astype(str)
    before, after = (
        statistics(loop_for(method, features, folds_for(listed), adjust=adjust))["auc"]
        for adjust in (None, Adjustment([], "site"))
    )
    assert before > 0.8
    assert after < 0.66


def test_a_site_of_one_training_person_is_shifted_and_not_scaled():
    sites = np.r_[np.zeros(20, int), 1]
    X = np.random.default_rng(0).normal(size=(21, 200)) + 3 * sites[:, None]
    model = combat.fit(X, np.empty((21, 0)), sites)
    assert (model["scales"][1] == 1).all()
    assert abs(combat.apply(model, X, np.empty((21, 0)), sites)[-1].mean()) < 0.3


def test_a_site_that_training_never_saw_is_refused_by_name():
    series = [region_series(seed) for seed in range(24)]
    features = features_of("edges-svm", series) | covariates_of(series)
    features["covariate/1"][0] = "z"
    method = loop_for("edges-svm", features, None, adjust=ADJUST).method
    with pytest.raises(StudyError, match="cannot harmonise z"):
        method.trial(np.arange(1, 24), np.arange(23) < 11, np.array([0]), [{"threshold": 0}])


@pytest.mark.parametrize(
    ("analysis", "message"),
    [
        ({"adjust": {"harmonize": "site"}, "cv": {"outer": "site"}}, "training never saw"),
        ({"adjust": {"regress": "group"}}, "group tells each person's group"),
        ({"adjust": {"regress": "code"}}, "code tells each person's group"),
        ({"adjust": {"regress": "iq"}}, "everyone's iq, which sub-00 lack"),
        ({"adjust": {"harmonize": "age"}}, "needs 5 people of each age, and 20 has 1"),
        ({"adjust": {"regress": "motion"}}, "columns.motion"),
    ],
)
def test_an_adjustment_that_cannot_be_honest_is_refused(here, analysis, message):
    config = series_study(here, **analysis)
    table = pd.read_csv("participants.tsv", sep="\t")
    table = table.assign(age=table.index + 20, site=table.index // 8, code=table.index % 2)
    table.assign(iq=table.age.where(table.index > 0)).to_csv("participants.tsv", index=False)
    config["cohorts"]["c"]["columns"] = {"age": "age", "site": "site"}
    with pytest.raises(StudyError, match=message):
        study_for(config)


def test_covariates_alone_agree_with_scikit_learn():
    features = covariates_of([region_series(seed, seed % 2) for seed in range(40)])
    features["covariate/0"][3] = np.nan
    rows, positive = np.arange(30), np.arange(30) % 2 == 1
    method = method_for("covariates-logistic", features)
    votes = method.vote(np.arange(30, 40), {"C": 1}, method.train(rows, positive, {"C": 1}, {}))
    age = np.nan_to_num(features["covariate/0"], nan=np.nanmean(features["covariate/0"][rows]))
    X = np.column_stack([age, pd.get_dummies(features["covariate/1"])])
    peer = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced", tol=1e-10))
    scores = peer.fit(X[:30], positive).decision_function(X)
    expected = (scores[30:] - scores[:30].mean()) / scores[:30].std()
    np.testing.assert_allclose(votes[0], expected, atol=1e-5)


def test_autos_held_out_values_are_scikit_learns():
    X, positive = np.random.default_rng(0).normal(size=(30, 50)), np.arange(30) < 12
    centred = X - X.mean(0)
    design = np.c_[centred / np.sqrt((centred**2).sum() / 30), np.full(30, blend.INTERCEPT**0.5)]
    peer = RidgeCV([0.3], fit_intercept=False, store_cv_results=True, scoring="r2")
    peer.fit(design, np.where(positive, 1.0, -1.0))
    ridge, folds = blend.Ridge(X @ X.T, positive[None], 0.3), np.arange(30) % 4
    np.testing.assert_allclose(ridge.left_out[0, 0], peer.cv_results_[:, 0], atol=1e-8)
    refitted = cross_val_predict(peer, design, ridge.y[0, 0], cv=PredefinedSplit(folds))
    for ours, theirs in [
        (ridge.coefficients @ centred @ centred.T + ridge.bias, peer.predict(design)),
        (ridge.without_folds(folds[None]), refitted),
    ]:
        np.testing.assert_allclose(ours, (theirs - ridge.middle) / ridge.spread, atol=1e-8)


@pytest.mark.parametrize("informative", ["pearson", "values"])
def test_auto_leans_on_the_view_that_tells_the_groups_apart(informative):
    rng, positive = np.random.default_rng(0), np.arange(80) % 2 == 0
    features = {name: rng.normal(size=(80, 60)) for name in auto.RIDGES}
    features[informative][positive] += 0.5
    features["values"] = features["values"][:, None]
    model = method_for("auto", features).train(np.arange(80), positive, {}, {})
    assert model["shares"][list(auto.RIDGES).index(informative)] > 0.75


def test_autos_weights_are_equal_where_its_views_differ_only_by_chance():
    rng, positive = np.random.default_rng(0), np.arange(40) % 2 == 0
    shared = rng.normal(size=(40, 60)) + 0.2 * positive[:, None]
    features = {name: shared + rng.normal(0, 0.4, shared.shape) for name in auto.RIDGES}
    features["values"] = features["values"][:, None]
    model = method_for("auto", features).train(np.arange(40), positive, {}, {})
    np.testing.assert_allclose(model["shares"], 0.25)


@pytest.mark.parametrize("adjust", [None, ADJUST], ids=["plain", "adjusted"])
def test_autos_audit_shows_what_selecting_on_everyone_invents(adjust):
    series, listed = [region_series(seed, regions=30) for seed in range(40)], people(40)
    features = features_of("auto", series) | covariates_of(series)
    audited = AuditedMethod(settings_for("auto", adjust=adjust), folds=5, shuffles=3)
    rows = audit(
        audited,
        design_for(listed).contrast,
        CohortFeatures.read([features], features),
        included(listed),
    )
    areas = {row["protocol"]: row["auc"] for row in rows if row["labels"] == "shuffled"}
    assert areas["honest"] < 0.65 < 0.85 < areas["selected_on_all"]
