import numpy as np
import pytest
import scipy.linalg
from nilearn.connectome import ConnectivityMeasure
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import hinge_loss
from sklearn.svm import SVC

from boldsift.signals.connectivity import ledoit_wolf
from boldsift.solvers import kda, logistic, svm, svm_margin, tangent
from builders import region_series


def two_classes(seed):
    rng = np.random.default_rng(seed)
    size, features = rng.integers(12, 70), rng.choice([1, 3, 20, 300])
    positive = np.arange(size) < rng.integers(3, size - 3)
    X = rng.standard_normal((size, features)) + 0.5 * positive[:, None]
    return X, positive, rng.standard_normal((9, features))


@pytest.mark.parametrize("seed", range(25))
def test_svm_agrees_with_libsvm(seed):
    X, positive, new = two_classes(seed)
    X *= [1, 0.02, 5][seed % 3]
    masks = np.random.default_rng(seed).random((3, X.shape[1])) < 0.6
    masks[0] = masks[2] = masks[1, 0] = True
    weights = np.zeros(masks.shape)
    fitted, biases = zip(*svm.fit_linear([X.T[m] for m in masks], positive))
    weights[masks] = np.concatenate(fitted)
    fits = list(zip(masks, weights, biases))
    coefficients, bias = svm.fit(X @ X.T, positive)
    for mask, weights, own_bias in [*fits, (masks[0], coefficients @ X, bias)]:
        libsvm = SVC(kernel="linear", class_weight="balanced", tol=1e-8).fit(X[:, mask], positive)
        theirs = libsvm.decision_function(new[:, mask])
        bounds = libsvm.class_weight_[1 * positive[libsvm.support_]]
        if np.allclose(np.abs(libsvm.dual_coef_), bounds):
            # Nobody lies on the margin, so a range of biases is equally good.
            losses = [
                hinge_loss(
                    positive, X @ weights + b, sample_weight=libsvm.class_weight_[1 * positive]
                )
                for b in (own_bias, libsvm.intercept_)
            ]
            assert losses[0] == pytest.approx(losses[1], abs=1e-5)
            theirs += own_bias - libsvm.intercept_
        np.testing.assert_allclose(new @ weights + own_bias, theirs, atol=2e-3)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("C", [0.01, 1, 100])
def test_logistic_agrees_with_scikit_learn(seed, C):
    X, positive, new = two_classes(seed)
    weights, bias = logistic.fit(X, positive, C)
    peer = LogisticRegression(C=C, class_weight="balanced", solver="newton-cholesky", tol=1e-12)
    expected = peer.fit(X, positive).decision_function(new)
    np.testing.assert_allclose(new @ weights + bias, expected, atol=1e-5)


def test_kda_finds_the_axis_of_the_eigenproblem():
    rng = np.random.default_rng(0)
    positive = np.arange(30) < 15
    X, new = rng.standard_normal((30, 6)) + positive[:, None], rng.standard_normal((40, 6)) + 0.5
    inner, outer = cdist(X, X, "sqeuclidean"), cdist(new, X, "sqeuclidean")
    width, centring = 2 * np.median(inner[np.triu_indices(30, 1)]), np.eye(30) - 1 / 30
    K = centring @ np.exp(-inner / width) @ centring
    same_class = (positive[:, None] == positive) / 15
    total = K @ K + kda.RIDGE * K + 1e-13 * np.eye(30)
    axis = centring @ scipy.linalg.eigh(K @ same_class @ K, total)[1][:, -1]
    gaps = np.abs((np.exp(-outer / width) @ axis)[:, None] - np.exp(-inner / width) @ axis)
    expected = gaps[:, ~positive].min(1) - gaps[:, positive].min(1)

    score = kda.decide(kda.fit(inner, positive), outer)
    np.testing.assert_allclose(score / score.std(), expected / expected.std(), atol=1e-4)


def test_tangent_vectors_agree_with_nilearn():
    series = [region_series(seed, seed % 2, length=25) for seed in range(14)]
    series = [(each - each.mean(0)) / each.std(0) for each in series]
    peer = ConnectivityMeasure(kind="tangent", standardize=False).fit(series[:10])
    covariances = np.array([ledoit_wolf(each) for each in series])
    reference = tangent.geometric_mean(covariances[:10])
    np.testing.assert_allclose(reference, peer.mean_, atol=1e-4)
    expected = np.array(peer.transform(series[10:]))[:, *np.triu_indices(12, 1)]
    found = tangent.embed(covariances[10:], reference)[:, *np.triu_indices(len(reference), 1)]
    np.testing.assert_allclose(found, expected, atol=1e-4)


AWKWARD = {
    "plain": lambda X: X,
    "twins": lambda X: X[np.arange(len(X)) // 2],
    "collinear": lambda X: np.hstack([X, X[:, :2] + 1e-7 * X[::-1, :2], np.ones((len(X), 1))]),
    "binary": lambda X: 1.0 * (X > 0),
    "constant": lambda X: 0 * X,
    "large": lambda X: 100 * X + 1e4,
    "small": lambda X: 1e-3 * X,
    "mixed units": lambda X: X * 10.0 ** (np.arange(X.shape[1]) % 5 - 2),
}


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("is_number", [False, True])
@pytest.mark.parametrize(("people", "features"), [(7, 2), (40, 3), (40, 60), (400, 12)])
def test_a_chain_of_linear_svms_leaves_no_duality_gap(kind, is_number, people, features):
    """Each starts from the last. A feasible dual point with the primal's value proves both."""
    rng = np.random.default_rng([people, features])
    X, score = AWKWARD[kind](rng.standard_normal((people, features))), rng.standard_normal(people)
    problem = svm._Problem.of(score if is_number else score > np.median(score))
    aims, bounds, c = problem.aims, problem.bounds, np.zeros(len(problem.aims))
    for share in (1, 0.9, 0.5, 0.05, 1):
        columns = rng.permutation(X.shape[1])[: 1 + int(share * X.shape[1])]
        rows = np.ascontiguousarray(problem.by_hinge(X.T[columns]).T)
        weights = svm_margin.fit(rows, aims, bounds, c)
        assert abs(c.sum()) < 1e-9
        assert ((bounds[0] - 1e-12 <= c) & (c <= bounds[1] + 1e-12)).all()
        fitted = X[:, columns] @ weights
        shortfall = problem.sides * (aims - rows @ weights - problem.biases(fitted[None]))
        primal = weights @ weights / 2 + problem.costs @ np.maximum(shortfall, 0)
        dual = c @ aims - ((c @ (rows - rows.mean(0))) ** 2).sum() / 2
        assert primal == pytest.approx(dual, rel=1e-8, abs=1e-7)
