"""An analysis as planned: its targets, folds, adjustment, and each method's grid."""

import itertools
import math
from collections.abc import Mapping

from boldsift.config.checking import checked
from boldsift.config.schema import analysis_schema
from boldsift.config.types import COHORTS_BAND, AnalysisConfig
from boldsift.errors import Problems, StudyError, listing, nearest
from boldsift.settings.features import Covariate
from boldsift.settings.fitting import Adjustment, CrossValidation, Grid
from boldsift.settings.recipes import TWO_GROUPS
from boldsift.settings.targets import Label
from boldsift.storage import Record
from boldsift.study import covariates
from boldsift.study.bands import default_bands
from boldsift.study.choosing import chosen_methods
from boldsift.study.cohort import Cohort
from boldsift.study.entries import NOT_SAVED, Entry, settings_rules
from boldsift.study.methods import METHODS, baseline, for_target
from boldsift.study.papers import PAPERS
from boldsift.study.targets import Labelled, people_of, targets_of

MAX_CANDIDATES = 10_000
MOST_LISTED = 100  # of the people who lack a target's number


def method_grid(method: str, chosen: Record, entries: Mapping[str, Entry] = METHODS) -> Grid:
    """Each parameter's values, strongest penalty first."""
    parameters = entries[method].parameters
    if imported := [name for name in chosen if name in parameters and not parameters[name].rules]:
        raise StudyError(f"give {listing(imported)} in the pipeline {method}, not in 'settings'.")
    chosen = checked(chosen, settings_rules(parameters), ["settings", method])
    grid = [
        (name, parameter.strongest_first(chosen.get(name, parameter.default)))
        for name, parameter in parameters.items()
    ]
    if (size := math.prod(len(values) for _, values in grid)) > MAX_CANDIDATES:
        raise StudyError(f"{method} has {size:,} candidates; the limit is {MAX_CANDIDATES:,}.")
    return grid


class Analysis:
    def __init__(
        self, config: AnalysisConfig, cohort: Cohort, entries: Mapping[str, Entry]
    ) -> None:
        self.config, self.cohort = config, cohort
        self.entries = dict(entries)  # the methods, and the config's pipelines
        self.paper = PAPERS.get(config.paper or "")
        self.notes: list[str] = []
        self.targets = targets_of(config)
        self.target_kinds = list(dict.fromkeys(target.kind for target in self.targets.values()))
        if self.paper and self.target_kinds != [TWO_GROUPS]:
            raise StudyError(
                "the papers' figures and tables are for pairs of groups. Remove 'paper', and name "
                "the paper's methods in 'methods'."
            )
        self.bandpass, self.filter_folder = self._filter()
        self.people: dict[str, Labelled] = {}
        self.covariates: list[Covariate] = []
        self.methods: list[str] = []
        problems = Problems()
        for folder in self.targets:
            with problems.about():
                self._find_people(folder)
        with problems.about():
            self.scores = {column: self.cohort.numbers(column) for column in config.scores}
        with problems.about():
            self.covariates = self._covariates()
        with problems.about():
            self.methods = self._methods()
        self.grids = {}
        self._by_kind: dict[tuple[str, str], Entry] = {}
        for method in self.methods:
            with problems.about():
                for kind in self.target_kinds:
                    self._by_kind[kind, method] = for_target(method, entries[method], kind)
                # Only a recipe differs between two groups and several, and a number stands alone.
                self.entries[method] = self._by_kind[self.target_kinds[0], method]
                chosen = config.settings.get(method, {})
                self.grids[method] = method_grid(method, chosen, self.entries)
        problems.raise_any()
        self.cv = self._cv()
        batch = config.adjust.harmonize
        self.adjustment = Adjustment(
            [name for name in config.adjust.regress if name != batch], batch
        )
        self.adjusted_for = self._adjusted_for()
        self.audited = self._audited()
        age = self.cohort.config.columns.get("age")
        self.ages = self.cohort.numbers(age) if age and self.paper else {}
        self.sweeps = self.paper.sweeps_of(self.grids) if self.paper else {}

    def _find_people(self, folder: str) -> None:
        target = self.targets[folder]
        if target.column:
            self.cohort.keep_from_features(target.column)
        self.people[folder], lacking = people_of(self.cohort, target)
        if lacking:
            who = listing(lacking, MOST_LISTED)
            self.notes.append(f"Left out for having no {target.column}, {len(lacking)}: {who}.")

    def _labels_by_id(self, folder: str) -> dict[str, Label]:
        return {person.id: label for person, label in self.people[folder]}

    def _covariates(self) -> list[Covariate]:
        """Those that the cohort has, but for any that is itself predicted."""
        predicted = [(self.targets[folder], self._labels_by_id(folder)) for folder in self.people]
        kept = []
        for column in covariates.known_roles(self.cohort):
            if any(covariates.is_the_target(self.cohort, column, *each) for each in predicted):
                self.notes.append(f"Since it is predicted, {column.name} is no covariate here.")
            else:
                kept.append(column)
        return kept

    @property
    def tried(self) -> list[str]:
        """The methods, less the covariates alone where those are only a baseline."""
        first, *others = self.methods
        return [first, *(name for name in others if self.entries[name].has_imaging)]

    def entry(self, folder: str, method: str) -> Entry:
        """A method as it learns one of the targets."""
        return self._by_kind[self.targets[folder].kind, method]

    def _filter(self) -> tuple[list[float] | None, str]:
        """The band-pass, and the subfolder of its features if it is not the cohort's own."""
        usual = self.cohort.config.denoise.bandpass
        if self.cohort.provides == "matrices" and self.config.bandpass not in (COHORTS_BAND, None):
            raise StudyError("matrices cannot be band-passed. Remove 'bandpass'.")
        band = usual if self.config.bandpass == COHORTS_BAND else self.config.bandpass
        band = default_bands()[band] if isinstance(band, str) else band
        if band and band[0] >= band[1]:
            raise StudyError(f"bandpass is {band}: write the lower frequency first.")
        if band == usual:
            return band, ""
        return band, f"band-{band[0]:.10g}-{band[1]:.10g}/" if band else "band-all/"

    def _methods(self) -> list[str]:
        """Those that were asked for, and then any baseline."""
        methods = chosen_methods(self.config, self.cohort, self.entries)
        for method in methods:
            for kind in sorted(self.entries[method].reads):
                self.cohort.require_tr(kind, self.bandpass)
            if not self.entries[method].is_saved:
                self.notes.append(f"{method} {NOT_SAVED}")
        clinical = [method for method in methods if "covariates" in self.entries[method].reads]
        if clinical and not self.covariates:
            raise StudyError(f"{clinical[0]} needs columns.age, sex, motion or site.")
        named = any(column.name in self.cohort.config.columns for column in self.covariates)
        is_asked_for = self.config.covariates and named
        if is_asked_for or any(self.entries[method].joins_covariates for method in methods):
            return list(dict.fromkeys([*methods, baseline(self.target_kinds[0])]))
        return methods

    def _adjusted_for(self) -> list[Covariate]:
        adjust, batch = self.adjustment, self.adjustment.harmonize
        removed = [covariates.covariate(self.cohort, name) for name in adjust.regress]
        removed += [covariates.covariate(self.cohort, batch, text=True)] if batch else []
        of_sites = any(covariates.has_role(self.cohort, name, "site") for name in adjust.regress)
        if self.cv.outer == "site" and (batch or of_sites):
            raise StudyError(
                "with outer: site, 'adjust' would have to remove a site that training never saw. "
                "Use k folds, or regress other covariates alone."
            )
        for column, folder in itertools.product(removed, self.targets):
            labels = self._labels_by_id(folder)
            covariates.require_complete(column, list(labels))
            if column.name == batch and column.text:
                covariates.require_sizeable(column, list(labels))
            covariates.require_blind(self.cohort, column, self.targets[folder], labels)
        return removed

    def _audited(self) -> list[str]:
        audit = self.config.audit
        if isinstance(audit, bool):
            return self.methods[:1] if audit else []
        for method in audit:
            if method not in self.methods:
                raise StudyError(f"audit names '{method}'. {nearest(method, self.methods)}")
        return audit

    def adjust(self, method: str) -> Adjustment | None:
        return self.adjustment if self.adjusted_for and self.entries[method].has_imaging else None

    def covariates_of(self, method: str) -> list[Covariate]:
        """Those that a method reads: to predict from, or to remove."""
        read = self.covariates if "covariates" in self.entries[method].reads else []
        removed = self.adjusted_for if self.adjust(method) else []
        return list({column.name: column for column in [*read, *removed]}.values())

    def _cv(self) -> CrossValidation:
        """The user's folds, then the paper's if they suit the cohort, then the defaults."""
        rules, given = analysis_schema()["properties"]["cv"]["properties"], self.config.cv
        usual = CrossValidation(rules["outer"]["x-unless-paper"], rules["inner"]["x-unless-paper"])
        if self.paper and self.cohort.provides != "tables" and given.repeats == 1:
            size = max(map(len, self.people.values()))
            if size <= self.paper.most_people and given.outer in (None, "loo"):
                usual = self.paper.cv
            elif given.outer is None:
                self.notes.append(
                    f"With {size} people, {usual.outer} folds replace the paper's leave-one-out."
                )
        outer, inner = given.outer or usual.outer, given.inner or usual.inner
        if outer in ("loo", "site") and given.repeats > 1:
            raise StudyError(f"outer: {outer} has only one way to split. Remove 'repeats'.")
        if outer == "site" and "site" not in self.cohort.config.columns:
            raise StudyError("outer: site needs the cohort's columns.site.")
        return CrossValidation(outer, inner, given.repeats)

    def labels(self) -> dict[str, str]:
        """The papers' own labels; two methods that share one also show their features."""
        plain = [self.entries[method].label for method in self.methods]
        return {
            method: label if plain.count(label) == 1 else f"{label} ({method.partition('-')[0]})"
            for method, label in zip(self.methods, plain)
        }

    def is_tuned(self, method: str) -> bool:
        return any(len(values) > 1 for _, values in self.grids[method])

    def tuned_together(self, method: str) -> list[str]:
        """The methods that share this one's tuning jobs. The first of them holds the files."""
        if not (shares := self.entries[method].shares):
            return [method]
        return sorted(
            m for m in self.methods if self.entries[m].shares == shares and self.is_tuned(m)
        )
