"""Outer and inner folds. They depend on the seed and the ids, never on row order."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from boldsift.arrays import Array
from boldsift.evaluation.dealing import (
    Family,
    deal,
    families_of,
    ids_of,
    outer_folds,
    require_enough,
    unrelated,
)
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
    require_enough(families, "outer", cv.outer, target)
    repeats, inner = [], []

    def add(repeat: int, fold: int, held_out: list[str], training: list[Family]) -> None:
        if cv.inner != 1:
            require_enough(training, "inner", cv.inner, target)
        assignment = np.full(len(people), SET_ASIDE, np.int16)
        assignment[[places[id_] for id_ in held_out]] = HELD_OUT
        salt = f"{contrast.seed} {repeat} {fold}"
        for number, members in enumerate(deal(training, cv.inner, salt, target)):
            assignment[[places[id_] for id_ in ids_of(members)]] = number
        repeats.append(repeat)
        inner.append(assignment)

    for repeat in range(cv.repeats):
        outer = outer_folds(people, cv.outer, f"{contrast.seed} {repeat}", target)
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
    count = max(2, min(most, *unrelated(families, target_of(contrast.target)).values()))
    return make_folds(included, Design(contrast, CrossValidation(count, inner=1)))
