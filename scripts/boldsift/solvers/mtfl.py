"""Multi-task feature learning (Liu, Ji and Ye 2009): all tasks keep or drop a feature."""

import numpy as np
from numpy.typing import ArrayLike

from boldsift.solvers.multitask import Tasks
from boldsift.solvers.solution import Penalties, Solution, finite, penalty_pairs, targets


def solve(X: ArrayLike, y: ArrayLike, penalties: Penalties) -> Solution:
    """Minimise sum_m |y - X_m w_m|^2 / 2 + lambda sum_j |W[:, j]|_2 for each lambda.

    X is (tasks, subjects, features); weights are (penalties, tasks, features).
    """
    data = finite(X, "X", ["tasks", "subjects", "features"])
    lambdas = finite(list(penalties), "penalties", ["lambdas"])
    pairs = penalty_pairs(np.column_stack([0 * lambdas, lambdas]))
    return Tasks(data, targets(y, data.shape[1])).solve(pairs, grouped=True)
