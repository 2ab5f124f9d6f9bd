"""The networks and models that only pipelines use, each against something independent."""

import itertools

import bct
import numpy as np
import pytest
from nilearn.connectome import ConnectivityMeasure
from scipy.linalg import logm
from scipy.spatial.distance import pdist
from sklearn.linear_model import Lasso, RidgeClassifier
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from boldsift.errors import StudyError
from boldsift.methods.pipeline import Pipeline
from boldsift.parts.catalogue import FEATURES, MEASURES, MODELS
from boldsift.parts.measurements import CohortFeatures
from boldsift.parts.model import Design
from boldsift.signals.connectivity import ledoit_wolf
from boldsift.study.pipelines import pipeline_entry
from builders import region_series

SERIES = StandardScaler().fit_transform(region_series(0, True))
C, UPPER = np.corrcoef(SERIES.T), np.triu_indices(12, 1)


def network(name, data, **settings):
    found = FEATURES[name](**settings).network(data)
    np.testing.assert_allclose(found, found.T, atol=1e-12)
    return found[UPPER]


def test_partial_correlations_are_nilearns():
    peer = ConnectivityMeasure(kind="partial correlation", standardize=False)
    expected = peer.fit_transform([SERIES])[0]
    np.testing.assert_allclose(network("partial", ledoit_wolf(SERIES)), expected[UPPER], atol=1e-9)


def test_the_logarithm_is_scipys():
    expected = logm(0.7 * C + 0.3 * np.eye(12))
    np.testing.assert_allclose(network("logarithm", C), expected[UPPER], atol=1e-9)


@pytest.mark.parametrize(("name", "volumes"), [("sr", 120), ("wsr", 120), ("sr", 9)])
def test_sparse_representations_are_scikit_learns_lassos(name, volumes):
    series, weights = StandardScaler().fit_transform(SERIES[:volumes]), np.zeros((12, 12))
    correlation = np.corrcoef(series.T)
    costs = np.exp(-(correlation**2) / 0.2) if name == "wsr" else np.ones((12, 12))
    for target in range(12):
        others = np.arange(12) != target
        lasso = Lasso(0.1, tol=1e-12, max_iter=10**6)
        lasso.fit(series[:, others] / costs[target, others], series[:, target])
        weights[target, others] = lasso.coef_ / costs[target, others]
    assert 0 < np.count_nonzero(weights) < 132
    expected = (weights + weights.T)[UPPER] / 2
    np.testing.assert_allclose(network(name, correlation), expected, atol=1e-5)


def test_a_matrix_that_no_series_could_give_is_refused():
    impossible = np.array(
        [[1, 0.9, 0.9, 0], [0.9, 1, -0.9, 0.9], [0.9, -0.9, 1, 0.9], [0, 0.9, 0.9, 1]]
    )
    with pytest.raises(StudyError, match="positive semidefinite"):
        FEATURES["sr"]().network(impossible)


def test_high_order_networks_follow_their_definition():
    def profiles(first, second):
        found = np.zeros((12, 12))
        for i, j in itertools.permutations(range(12), 2):
            rest = np.setdiff1d(range(12), [i, j])
            found[i, j] = np.corrcoef(first[i, rest], second[j, rest])[0, 1]
        return found

    high = profiles(C, C)
    np.testing.assert_allclose(network("thofc", C), high[UPPER], atol=1e-9)
    associated = profiles(high, C)
    np.testing.assert_allclose(
        network("ahofc", C), (associated + associated.T)[UPPER] / 2, atol=1e-9
    )


def in_windows(series, window, step):
    starts = range(0, len(series) - window + 1, step)
    return np.array([np.corrcoef(series[at : at + window].T)[UPPER] for at in starts])


@pytest.mark.parametrize(("window", "step"), [(40, 4), (7, 1), (10, 25)])
def test_variability_is_the_spread_of_numpys_correlations(window, step):
    found = network("dynamic", SERIES, window=window, step=step)
    np.testing.assert_allclose(found, in_windows(SERIES, window, step).std(0), atol=1e-6)


def test_a_scan_too_short_for_its_windows_is_refused():
    with pytest.raises(StudyError, match="needs 48 volumes for 3 windows, and someone has 47"):
        FEATURES["dynamic"]().network(SERIES[:47])


def test_dhofc_finds_planted_clusters_of_edges_and_correlates_their_courses():
    rng, module = np.random.default_rng(0), np.arange(12) // 6
    people = [
        rng.normal(size=(120, 2))[:, module] + rng.normal(0, 0.1, (120, 12)) for _ in range(5)
    ]
    people = [np.where(np.arange(12) < 3, -each, each) for each in people]
    part = FEATURES["dhofc"](clusters=4)
    learnt = part.fit(people)
    across, flipped = module[UPPER[0]] != module[UPPER[1]], (UPPER[0] < 3) != (UPPER[1] < 3)
    assert adjusted_rand_score(2 * across + flipped, learnt["clusters"]) == 1
    edges = in_windows(SERIES, 40, 4)
    courses = [edges[:, learnt["clusters"] == cluster].mean(1) for cluster in range(4)]
    (found,) = part.networks([SERIES], learnt)
    np.testing.assert_allclose(found, np.corrcoef(courses), atol=1e-5)


def test_dhofcs_sketch_keeps_the_distances_between_edges():
    people = [region_series(seed) for seed in range(10)]
    courses = np.vstack([in_windows(each, 40, 4) for each in people])
    ratios = pdist(FEATURES["dhofc"]().sketch(people)) / pdist(courses.T)
    assert ratios.std() / ratios.mean() < 0.08


def test_strength_is_bctpys():
    np.testing.assert_allclose(MEASURES["strength"]().of(C), bct.strengths_und(C - np.eye(12)))


@pytest.mark.parametrize("features", [5, 80])
def test_ridge_and_the_svms_cost_are_scikit_learns(features):
    X, positive = np.random.default_rng(0).normal(1, 2, (40, features)), np.arange(30) < 12
    peers = {
        MODELS["ridge"](alpha=0.5): RidgeClassifier(0.5 * X[:30].var(0).sum()),
        MODELS["svm"](C=0.3): SVC(kernel="linear", C=0.3, tol=1e-8),
    }
    for model, peer in peers.items():
        peer.set_params(class_weight="balanced").fit(X[:30], positive)
        fitted = model.fit(Design.of(X[:30], positive))
        with_gram = Design(positive, lambda: X, lambda: X @ X.T)
        for found in (model.decide(fitted, X[30:]), model.score_all([with_gram])[0]):
            np.testing.assert_allclose(found, peer.decision_function(X[30:]), atol=5e-3)


def test_no_kind_of_features_wins_by_its_size_or_its_units():
    recipe = pipeline_entry("p", {"features": ["falff", "tables"], "model": "ridge"}, 0).recipe
    first, second = np.random.default_rng(0).normal(size=(2, 30, 1, 6))
    rows = np.arange(30)

    def votes(values):
        method = Pipeline(CohortFeatures.read([{"values": first}, {"values": values}]), recipe)
        return method.trial(rows[:20], rows[:20] < 9, rows[20:], [{"alpha": 1}])

    np.testing.assert_allclose(votes(1000 * np.tile(second, 50)), votes(second), atol=1e-9)
    assert not np.allclose(votes(first), votes(second), atol=1e-2)
