"""People joined into families, and whole families dealt into stratified folds."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from boldsift.arrays import Array
from boldsift.errors import StudyError
from boldsift.evaluation.targets import Target
from boldsift.settings.fitting import Member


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


def ids_of(families: list[Family]) -> list[str]:
    return [person.id for family in families for person in family]


def _labels(families: list[Family]) -> Array:
    return np.array([person.label for family in families for person in family])


def _stratify(families: list[Family], count: int, salt: str, target: Target) -> list[list[Family]]:
    """Deal each family to the fold with the fewest like it: by stratum and site, then by stratum.

    Strata follow from these people's labels alone, so inner folds know no held-out label.
    """
    stratum = dict(zip(ids_of(families), target.strata(_labels(families)).tolist()))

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


def deal(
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


def outer_folds(
    people: dict[str, Member], scheme: int | str, salt: str, target: Target
) -> Iterator[tuple[list[str], list[Family]]]:
    """Each fold's held-out ids, and the families that train: those with nobody held out."""
    families = families_of(people)
    if scheme == "site":
        folds = [[id_ for id_ in people if people[id_].site == site] for site in _sites(people)]
    else:
        folds = list(map(ids_of, deal(families, scheme, salt, target)))
    for held_out in folds:
        away = set(held_out)
        yield held_out, [family for family in families if away.isdisjoint(ids_of([family]))]


def unrelated(families: list[Family], target: Target) -> dict[str, int]:
    """How many families have someone in each group."""
    family_of = np.repeat(np.arange(len(families)), list(map(len, families)))
    members = target.members(_labels(families))
    return {name: len(set(family_of[among].tolist())) for name, among in members.items()}


def require_enough(families: list[Family], level: str, scheme: int | str, target: Target) -> None:
    needed = scheme if isinstance(scheme, int) else 2
    where = "the contrast" if level == "outer" else "a training set"
    for group, count in unrelated(families, target).items():
        if count < needed:
            lack = f" in each group, and {where} has {count} in '{group}'"
            if target.column:
                lack = f" who have a {target.column}, and {where} has {count}"
            raise StudyError(
                f"cv.{level}: {scheme} needs {needed} unrelated people{lack}. Use fewer folds, or "
                "see the exclusions in subjects.tsv."
            )
