"""Multi-task feature learning: all bands select the same features."""

from boldsift.arrays import Array
from boldsift.methods.bands import BandVote
from boldsift.solvers import mtfl
from boldsift.solvers.solution import Solution
from boldsift.storage import Record


class MTFL(BandVote):
    def weigh(self, X: Array, y: Array, settings: list[Record]) -> Solution:
        return mtfl.solve(X, y, [setting["lambda"] for setting in settings])
