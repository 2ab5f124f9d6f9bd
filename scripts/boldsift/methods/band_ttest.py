"""A t-test on each band by itself."""

import numpy as np

from boldsift.arrays import Array
from boldsift.methods.bands import BandVote
from boldsift.solvers import ttest
from boldsift.solvers.solution import Solution
from boldsift.storage import Record


class TTest(BandVote):
    def weigh(self, X: Array, y: Array, settings: list[Record]) -> Solution:
        t, p = ttest.test(X.transpose(1, 0, 2), y > 0)
        weights = np.array([t * (p < setting["p"]) for setting in settings])
        return Solution(weights, np.zeros(len(settings), int), np.ones(len(settings), bool))
