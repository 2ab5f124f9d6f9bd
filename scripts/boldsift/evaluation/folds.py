"""Outer and inner folds. They depend on the seed and the ids, never on row order."""

import hashlib
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from boldsift.arrays import Array
from boldsift.errors import StudyError
from boldsift.evaluation.targets import Target, target_of
from boldsift.settings.fitting import Contrast, CrossValidation, Design, Member
from boldsift.settings.targets import TargetSettings
from boldsift.storage import Record, read_arrays, read_json, write_arrays

HELD_OUT = -1
SET_ASIDE = -2  # neither trains nor is scored, for seeming to be someone who is held out
SWEEP_FOLDS = 5

# A cohort's ids in the order of its features, each with the first id that seems to be that person.
Included = dict[str, str]


@dataclass(frozen=True)
class Folds:
    """One contrast's people and splits. Outer folds are numbered through all the repeats.

    A last fold may hold nobody out. It gives the saved model, and its length leaves it out.
    """

    ids: Array
    rows: Array  # each person's row in the cohort's features
    labels: Array  # each person's number, or their group as in `target.labels`
    target: Target
    repeat: Array  # per outer fold
    inner: Array  # (outer folds, people): a person's inner fold, HELD_OUT or SET_ASIDE
    person: Array  # equal numbers for rows that the participants table gives as one person
    same_brain: Array  # likewise, with the rows that seem to be one person
    family: Array  # likewise, for those who share every fold
    site: Array  # likewise

    def save(self, path: str | Path) -> None:
        arrays = {name: array for name, array in vars(self).items() if name != "target"}
        target = {"groups": np.array(self.target.groups, str), "column": self.target.column or ""}
        write_arrays(path, arrays | target)

    @classmethod
    def load(cls, path: str | Path) -> "Folds":
        arrays = read_arrays(path)
        groups, column = arrays.pop("groups").tolist(), arrays.pop("column").item()
        return cls(target=target_of(TargetSettings(groups, column or None)), **arrays)

    @property
    def held_out(self) -> Array:
        """A mask, as (outer folds, people)."""
        return self.inner == HELD_OUT

    def __len__(self) -> int:
        return int(self.held_out.any(1).sum())

    @property
    def repeats(self) -> int:
        return int(self.repeat[len(self) - 1]) + 1

    def without_final(self) -> "Folds":
        return replace(self, repeat=self.repeat[: len(self)], inner=self.inner[: len(self)])

    def split(self, fold: int) -> tuple[Array, Array]:
        """The people who train, and those who are held out."""
        return np.flatnonzero(self.inner[fold] >= 0), np.flatnonzero(self.inner[fold] == HELD_OUT)

    def holder(self) -> Array:
        """The fold that holds each person out, in the first repeat."""
        return self.held_out.argmax(0)

    def name(self, fold: int) -> Record:
        """Numbered from 1, as tables show it."""
        repeat = int(self.repeat[fold])
        return {"repeat": repeat + 1, "fold": fold - int(np.searchsorted(self.repeat, repeat)) + 1}

    def sizes(self) -> dict[str, tuple[int, int]]:
        """Each group's people, and their rows."""
        return {
            name: (len(set(self.person[among])), int(among.sum()))
            for name, among in self.target.members(self.labels).items()
        }

    def table(self) -> Iterator[Record]:
        column, shown = self.target.label_column, self.target.shown(self.labels)
        for fold in range(len(self)):
            for person in self.split(fold)[1]:
                yield self.name(fold) | {"id": self.ids[person], column: shown[person]}


@dataclass(frozen=True)
class Person(Member):
    id: str = ""


Family = list[Person]


def families_of(people: dict[str, Member]) -> list[Family]:
    """Those who share a family or a brain, also by way of others."""
    leaders: dict[tuple[str, str], tuple[str, str]] = {}

    def leader(key: tuple[str, str]) -> tuple[str, str]:
        while leaders.setdefault(key, key) != key:
            key = leaders[key]
        return key

    for id_, member in people.items():
        for kind, name in (("family", member.family), ("brain", member.same_brain)):
            if name:
                leaders[leader(("id", id_))] = leader((kind, name))
    families: dict[tuple[str, str], Family] = {}
    for id_, member in people.items():
        families.setdefault(leader(("id", id_)), []).append(Person(**vars(member), id=id_))
    return list(families.values())


def _ids(families: list[Family]) -> list[str]:
    return [person.id for family in families for person in family]


def _labels(families: list[Family]) -> Array:
    return np.array([person.label for family in families for person in family])


def _stratify(families: list[Family], count: int, salt: str, target: Target) -> list[list[Family]]:
    """Deal each family to the fold with the fewest like it: by stratum and site, then by stratum.

    Strata follow from these people's labels alone, so inner folds know no held-out label.
    """
    stratum = dict(zip(_ids(families), target.strata(_labels(families)).tolist()))

    def kinds(family: Family) -> list[tuple[int, str]]:
        return sorted((stratum[person.id], person.site) for person in family)

    def order(family: Family) -> tuple[object, ...]:
        draw = hashlib.sha256(f"{salt} {min(person.id for person in family)}".encode()).digest()
        return -len(family), kinds(family), draw

    folds: list[list[Family]] = [[] for _ in range(count)]
    tallies: list[Counter[object]] = [Counter() for _ in range(count)]
    for family in sorted(families, key=order):
        at_sites, strata = kinds(family), [stratum[person.id] for person in family]
        crowding = [
            (sum(tally[kind] for kind in at_sites), sum(tally[s] for s in strata), tally.total())
            for tally in tallies
        ]
        emptiest = crowding.index(min(crowding))
        folds[emptiest].append(family)
        tallies[emptiest].update([*at_sites, *strata])
    return folds


def _split(
    families: list[Family], scheme: int | str, salt: str, target: Target
) -> list[list[Family]]:
    if scheme == "loo":
        return [[family] for family in families]
    return _stratify(families, int(scheme), salt, target)


def _sites(people: dict[str, Member]) -> list[str]:
    declared = {id_: replace(member, same_brain=member.person) for id_, member in people.items()}
    for family in families_of(declared):
        if len(sites := {person.site for person in family}) > 1 or "" in sites:
            who = " and ".join(person.id for person in family)
            raise StudyError(
                f"outer: site needs one known site per person and family, which {who} lack. "
                "Complete the site column, list them in exclude.ids, or use k folds."
            )
    if len(sites := {member.site for member in people.values()}) < 2:
        raise StudyError("outer: site needs two sites or more. Use k folds.")
    return sorted(sites)


def _outer_folds(
    people: dict[str, Member], scheme: int | str, salt: str, target: Target
) -> Iterator[tuple[list[str], list[Family]]]:
    """Each fold's held-out ids, and the families that train: those with nobody held out."""
    families = families_of(people)
    if scheme == "site":
        folds = [[id_ for id_ in people if people[id_].site == site] for site in _sites(people)]
    else:
        folds = list(map(_ids, _split(families, scheme, salt, target)))
    for held_out in folds:
        away = set(held_out)
        yield held_out, [family for family in families if away.isdisjoint(_ids([family]))]


def _unrelated(families: list[Family], target: Target) -> dict[str, int]:
    """How many families have someone in each group."""
    family_of = np.repeat(np.arange(len(families)), list(map(len, families)))
    members = target.members(_labels(families))
    return {name: len(set(family_of[among].tolist())) for name, among in members.items()}


def _require_enough(families: list[Family], level: str, scheme: int | str, target: Target) -> None:
    needed = scheme if isinstance(scheme, int) else 2
    where = "the contrast" if level == "outer" else "a training set"
    for group, count in _unrelated(families, target).items():
        if count < needed:
            lack = f" in each group, and {where} has {count} in '{group}'"
            if target.column:
                lack = f" who have a {target.column}, and {where} has {count}"
            raise StudyError(
                f"cv.{level}: {scheme} needs {needed} unrelated people{lack}. Use fewer folds, or "
                "see the exclusions in subjects.tsv."
            )


def included_of(screened: dict[str, Record]) -> Included:
    """From what screening says of each person."""
    return {id_: row.get("same_person_as", id_) for id_, row in screened.items() if row["included"]}


def included_ids(cohort_summary: str | Path) -> Included:
    return included_of(read_json(cohort_summary)["people"])


def among(included: Included, contrast: Contrast) -> dict[str, Member]:
    """The contrast's people whom screening has kept."""
    return {
        id_: replace(member, same_brain=member.person or first)
        for id_, first in included.items()
        if (member := contrast.people.get(id_))
    }


def numbered(names: Sequence[Hashable]) -> Array:
    """Equal numbers for equal names, from 0 in the order in which they first occur."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names])


def make_folds(included: Included, design: Design, final: bool = False) -> Folds:
    contrast, cv = design.contrast, design.cv
    people, target = among(included, contrast), target_of(contrast.target)
    places = {id_: place for place, id_ in enumerate(people)}
    families = families_of(people)
    _require_enough(families, "outer", cv.outer, target)
    repeats, inner = [], []

    def add(repeat: int, fold: int, held_out: list[str], training: list[Family]) -> None:
        if cv.inner != 1:
            _require_enough(training, "inner", cv.inner, target)
        assignment = np.full(len(people), SET_ASIDE, np.int16)
        assignment[[places[id_] for id_ in held_out]] = HELD_OUT
        salt = f"{contrast.seed} {repeat} {fold}"
        for number, members in enumerate(_split(training, cv.inner, salt, target)):
            assignment[[places[id_] for id_ in _ids(members)]] = number
        repeats.append(repeat)
        inner.append(assignment)

    for repeat in range(cv.repeats):
        outer = _outer_folds(people, cv.outer, f"{contrast.seed} {repeat}", target)
        for fold, (held_out, training) in enumerate(outer):
            add(repeat, fold, held_out, training)
    if final:
        add(cv.repeats, 0, [], families)
    family_of = {person.id: at for at, family in enumerate(families) for person in family}
    return Folds(
        ids=np.array(list(people)),
        rows=np.array([row for row, id_ in enumerate(included) if id_ in people]),
        labels=np.array([member.label for member in people.values()]),
        target=target,
        repeat=np.array(repeats),
        inner=np.array(inner),
        person=numbered([people[id_].person or (id_,) for id_ in people]),
        same_brain=numbered([people[id_].same_brain or (id_,) for id_ in people]),
        family=numbered([family_of[id_] for id_ in people]),
        site=numbered([member.site for member in people.values()]),
    )


def plain_folds(included: Included, contrast: Contrast, most: int = SWEEP_FOLDS) -> Folds:
    """Folds without inner ones, for sweeps and the audit. Tiny groups get fewer."""
    families = families_of(among(included, contrast))
    count = max(2, min(most, *_unrelated(families, target_of(contrast.target)).values()))
    return make_folds(included, Design(contrast, CrossValidation(count, inner=1)))
