"""The non-negative elastic net of the N2EN paper: Eq. 3, with the ridge term squared."""

from numpy.typing import ArrayLike

from boldsift.solvers import elastic_net
from boldsift.solvers.solution import Penalties, penalty_pairs


def solve(
    X: ArrayLike, y: ArrayLike, penalties: Penalties, signed: bool = False
) -> elastic_net.PulledSolution:
    """Minimise |y - Xa|^2 + gamma1 |a|_1 + gamma2 |a|^2 over a >= 0, for (gamma1, gamma2) pairs.

    X is (subjects, features); weights are (penalties, features). `signed` solves for X beside -X,
    and gives the weights of the second half as negative numbers.
    """
    return elastic_net.solve(X, y, penalty_pairs(penalties) * [0.5, 1], signed)
