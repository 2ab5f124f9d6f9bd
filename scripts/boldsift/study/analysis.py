"""An analysis as planned: its contrasts, each method's grid, and how the work is split."""

import itertools
import math

from boldsift.errors import StudyError, listing, nearest
from boldsift.storage import Record
from boldsift.study.bands import default_bands
from boldsift.study.cohort import Cohort
from boldsift.study.config import analysis_schema, checked
from boldsift.study.ids import require_distinct, slug
from boldsift.study.methods import METHODS, builder
from boldsift.study.network_names import network_name
from boldsift.study.papers import PAPERS
from boldsift.study.participants import Person

MAX_CANDIDATES = 10_000
MAX_BLOCKS = 64
BLOCK_SECONDS = 20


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
        if config["cohort"] not in cohorts:
            name = config["cohort"]
            raise StudyError(f"there is no cohort '{name}'. {nearest(name, cohorts)}")
        self.cohort = cohorts[config["cohort"]]
        self.paper = PAPERS.get(config.get("paper", ""))
        self.notes: list[str] = []
        folders = [(pair, "_vs_".join(map(slug, pair))) for pair in config["contrasts"]]
        require_distinct((" against ".join(pair), folder) for pair, folder in folders)
        self.contrasts: dict[str, list[str]] = {folder: pair for pair, folder in folders}
        self.people = {folder: self._people(pair) for pair, folder in folders}
        self.bandpass, self.filter_folder = self._filter()
        self.methods = config["methods"] = self._methods()
        self.cv = config["cv"] = self._cv()
        self.scores = [(column, self.cohort.numbers(column)) for column in config["scores"]]
        age = self.cohort.config["columns"].get("age")
        self.ages = self.cohort.numbers(age) if age and self.paper else {}
        self.grids = {
            method: method_grid(method, config["settings"].get(method, {}))
            for method in self.methods
        }
        swept, papers = (self.paper.sweeps, self.paper.methods) if self.paper else ({}, [])
        self.sweeps = {
            method: [(name, swept[model].get(name, values)) for name, values in grid]
            for method, grid in self.grids.items()
            if (model := method.partition("-")[2]) in swept and method in papers
        }

    def _filter(self) -> tuple[list[float] | None, str]:
        """The band-pass, and the subfolder of its features if it is not the cohort's own."""
        usual = self.cohort.config["denoise"]["bandpass"]
        band = self.config.get("bandpass", usual)
        band = default_bands()[band] if isinstance(band, str) else band
        if band and band[0] >= band[1]:
            raise StudyError(f"bandpass is {band}: write the lower frequency first.")
        if band == usual:
            return band, ""
        return band, f"band-{band[0]:.10g}-{band[1]:.10g}/" if band else "band-all/"

    def _methods(self) -> list[str]:
        possible = [m for m in METHODS if builder(METHODS[m].features, self.cohort.reader)]
        if "methods" not in self.config and not self.paper:
            raise StudyError("give 'paper', 'methods' or both.")
        papers = self.paper.methods if self.paper else []
        usable = [method for method in papers if method in possible]
        methods = self.config.get("methods") or usable or papers
        for method in [*methods, *self.config["settings"]]:
            if method not in METHODS:
                raise StudyError(f"there is no method '{method}'. {nearest(method, METHODS)}")
            if method not in possible:
                raise StudyError(
                    f"{method} cannot run on the source '{self.cohort.source}'. These can: "
                    f"{listing(possible, 40)}."
                )
        if papers and set(papers).isdisjoint(methods):
            raise StudyError(
                f"paper: {self.config['paper']} needs one of {listing(usable or papers)}."
            )
        return methods

    def _cv(self) -> Record:
        """The user's folds, then the paper's if they suit the cohort, then the defaults."""
        rules, given = analysis_schema()["properties"]["cv"]["properties"], self.config["cv"]
        cv = {level: rules[level]["x-unless-paper"] for level in ("outer", "inner")}
        if self.paper and self.cohort.source != "tables" and given["repeats"] == 1:
            size = max(map(len, self.people.values()))
            if size <= self.paper.most_people and given.get("outer", "loo") == "loo":
                cv = self.paper.cv
            elif "outer" not in given:
                self.notes.append(
                    f"With {size} people, {cv['outer']} folds replace the paper's leave-one-out."
                )
        cv = cv | given
        if cv["outer"] in ("loo", "site") and cv["repeats"] > 1:
            raise StudyError(f"outer: {cv['outer']} has only one way to split. Remove 'repeats'.")
        if cv["outer"] == "site" and "site" not in self.cohort.config["columns"]:
            raise StudyError("outer: site needs the cohort's columns.site.")
        if cv["outer"] == "site":
            require_distinct((person.site, slug(person.site)) for person in self.cohort.members)
        return cv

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

    def labels(self) -> list[tuple[str, str]]:
        """The papers' own labels; two methods that share one also show their features."""
        plain = [METHODS[method].label for method in self.methods]
        return [
            (method, label if plain.count(label) == 1 else f"{label} ({method.partition('-')[0]})")
            for method, label in zip(self.methods, plain)
        ]

    def networks(self, method: str) -> dict[str, Record]:
        """The networks that a method reads, by name. A held-out site never joins their fit."""
        if METHODS[method].features != "networks":
            return {}
        grid, networks = dict(self.grids[method]), {}
        sites = {person.site for people in self.people.values() for person, _ in people}
        for group, smooth, site in itertools.product(
            grid.get("group", [None]),
            grid.get("smooth", [0]),
            sorted(sites) if self.cv["outer"] == "site" else [""],
        ):
            setting = {"group": group, "smooth": smooth}
            new = [p.id for p in self.cohort.members if group and site and p.site == site]
            networks[network_name(setting if group else {}, site)] = setting | {"newcomers": new}
        return networks

    def is_tuned(self, method: str) -> bool:
        return any(len(values) > 1 for _, values in self.grids[method])

    def tuned_together(self, method: str) -> list[str]:
        """The methods that share this one's tuning jobs. The first of them holds the files."""
        if not (shares := METHODS[method].shares):
            return [method]
        return sorted(m for m in self.methods if METHODS[m].shares == shares and self.is_tuned(m))

    def blocks(self, contrast: str, method: str, inner: bool) -> int:
        """How many jobs share a stage. It sets the speed alone: results never depend on it."""
        if inner and not self.is_tuned(method):
            return 0
        people = [person for person, _ in self.people[contrast]]
        counts = {"loo": len(people), "site": len({person.site for person in people})}
        items = sets = counts.get(self.cv["outer"], self.cv["outer"]) * self.cv["repeats"]
        if inner:
            sets *= counts.get(self.cv["inner"], self.cv["inner"])
            if not METHODS[method].greedy:  # a greedy search keeps an outer fold in one block
                items = sets = sets // (2 if self.cv["outer"] == self.cv["inner"] == "loo" else 1)
        seconds = sets * METHODS[method].seconds * len(people) / 100
        wanted = self.config.get("blocks", min(MAX_BLOCKS, math.ceil(seconds / BLOCK_SECONDS)))
        return max(1, min(items, wanted))
