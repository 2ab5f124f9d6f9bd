"""An analysis as planned: its contrasts, each method's grid, and how the work is split."""

import math

from boldsift.errors import StudyError, nearest
from boldsift.storage import Record
from boldsift.study.cohort import Cohort
from boldsift.study.config import checked
from boldsift.study.ids import require_distinct, slug
from boldsift.study.methods import METHODS
from boldsift.study.participants import Person

MAX_CANDIDATES = 10_000
MAX_BLOCKS = 64
BLOCK_SECONDS = 10


def method_grid(method: str, chosen: Record) -> list[tuple[str, list[object]]]:
    """Each parameter's values, strongest penalty first."""
    parameters = METHODS[method].parameters
    rules = {
        "type": "object",
        "additionalProperties": False,
        "properties": {
            name: {"type": "array", "minItems": 1, "items": parameter.rules}
            for name, parameter in parameters.items()
        },
    }
    chosen = checked(chosen, rules, ["settings", method])
    grid = [
        (name, parameter.strongest_first(chosen.get(name, parameter.default)))
        for name, parameter in parameters.items()
    ]
    if (size := math.prod(len(values) for _, values in grid)) > MAX_CANDIDATES:
        raise StudyError(f"{method} has {size:,} candidates; the limit is {MAX_CANDIDATES:,}.")
    return grid


class Analysis:
    def __init__(self, config: Record, cohorts: dict[str, Cohort]) -> None:
        self.config = config
        self.cv = config["cv"]
        self.methods: list[str] = config["methods"]
        if config["cohort"] not in cohorts:
            name = config["cohort"]
            raise StudyError(f"there is no cohort '{name}'. {nearest(name, cohorts)}")
        self.cohort = cohorts[config["cohort"]]
        for method in [*self.methods, *config["settings"]]:
            if method not in METHODS:
                raise StudyError(f"there is no method '{method}'. {nearest(method, METHODS)}")
        self.grids = {
            method: method_grid(method, config["settings"].get(method, {}))
            for method in self.methods
        }
        folders = [(pair, "_vs_".join(map(slug, pair))) for pair in config["contrasts"]]
        require_distinct((" against ".join(pair), folder) for pair, folder in folders)
        self.contrasts: dict[str, list[str]] = {folder: pair for pair, folder in folders}
        self.people = {folder: self._people(pair) for pair, folder in folders}
        self._check_folds()

    def _people(self, pair: list[str]) -> list[tuple[Person, bool]]:
        """A contrast's people, and whether each is in the positive class."""
        positive, negative = map(self.cohort.group_named, pair)
        if positive == negative:
            raise StudyError(f"'{pair[0]}' and '{pair[1]}' are the same group.")
        return [
            (person, person.group == positive)
            for person in self.cohort.members
            if person.group in (positive, negative)
        ]

    def _check_folds(self) -> None:
        outer = self.cv["outer"]
        if outer in ("loo", "site") and self.cv["repeats"] > 1:
            raise StudyError(f"outer: {outer} has only one way to split. Remove 'repeats'.")
        if outer == "site" and "site" not in self.cohort.config["columns"]:
            raise StudyError("outer: site needs the cohort's columns.site.")

    def blocks(self, contrast: str, method: str, inner: bool) -> int:
        """How many jobs share a stage. It sets the speed alone: results never depend on it."""
        if inner and all(len(values) == 1 for _, values in self.grids[method]):
            return 0
        people = [person for person, _ in self.people[contrast]]
        counts = {"loo": len(people), "site": len({person.site for person in people})}
        sets = counts.get(self.cv["outer"], self.cv["outer"]) * self.cv["repeats"]
        if inner:
            sets *= counts.get(self.cv["inner"], self.cv["inner"])
            sets //= 2 if self.cv["outer"] == self.cv["inner"] == "loo" else 1
        seconds = sets * METHODS[method].seconds * len(people) / 100
        wanted = self.config.get("blocks", min(MAX_BLOCKS, math.ceil(seconds / BLOCK_SECONDS)))
        return max(1, min(sets, wanted))
