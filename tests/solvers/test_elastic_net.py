import itertools

import cvxpy as cp
import numpy as np
import pytest

import yardsticks
from boldsift.solvers import elastic_net, n2en

PAIRS = [*itertools.product([0, 0.0625, 1, 8], [0, 1e-6, 0.0625, 8]), (1e4, 1)]


def problem(seed, subjects, features):
    rng = np.random.default_rng(seed)
    X = 0.3 * rng.standard_normal((subjects, features)) + 0.2 * rng.standard_normal((subjects, 1))
    X[:, 1], X[:, 2] = X[:, 0], 0
    return X, np.sign(X[:, 0] + 0.3 * rng.standard_normal(subjects))


@pytest.mark.parametrize("shape", [(20, 150), (60, 12), (30, 30)])
@pytest.mark.parametrize("scale", [1, 100])
def test_n2en_reaches_the_optimum_of_cvxpy(shape, scale):
    X, y = problem(0, *shape)
    X *= scale
    solution = n2en.solve(X, y, PAIRS)
    assert solution.converged.all()
    assert (solution.weights >= 0).all()
    for (gamma1, gamma2), weights in zip(PAIRS, solution.weights):
        a = cp.Variable(X.shape[1], nonneg=True)
        cost = cp.sum_squares(y - X @ a) + gamma1 * cp.sum(a) + gamma2 * cp.sum_squares(a)
        optimum = cp.Problem(cp.Minimize(cost)).solve(solver="CLARABEL")
        ours = yardsticks.n2en_objective(X, y, weights, gamma1, gamma2)
        assert ours == pytest.approx(optimum, rel=1e-4, abs=1e-7)


@pytest.mark.parametrize("seed", range(20))
def test_signed_solutions_meet_the_optimality_conditions(seed):
    rng = np.random.default_rng(seed)
    X, y = problem(seed, rng.integers(5, 60), rng.integers(3, 300))
    pairs = 2.0 ** rng.uniform(-6, 3, (6, 2)) * [[1, 1], [1, 0]][seed % 2]
    solution = elastic_net.solve(X, y, pairs)
    assert solution.converged.all()
    for (l1, l2), a in zip(pairs, solution.weights):
        pull = (y - X @ a) @ X - l2 * a
        np.testing.assert_allclose(pull[a != 0], l1 * np.sign(a[a != 0]), atol=1e-5)
        assert (np.abs(pull[a == 0]) <= l1 + 1e-5).all()


@pytest.mark.parametrize(("signed", "least"), [(False, 0.02), (True, 0.5), (True, 0.001)])
def test_a_long_grid_of_many_features_gives_what_each_pair_gives_alone(signed, least):
    """It is solved on a few of them, unless the penalties leave many active."""
    X, y = problem(2, 60, 2500)
    pairs = list(itertools.product(least * 2.0 ** np.arange(5), [0, 0.05, 1]))
    together = elastic_net.solve(X, y, pairs, signed)
    assert together.converged.all()
    for pair, weights in zip(pairs, together.weights):
        (alone,) = elastic_net.solve(X, y, [pair], signed).weights
        np.testing.assert_allclose(weights, alone, atol=1e-4)


def test_signed_is_x_beside_minus_x():
    X, y = problem(1, 20, 50)
    (doubled,) = n2en.solve(np.hstack([X, -X]), y, [(0.5, 1)]).weights
    (signed,) = n2en.solve(X, y, [(0.5, 1)], signed=True).weights
    np.testing.assert_allclose(signed, doubled[:50] - doubled[50:], atol=1e-10)


@pytest.mark.parametrize(
    ("X", "y", "pairs", "message"),
    [
        (np.ones((3, 2)), np.ones(4), [(1, 1)], "3 subjects and y has 4"),
        (np.full((3, 2), np.nan), np.ones(3), [(1, 1)], "NaN"),
        (np.ones((3, 2)), np.ones(3), [(-1, 1)], "below 0"),
        (np.ones(3), np.ones(3), [(1, 1)], "subjects, features"),
    ],
)
def test_bad_input_is_named(X, y, pairs, message):
    with pytest.raises(ValueError, match=message):
        n2en.solve(X, y, pairs)
