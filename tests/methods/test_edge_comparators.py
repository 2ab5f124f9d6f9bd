import itertools
from collections import Counter

import bct
import cvxpy as cp
import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import Lasso, Ridge
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import KernelCenterer
from sklearn.svm import SVC

from boldsift.evaluation.scoring import auc
from boldsift.parts.catalogue import SELECTORS
from boldsift.parts.selectors.subnetworks import THRESHOLD_STEPS
from boldsift.parts.table import Centred
from boldsift.solvers import graphs, simplex, subgraphs
from boldsift.solvers.subtree_kernel import ROUNDS, kernel, subtree_labels
from methods.cohorts import method_for

RNG = np.random.default_rng(0)
X = RNG.standard_normal((20, 50))
X -= X.mean(0)
POSITIVE = np.arange(20) < 8


def ranking(selector, **setting):
    part = SELECTORS[selector]
    (found,) = part.rank(Centred(X, X @ X.T, POSITIVE), [part(**setting)])
    return found


def test_supervised_selectors_agree_with_scipy_and_scikit_learn():
    t, y = stats.ttest_ind(X[POSITIVE], X[~POSITIVE]).statistic, 2.0 * POSITIVE
    np.testing.assert_allclose(ranking("ttest").weights, t)
    ridge, lasso = Ridge(3).fit(X, y), Lasso(2 / 40, tol=1e-12, max_iter=10**6).fit(X, y)
    np.testing.assert_allclose(ranking("tikhonov", gamma2=3).weights, ridge.coef_)
    signed = ranking("n2en", gamma1=2, gamma2=0, direction="both")
    np.testing.assert_allclose(signed.weights, lasso.coef_, atol=1e-6)


def test_the_laplacian_score_follows_its_definition():
    squared = ((X[:, None] - X) ** 2).sum(-1)
    near = kneighbors_graph(X, 5).toarray()
    S = np.maximum(near, near.T) * np.exp(-squared / squared.mean())
    D = np.diag(S.sum(0))
    centred = [f - np.average(f, weights=S.sum(0)) for f in X.T]
    expected = [f @ (D - S) @ f / (f @ D @ f) for f in centred]
    np.testing.assert_allclose(-ranking("laplacian").merit, expected)


def test_the_sparsity_scores_graph_agrees_with_cvxpy():
    graph, weights = simplex.reconstruction_graph(X @ X.T), cp.Variable(19, nonneg=True)
    cp.Problem(cp.Minimize(cp.sum_squares(weights @ X[1:] - X[0])), [cp.sum(weights) == 1]).solve()
    np.testing.assert_allclose(graph[0], [0, *weights.value], atol=1e-3)


def test_the_subtree_kernel_counts_shared_subtrees():
    upper = np.triu(RNG.random((5, 8, 8)) < 0.3, 1)
    adjacency = upper | upper.transpose(0, 2, 1)

    def subtrees(graph):
        labels = list(graph.sum(0))
        found = Counter((0, label) for label in labels)
        for depth in range(1, ROUNDS + 1):
            labels = [
                (label, tuple(sorted(itertools.compress(labels, row))))
                for label, row in zip(labels, graph)
            ]
            found.update((depth, label) for label in labels)
        return found

    counts = [subtrees(graph) for graph in adjacency]
    gram = np.array([[sum(a[key] * b[key] for key in a) for b in counts] for a in counts])
    labels = subtree_labels(adjacency, adjacency.sum(-1))
    np.testing.assert_allclose(
        kernel(labels[:2], labels), (gram / np.sqrt(np.outer(*[gram.diagonal()] * 2)))[:2]
    )


def swapped_networks(count):
    """The groups have the same shapes of network, in different regions."""
    noise = np.random.default_rng(0).normal(0, 0.2, (count, 30, 30))
    correlations, positive = (noise + noise.transpose(0, 2, 1)) / 2, np.arange(count) % 2 == 0
    for people, regions in ((positive, slice(0, 6)), (~positive, slice(6, 12))):
        correlations[people, regions, regions] += 0.3
    return {"correlations": correlations}, positive


@pytest.mark.parametrize(("kind", "least"), [("edges-mtnc", 0.95), ("edges-fsgnc", 0.75)])
def test_graph_kernels_know_which_regions_are_connected(kind, least):
    features, positive = swapped_networks(80)
    setting, rows = {"threshold": 0, "sparsity": 0, "support": 0.6}, np.arange(80)
    votes = method_for(kind, features).trial(rows[:40], positive[:40], rows[40:], [setting])
    assert auc(votes[0, 0], positive[40:]) > least


def test_mtnc_is_scikit_learns_svm_on_aligned_cosine_kernels():
    features, positive = swapped_networks(50)
    setting, rows, y = {"threshold": 0, "sparsity": 0}, np.arange(50), positive[:40] - 0.5
    edges = features["correlations"][:, *np.triu_indices(30, 1)]
    kernels = np.array([cosine_similarity(edges > step) for step in THRESHOLD_STEPS])
    centred = [KernelCenterer().fit_transform(each[:40, :40]) for each in kernels]
    alignments = [y @ each @ y / np.linalg.norm(each) for each in centred]
    blend = np.average(kernels, 0, alignments)
    peer = SVC(kernel="precomputed", tol=1e-8).fit(blend[:40, :40], positive[:40])
    votes = method_for("edges-mtnc", features).trial(rows[:40], positive[:40], rows[40:], [setting])
    np.testing.assert_allclose(votes[0, 0], peer.decision_function(blend[40:, :40]), atol=5e-3)


def test_mining_finds_the_best_connected_set_and_is_bounded_on_complete_networks():
    ends = np.array(np.triu_indices(5, 1))
    present = RNG.random((20, 10)) < 0.75
    sets, leads = subgraphs.mine(present, ends, POSITIVE, 0.5)

    def lead(edges):
        whole, nodes = present[:, edges].all(1), set(ends[:, edges].ravel())
        touching = sum(
            bool(set(ends[:, a]) & set(ends[:, b])) for a, b in itertools.combinations(edges, 2)
        )
        allowed = (
            touching >= len(edges) - 1
            and len(nodes) <= len(edges) + 1
            and whole[POSITIVE].mean() >= 0.5
        )
        return whole[POSITIVE].mean() - whole[~POSITIVE].mean() if allowed else -9

    every = (edges for size in (1, 2, 3) for edges in itertools.combinations(range(10), size))
    assert leads[0] == pytest.approx(max(map(lead, every)))
    np.testing.assert_allclose([lead(tuple(set(edges))) for edges in sets], leads, atol=1e-6)
    complete = subgraphs.mine(
        np.ones((20, 6670), bool), np.array(np.triu_indices(116, 1)), POSITIVE, 0.5
    )
    assert len(complete[0]) == subgraphs.BEAM * subgraphs.MOST_EDGES


def test_topology_agrees_with_bctpy_and_with_counting():
    correlations = np.corrcoef(RNG.standard_normal((12, 9)) + RNG.standard_normal(9))
    weights = np.where(correlations > 0.2, correlations, 0) * (1 - np.eye(12))
    near = [set(np.flatnonzero(row)) for row in weights]
    overlaps = [
        (
            len(near[i] & near[j]) / max(1, len(near[i] | near[j]) - 2),
            weights[[i, j]][:, list(near[i] & near[j])].sum()
            / (weights[[i, j]].sum() - 2 * weights[i, j]),
        )
        for i, j in np.argwhere(weights)
    ]
    expected = [
        (correlations.sum() - 12) / 132,
        bct.clustering_coef_wu(weights).mean(),
        *np.mean(overlaps, 0),
    ]
    found = graphs.topology(correlations, 0.2)
    del found["Connectivity diversity"]
    np.testing.assert_allclose(list(found.values()), expected)
