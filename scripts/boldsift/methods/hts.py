"""H-TS, and its two halves: H-T has no beta, and H-S no lambda."""

from boldsift.arrays import Array
from boldsift.methods.bands import BandVote
from boldsift.solvers import hts
from boldsift.solvers.solution import Solution
from boldsift.storage import Record


class Hierarchical(BandVote):
    def weigh(self, X: Array, y: Array, settings: list[Record]) -> Solution:
        keys = ("lambda", "beta", "levels", "sigma")
        hierarchies = [tuple(setting.get(key, 0) for key in keys) for setting in settings]
        return hts.solve_hierarchies(X, y, hierarchies)
