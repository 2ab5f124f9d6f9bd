"""What a grid shares must equal what each of its members would get alone."""

import itertools

import numpy as np
import pytest

from boldsift.methods import designs
from boldsift.methods.subset_products import subset_products
from boldsift.parts.models.kda import KDA
from boldsift.parts.selector import Selection
from boldsift.parts.selectors.ttest import TTest
from boldsift.parts.table import Table
from boldsift.solvers import elastic_net, multitask, ridge


@pytest.mark.parametrize("count", [1, 3, 40])
def test_products_of_subsets_are_those_of_their_columns(count):
    rng = np.random.default_rng(count)
    table, people = Table(rng.normal(0.3, 1, (15, 5000))), rng.permutation(15)[:12]
    merits = rng.normal(size=5000) * rng.choice([-1, 1], (count, 1))
    orders = np.argsort(merits + 0.3 * rng.normal(size=merits.shape))
    subsets = [order[:size] for order, size in zip(orders, itertools.cycle([2400, 1, 5000, 3700]))]
    for subset, gram in zip(subsets, subset_products(table, people, subsets), strict=True):
        X = table.values[people][:, subset]
        np.testing.assert_allclose(gram, X @ X.T, atol=2e-6 * len(subset))


def test_a_grid_votes_alike_in_batches_of_any_size(monkeypatch):
    rng = np.random.default_rng(0)
    table, people, labels = Table(rng.normal(size=(20, 90))), np.arange(20), rng.normal(size=14)
    selections = [Selection([rng.permutation(90)[: 10 * size]]) for size in range(1, 9)]
    grid = [
        designs.Voter([designs.Selected(table, TTest(), each)], 0, KDA()) for each in selections
    ]
    alone = [KDA().score_all([voter.design(people, labels)])[0] for voter in grid]
    monkeypatch.setattr(designs, "BATCH_VALUES", 1)
    np.testing.assert_allclose(designs.score_grid(grid, people, labels), alone, atol=1e-5)


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("l1", [[0.3, 1, 4], [1e-9, 0.01, 1e4], 2.0 ** np.arange(-2, 5)])
def test_an_elastic_net_of_many_features_is_optimal_and_gives_its_pulls(signed, l1):
    rng = np.random.default_rng(0)
    X, y = 0.3 * rng.normal(size=(20, 3000)) + 0.2 * rng.normal(size=(20, 1)), rng.normal(size=20)
    pairs = np.array(list(itertools.product(l1, [0.05, 0.2, 1])))
    solution = elastic_net.solve(X, y, pairs, signed)
    pulls = (y - solution.weights @ X.T) @ X
    np.testing.assert_allclose(solution.pulls, pulls, atol=1e-8)
    excess = np.maximum((np.abs(pulls) if signed else pulls) - pairs[:, :1], 0)
    np.testing.assert_allclose(solution.weights, np.sign(pulls) * excess / pairs[:, 1:], atol=1e-6)


@pytest.mark.parametrize("shape", [(2, 12, 30), (2, 30, 12)])
@pytest.mark.parametrize("weakest", [1, 1e-2, 1e-9, 0])
def test_rotated_tasks_have_the_singular_values_of_their_data(shape, weakest):
    rng = np.random.default_rng(0)
    left, strengths, right = np.linalg.svd(rng.normal(size=shape), full_matrices=False)
    strengths[:, -2:] *= weakest
    X, y = left * strengths[:, None] @ right, rng.normal(size=shape[1])
    tasks = multitask.Tasks(X, y)
    np.testing.assert_allclose(np.sqrt(tasks.squares), strengths, rtol=1e-5)
    np.testing.assert_allclose((tasks.targets[:, None] @ tasks.rows)[:, 0], y @ X, atol=1e-10)


@pytest.mark.parametrize("shift", [0.1, -0.1])
def test_a_kernel_system_is_solved_from_one_triangle_even_if_indefinite(shift):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(9, 4)), rng.normal(size=9)
    system = X @ X.T + shift * np.eye(9)
    coefficients, bias = ridge.solve(np.triu(system), y)
    np.testing.assert_allclose((system @ coefficients + bias)[:, 0], y)
    assert coefficients.sum() == pytest.approx(0, abs=1e-9)
