"""The elastic net and the lasso, on each band by itself."""

from boldsift.arrays import Array
from boldsift.methods.bands import BandVote
from boldsift.solvers import elastic_net
from boldsift.solvers.solution import Solution
from boldsift.storage import Record


class ElasticNet(BandVote):
    """Without an l2 setting, the lasso."""

    def weigh(self, X: Array, y: Array, settings: list[Record]) -> Solution:
        pairs = [(setting["l1"], setting.get("l2", 0)) for setting in settings]
        return elastic_net.solve_each(X, y, pairs)
