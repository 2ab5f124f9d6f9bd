import itertools

import cvxpy as cp
import numpy as np
import pytest

import yardsticks
from boldsift.solvers import hts, mtfl

SHAPES = [(4, 14, 90), (3, 50, 8), (2, 15, 22), (1, 12, 30), (6, 9, 20)]
PAIRS = [*itertools.product([0, 0.0625, 1, 8], [0, 0.0625, 1, 8]), (500, 0.5), (500, 0), (1, 1e4)]


def problem(shape, scale=1):
    rng = np.random.default_rng(sum(shape))
    X = rng.standard_normal(shape) + 0.7 * rng.standard_normal(shape[1:])
    y = np.sign(X[:, :, 0].mean(0) + 0.5 * rng.standard_normal(shape[1]))
    X[:, :, 1] = 0
    return scale * (X - X.mean(1, keepdims=True)), y


def optimum(X, y, penalty):
    W = cp.Variable(X.shape[::2])
    loss = sum(cp.sum_squares(y - task @ W[m]) for m, task in enumerate(X)) / 2
    return cp.Problem(cp.Minimize(loss + penalty(W))).solve(solver="CLARABEL")


@pytest.mark.parametrize(
    ("shape", "scale"), [*((s, 1) for s in SHAPES), (SHAPES[0], 30), (SHAPES[1], 0.02)]
)
def test_hts_reaches_the_optimum_of_cvxpy(shape, scale):
    X, y = problem(shape, scale)
    solution = hts.solve(X, y, PAIRS)
    assert solution.converged.all()
    pairs = list(itertools.combinations(range(len(X)), 2))
    for (lam, beta), W in zip(PAIRS, solution.weights):

        def penalty(V, lam=lam, beta=beta):
            return lam * sum(cp.norm(V[p] - V[q]) for p, q in pairs) + beta * cp.sum(cp.abs(V))

        ours = np.sum((X @ W[..., None] - y[:, None]) ** 2) / 2 + penalty(cp.Constant(W)).value
        assert ours == pytest.approx(optimum(X, y, penalty), rel=1e-4, abs=1e-6)


@pytest.mark.parametrize("shape", SHAPES)
def test_mtfl_reaches_the_optimum_of_cvxpy(shape):
    X, y = problem(shape)
    lambdas = [0, 0.0625, 1, 8, 1e4]
    solution = mtfl.solve(X, y, lambdas)
    assert solution.converged.all()
    for lam, W in zip(lambdas, solution.weights):
        ours = (
            np.sum((X @ W[..., None] - y[:, None]) ** 2) / 2 + lam * np.linalg.norm(W, axis=0).sum()
        )
        best = optimum(X, y, lambda V, lam=lam: lam * cp.sum(cp.norm(V, axis=0)))
        assert ours == pytest.approx(best, rel=1e-4, abs=1e-6)
    kept = solution.weights[3] != 0
    assert (kept == kept[0]).all()
    assert not kept.all()


def test_zeros_and_fusion_are_exact():
    X, y = problem(SHAPES[0])
    fused, empty, sparse = hts.solve(X, y, [(500, 2), (1, 1e4), (0.1, 2)]).weights
    assert fused.any()
    assert (fused == fused[0]).all()
    assert not empty.any()
    assert 0 < np.mean(sparse != 0) < 0.3


def test_without_sparsity_the_weights_have_the_least_norm():
    X, y = problem(SHAPES[0])
    fused, apart = hts.solve(X, y, [(1, 0), (0, 0)]).weights
    shared = np.linalg.pinv(np.vstack(X), 1e-10) @ np.tile(y, 4)
    np.testing.assert_allclose(fused, np.tile(shared, (4, 1)), atol=1e-9)
    np.testing.assert_allclose(apart, np.linalg.pinv(X, 1e-10) @ y, atol=1e-9)


def test_a_hierarchy_is_the_sum_of_its_levels_whatever_is_solved_beside_it():
    X, y = problem(SHAPES[0])
    together = hts.solve_hierarchies(X, y, [(2, 0.25, 3, 2), (1, 0.5, 4, 2)]).weights[0]
    levels = [hts.solve(X, y, [pair]).weights[0] for pair in [(2, 0.25), (1, 0.5), (0.5, 1)]]
    np.testing.assert_array_equal(together, sum(levels))
    assert yardsticks.hts_objective(X, y, levels[0], 2, 0.25) < yardsticks.hts_objective(
        X, y, levels[1], 2, 0.25
    )
