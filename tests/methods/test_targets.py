"""Several groups and a number, against scikit-learn and SciPy."""

import itertools

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist, pdist
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import (
    ElasticNet,
    LinearRegression,
    LogisticRegression,
    Ridge,
    RidgeClassifier,
)
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KernelCenterer
from sklearn.svm import SVC, SVR

import boldsift
from boldsift.errors import StudyError
from boldsift.evaluation.nested import candidates
from boldsift.methods.adjusted import build_method
from boldsift.parts.catalogue import MODELS
from boldsift.parts.measurements import CohortFeatures
from boldsift.parts.model import Design
from boldsift.settings.recipes import NUMBER, SEVERAL_GROUPS
from boldsift.solvers import blend, kda, ttest
from boldsift.study.analysis import method_grid
from boldsift.study.methods import for_target
from boldsift.study.pipelines import pipeline_entry
from methods.cohorts import ENTRIES, method_for, recipe_for

RNG = np.random.default_rng(0)
GROUPS = np.arange(45) % 5 // 2  # of unequal sizes
SCORES = 50 + 10 * RNG.normal(size=45)
KNOWN, NEW = np.arange(45), np.arange(45, 60)
X = RNG.normal(0.2, 0.2, (60, 66))
X[KNOWN, :6] += 0.1 * GROUPS[:, None]
X[KNOWN, 6:14] += 0.01 * (SCORES[:, None] - 50) * [1, -1, 1, -1, 1, -1, 1, 1]
MATRICES = np.zeros((60, 12, 12))
MATRICES[:, *np.triu_indices(12, 1)] = X
FEATURES = {"correlations": MATRICES + MATRICES.transpose(0, 2, 1)}


def fitted(labels, **parts):
    """A pipeline on the edges X: its votes on the new people, and its selection."""
    entry = pipeline_entry("p", {"features": "pearson"} | parts, seed=0)
    entry = for_target("p", entry, NUMBER if labels is SCORES else SEVERAL_GROUPS)
    (setting,) = candidates(method_grid("p", {}, {"p": entry}))
    method = build_method(entry.recipe, CohortFeatures.read([FEATURES]))
    selection = method.select(KNOWN, labels, setting)
    return method.vote(NEW, setting, method.train(KNOWN, labels, setting, selection)), selection


def decided(model, labels, values):
    """By its fit and from the inner products, which must agree."""
    found = model.decide(model.fit(Design.of(values[KNOWN], labels)), values[NEW])
    (quicker,) = model.score_all(
        [Design(labels, lambda: values, lambda: values @ values.T, values.shape[1] > len(labels))]
    )
    np.testing.assert_allclose(quicker, found, atol=1e-3)
    return found


@pytest.mark.parametrize("width", [5, 66])
def test_linear_models_of_several_groups_are_scikit_learns(width):
    values = X[:, :width]
    for model, peer in {
        MODELS["ridge"](): RidgeClassifier(values[KNOWN].var(0).sum()),
        MODELS["logistic"](C=3): LogisticRegression(C=3, tol=1e-10, max_iter=1000),
    }.items():
        peer.set_params(class_weight="balanced").fit(values[KNOWN], GROUPS)
        expected = peer.decision_function(values[NEW])
        np.testing.assert_allclose(decided(model, GROUPS, values), expected, atol=1e-5)


@pytest.mark.parametrize("width", [5, 66])
def test_linear_models_of_a_number_are_scikit_learns(width):
    values, spread = X[:, 66 - width :], SCORES.std()
    for model, peer in {
        MODELS["ridge"](): Ridge(values[KNOWN].var(0).sum()),
        MODELS["svm"](C=3): SVR(kernel="linear", C=3 * spread, epsilon=0.1 * spread, tol=1e-8),
    }.items():
        expected = peer.fit(values[KNOWN], SCORES).predict(values[NEW])
        np.testing.assert_allclose(decided(model, SCORES, values), expected, atol=2e-3)


def kernel_regression(y, ridge):
    kernel = rbf_kernel(X, X[KNOWN], gamma=0.5 / np.median(pdist(X[KNOWN], "sqeuclidean")))
    centred = KernelCenterer().fit(kernel[KNOWN]).transform(kernel)
    peer = KernelRidge(ridge, kernel="precomputed").fit(centred[KNOWN], y - y.mean(0))
    return peer.predict(centred) + y.mean(0)


def test_kda_becomes_scikit_learns_kernel_ridge():
    expected = kernel_regression(SCORES, kda.REGRESSION_RIDGE)[NEW]
    np.testing.assert_allclose(decided(MODELS["kda"](), SCORES, X), expected)


def test_kda_of_several_groups_is_the_nearest_neighbour_among_regressed_indicators():
    groups = np.arange(45) % 3
    axes = kernel_regression(np.where(groups[:, None] == np.arange(3), 1.0, -1.0), kda.RIDGE)
    found = decided(MODELS["kda"](), groups, X)
    peer = KNeighborsClassifier(1).fit(axes[KNOWN], groups)
    np.testing.assert_array_equal(found.argmax(1), peer.predict(axes[NEW]))
    nearest = [cdist(axes[NEW], axes[KNOWN][groups == group]).min(1) for group in range(3)]
    np.testing.assert_allclose(found.T, np.mean(nearest, 0) - nearest, atol=1e-8)


def test_the_t_test_becomes_scipys_correlation_or_analysis_of_variance():
    known = X[KNOWN]
    t, p = ttest.test(known, SCORES)
    peer = stats.pearsonr(known, SCORES[:, None])
    np.testing.assert_allclose(p, peer.pvalue)
    np.testing.assert_array_equal(np.sign(t), np.sign(peer.statistic))
    expected = stats.f_oneway(*(known[group == GROUPS] for group in range(3))).statistic
    np.testing.assert_allclose(ttest.effect(known, GROUPS), expected)


def test_patches_are_screened_by_the_correlation_of_their_voxels():
    voxels = X[KNOWN].reshape(45, 11, 6)
    p = ttest.from_sums(voxels.mean(2), (voxels**2).sum(2), np.full(11, 6), SCORES)[1]
    peer = stats.pearsonr(voxels.transpose(0, 2, 1).reshape(-1, 11), SCORES.repeat(6)[:, None])
    np.testing.assert_allclose(p, peer.pvalue)


def test_an_svm_selects_and_trains_for_each_pair():
    votes, selection = fitted(GROUPS, select={"name": "ttest", "sparsity": 0.85}, model="svm")
    expected, kept = np.zeros((3, 15)), set()
    for first, second in itertools.combinations(range(3), 2):
        pair = np.isin(GROUPS, [first, second])
        peer = make_pipeline(SelectKBest(k=10), SVC(kernel="linear", class_weight="balanced"))
        peer.set_params(svc__tol=1e-8).fit(X[KNOWN][pair], GROUPS[pair] == first)
        expected[[first, second]] += np.outer([0.5, -0.5], peer.decision_function(X[NEW]))
        kept |= set(peer[0].get_support(indices=True))
    np.testing.assert_allclose(votes, expected, atol=1e-4)
    assert selection["selected"].tolist() == sorted(kept)


def test_a_model_of_several_groups_gets_what_any_pair_selects():
    setting = {"gamma1": 1, "sparsity": 0.9, "direction": "both"}
    votes, selection = fitted(GROUPS, select={"name": "n2en"} | setting, model="kda")
    peer = make_pipeline(boldsift.N2ENSelector(**setting), boldsift.KernelDiscriminantClassifier())
    peer.fit(X[KNOWN], GROUPS)
    assert 7 < len(selection["selected"]) <= 21
    np.testing.assert_allclose(votes.T, peer.decision_function(X[NEW]), atol=1e-8)
    # The estimator's positive class is the later one.
    np.testing.assert_allclose(-selection["weights"], peer[0].weights_[peer[0].support_], atol=1e-4)


def test_n2en_selects_on_the_number_itself():
    peer = ElasticNet(1 / 90 + 1 / 45, l1_ratio=1 / 3, positive=True, tol=1e-12)
    peer.fit(X[KNOWN], stats.zscore(SCORES))
    selector = boldsift.N2ENSelector(direction="patients", regression=True).fit(X[KNOWN], SCORES)
    np.testing.assert_allclose(selector.weights_, peer.coef_, atol=1e-4)


def test_cpm_is_a_regression_on_the_sums_of_correlated_edges():
    r, p = stats.pearsonr(X[KNOWN], SCORES[:, None])
    sums = np.column_stack([X[:, (p < 0.01) & side].sum(1) for side in (r > 0, r < 0)])
    assert sums.all()
    expected = LinearRegression().fit(sums[KNOWN], SCORES).predict(sums[NEW])
    votes = method_for("cpm", FEATURES, NUMBER).trial(KNOWN, SCORES, NEW, [{"p": 0.01}])
    np.testing.assert_allclose(votes[0, 0], expected)


def test_imported_parts_give_what_scikit_learn_gives():
    best = {"name": "sklearn.feature_selection.SelectKBest", "k": 9}
    votes, _ = fitted(SCORES, select=best, model="sklearn.svm.SVR")
    peer = make_pipeline(SelectKBest(f_regression, k=9), SVR()).fit(X[KNOWN], SCORES)
    np.testing.assert_array_equal(votes[0], peer.predict(X[NEW]))
    forest = {"name": "sklearn.ensemble.RandomForestClassifier", "n_estimators": 5}
    votes, _ = fitted(GROUPS, select=best, model=forest)
    peer = make_pipeline(SelectKBest(k=9), RandomForestClassifier(5, random_state=0))
    np.testing.assert_array_equal(votes.T, peer.fit(X[KNOWN], GROUPS).predict_proba(X[NEW]))


@pytest.mark.parametrize("width", [14, 66])
def test_auto_predicts_a_number_by_scikit_learns_ridge_stretched_by_its_slope(width):
    values = X[:, :width] + 0.01 * (width == 66) * np.r_[SCORES - 50, np.zeros(15)][:, None]
    centred, y = values - values[KNOWN].mean(0), SCORES - SCORES.mean()
    design = np.c_[centred / values[KNOWN].var(0).sum() ** 0.5, np.full(60, blend.INTERCEPT**0.5)]
    peer = Ridge(1, fit_intercept=False).fit(design[KNOWN], y)
    line = stats.linregress(cross_val_predict(peer, design[KNOWN], y, cv=LeaveOneOut()), y)
    stretch = max(1, line.slope - line.stderr * np.sqrt(43 / 45))
    assert (stretch > 1) == (width == 66)
    votes = method_for("auto", {"pearson": values}, NUMBER).trial(KNOWN, SCORES, NEW, [{}])
    np.testing.assert_allclose(votes[0, 0], stretch * peer.predict(design[NEW]) + SCORES.mean())


def test_auto_scores_each_of_several_groups_against_the_rest():
    method = method_for("auto", {"pearson": X}, SEVERAL_GROUPS)
    apart = [method.trial(KNOWN, group == GROUPS, NEW, [{}])[0, 0] for group in range(3)]
    gains = method.trial(KNOWN, GROUPS, NEW, [{}])[0] / apart
    np.testing.assert_allclose(gains / gains[:, :1], 1)
    assert gains[1, 0] < gains[0, 0]  # the middle group cannot be told from the rest


@pytest.mark.parametrize("method", ["auto", "edges-svm", "edges-n2en", "edges-tikhonov", "cpm"])
def test_a_numbers_units_change_nothing(method):
    learner = method_for(method, FEATURES | {"pearson": X}, NUMBER)
    settings = candidates(method_grid(method, {}))
    years, days = (learner.trial(KNOWN, y, NEW, settings) for y in (SCORES, 365 * SCORES + 1e4))
    np.testing.assert_allclose((days - 1e4) / 365, years, atol=1e-3)


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("tangent-logistic", "tangent-logistic cannot predict a number.* Use tangent-ridge"),
        ("edges-mtnc", "edges-mtnc cannot predict a number, since subnetworks only tells groups"),
        ("imported", "since sklearn.linear_model.SGDClassifier only tells groups apart"),
    ],
)
def test_a_method_that_cannot_regress_is_refused_by_name(method, message):
    assert recipe_for(method, SEVERAL_GROUPS).model == ENTRIES[method].recipe.model
    with pytest.raises(StudyError, match=message):
        recipe_for(method, NUMBER)
