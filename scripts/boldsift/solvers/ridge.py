"""Kernel ridge regression with an intercept that is not penalised."""

import numpy as np

from boldsift.arrays import Array


def _solve_definite(system: Array, sides: Array) -> Array:
    from scipy.linalg.lapack import dposv, dsysv  # planning must not load SciPy

    _, solved, is_indefinite = dposv(system.T, sides, lower=True)  # as LAPACK lays it out
    # A tiny ridge may not outweigh the rounding of a kernel from single precision.
    return dsysv(system.T, sides, lower=True)[2] if is_indefinite else solved


def solve(system: Array, y: Array) -> tuple[Array, Array]:
    """Coefficients (..., people, responses) and biases (..., 1, responses).

    The system is a kernel (..., people, people), with each person's ridge added to its diagonal.
    Only its upper triangle is read. `y` is (people,) or (responses, people).
    """
    sides = np.column_stack([y.T, np.ones(y.shape[-1])])
    systems = system.reshape(-1, *system.shape[-2:])
    solved = np.array([_solve_definite(each, sides) for each in systems])
    solved = solved.reshape(*system.shape[:-1], -1)
    # Solving for the constant too, and removing its share, is what centres the kernel.
    totals = solved.sum(-2, keepdims=True)
    biases = totals[..., :-1] / totals[..., -1:]
    return solved[..., :-1] - solved[..., -1:] * biases, biases
