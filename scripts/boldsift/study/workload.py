"""How much work a method is on a contrast, and how jobs share it out."""

import math
from dataclasses import dataclass

from boldsift.parts.base import load
from boldsift.settings.recipes import SEVERAL_GROUPS, Ingredient
from boldsift.study.analysis import Analysis
from boldsift.study.networks import networks_of

MAX_BLOCKS = 64
BLOCK_SECONDS = 20
PERMUTATION_BLOCK_SECONDS = 60
PERMUTATION_BLOCKS = (1, 2, 5, 10, 20, 50)
USUAL_PERMUTATIONS = 999
# Under `permutations: auto`, the rough CPU seconds that any method may take, and the first.
CHEAP_SECONDS, FIRST_METHOD_SECONDS = 30, 300
AUTO_PERMUTATIONS = (USUAL_PERMUTATIONS, 499, 199, 99, 0)
USUAL_MARGIN = 3  # of the methods' declared seconds, over those measured with 116 regions
LEAST_SECONDS = 0.002  # of a training set, however few its people
AT_ONCE = 1 / 300  # the cost of each labelling that a training set solves beside others
NETWORK_SECONDS = 0.15  # for 100 people
AUDIT_FOLDS = 5
AUDIT_SETS_PER_FOLD = 6
# The most shuffles, and the seconds that they may always take, by how a method solves labellings.
AUDIT_AT_ONCE, AUDIT_ONE_BY_ONE = (20, 20), (5, 3)


@dataclass(frozen=True)
class Permutations:
    count: int
    per_job: int
    stops_early: bool = False
    most_if_refitted: int | None = None  # should shuffling turn out to change the training sets


def _affordable(seconds_each: float) -> int:
    return next(n for n in AUTO_PERMUTATIONS if n * seconds_each <= FIRST_METHOD_SECONDS)


def _takes_several(learner: Ingredient) -> bool:
    return load(learner.implementation).several_groups


@dataclass(frozen=True)
class Workload:
    analysis: Analysis
    contrast: str
    method: str

    def _count(self, scheme: int | str) -> int:
        people = self.analysis.people[self.contrast]
        if scheme == "site":
            return len({person.site for person, _ in people})
        return len(people) if scheme == "loo" else int(scheme)

    @property
    def outer_sets(self) -> int:
        return self._count(self.analysis.cv.outer) * self.analysis.cv.repeats

    @property
    def inner_sets(self) -> int:
        """Tuning a whole grid fits once for leaving out i and then j, and j and then i."""
        cv = self.analysis.cv
        whole_grid = (
            self.analysis.is_tuned(self.method) and not self.analysis.entries[self.method].greedy
        )
        shared = cv.outer == cv.inner == "loo" and whole_grid
        return self.outer_sets * self._count(cv.inner) // (2 if shared else 1)

    @property
    def selecting_sets(self) -> int:
        """A method without tuning jobs meets its inner folds here, to find its threshold."""
        return self.outer_sets if self.analysis.is_tuned(self.method) else self.training_sets

    @property
    def training_sets(self) -> int:
        return self.outer_sets + self.inner_sets

    def seconds(self, sets: float) -> float:
        """A generous cost. It sizes blocks, cluster requests and `permutations: auto`."""
        entry = self.analysis.entry(self.contrast, self.method)
        hundreds = len(self.analysis.people[self.contrast]) / 100
        seconds = sets * entry.seconds * hundreds * max(1, hundreds / 3)
        learners = filter(None, [entry.recipe.selector, entry.recipe.model])
        target = self.analysis.targets[self.contrast]
        if target.kind == SEVERAL_GROUPS and not all(map(_takes_several, learners)):
            return seconds * (len(target.groups) - 1)  # each person is in so many pairs
        return seconds

    @property
    def network_seconds(self) -> float:
        """To fit one sparse network on every outer training set."""
        return NETWORK_SECONDS * self.outer_sets * len(self.analysis.people[self.contrast]) / 100

    @property
    def run_seconds(self) -> float:
        """The whole procedure on new folds, as a permutation or the audit runs it."""
        networks = networks_of(self.analysis, self.method).values()
        sparse = sum(network.group is not None for network in networks)
        return self.seconds(self.training_sets) + sparse * self.network_seconds

    def blocks(self, inner: bool) -> int:
        """How many jobs share a stage. A greedy search keeps an outer fold in one of them."""
        sets = self.inner_sets if inner else self.selecting_sets
        items = sets if inner and not self.analysis.entries[self.method].greedy else self.outer_sets
        needed = min(MAX_BLOCKS, math.ceil(self.seconds(sets) / BLOCK_SECONDS))
        return min(items, self.analysis.config.blocks or needed)

    @property
    def _solves_at_once(self) -> bool:
        adjusted = self.analysis.adjust(self.method)
        return self.analysis.entries[self.method].labellings_at_once and not adjusted

    @property
    def _seconds_if_refitted(self) -> float:
        return max(self.run_seconds, LEAST_SECONDS * self.training_sets)

    @property
    def seconds_per_permutation(self) -> float:
        """Training sets recur, and with them what is fitted without labels, unless folds repeat."""
        if self.analysis.cv.repeats > 1:
            return self._seconds_if_refitted
        seconds, entry = self.seconds(self.training_sets), self.analysis.entries[self.method]
        if self._solves_at_once:
            return seconds * AT_ONCE
        if not self.analysis.is_tuned(self.method):
            parts = [kind.part for kind in entry.kinds if kind.part and kind.part.fitted_per_fold]
            seconds *= 1 - sum(part.seconds for part in parts) / entry.seconds
        return max(seconds, LEAST_SECONDS * self.training_sets)

    @property
    def permutation_seconds(self) -> float:
        """What the usual 999 are likely to take."""
        return USUAL_PERMUTATIONS * self.seconds_per_permutation / USUAL_MARGIN

    @property
    def permutations(self) -> Permutations:
        asked, each = self.analysis.config.permutations, self.seconds_per_permutation
        if isinstance(asked, int):
            # A block's size ignores their number, so that raising that keeps every block.
            sizes = (*PERMUTATION_BLOCKS, 1000) if self._solves_at_once else PERMUTATION_BLOCKS
            most = max(1, PERMUTATION_BLOCK_SECONDS / each)
            return Permutations(asked, max(size for size in sizes if size <= most))
        is_cheap = USUAL_PERMUTATIONS * each <= CHEAP_SECONDS
        count = _affordable(each) if is_cheap or self.method == self.analysis.methods[0] else 0
        return Permutations(count, count or 1, not is_cheap, _affordable(self._seconds_if_refitted))

    @property
    def audit(self) -> tuple[int, int]:
        """Its folds and shuffles, which cost about what the method's evaluation does, or little."""
        outer = self.analysis.cv.outer
        folds = min(AUDIT_FOLDS, max(3, outer)) if isinstance(outer, int) else AUDIT_FOLDS
        sets = folds * AUDIT_SETS_PER_FOLD
        most, spare = AUDIT_AT_ONCE if self._solves_at_once else AUDIT_ONE_BY_ONE
        shuffles = max(1, self.training_sets // sets - 1, int(spare / self.seconds(sets)))
        return folds, min(most, shuffles)
