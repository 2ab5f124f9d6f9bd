"""Kernel ridge regression with an intercept that is not penalised."""

import numpy as np

from boldsift.arrays import Array


def solve(system: Array, y: Array) -> tuple[Array, Array]:
    """Coefficients (..., people, responses) and biases (..., 1, responses).

    The system is a kernel (..., people, people), with each person's ridge added to its diagonal.
    `y` is (people,) or (responses, people).
    """
    sides = np.column_stack([y.T, np.ones(y.shape[-1])])
    solved = np.linalg.solve(np.swapaxes(system, -1, -2), sides)  # as LAPACK lays it out
    # Solving for the constant too, and removing its share, is what centres the kernel.
    totals = solved.sum(-2, keepdims=True)
    biases = totals[..., :-1] / totals[..., -1:]
    return solved[..., :-1] - solved[..., -1:] * biases, biases
