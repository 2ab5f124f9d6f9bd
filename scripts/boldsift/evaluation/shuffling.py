"""Shuffled labels that keep what ties people together: sites, families and one person's rows."""

from dataclasses import replace

import numpy as np

from boldsift.evaluation.folds import Family, Person, families_of
from boldsift.settings.fitting import Member

Rows = list[Person]  # one person's, with one label


def _persons(family: Family) -> list[Rows]:
    rows: dict[tuple[str, float], Rows] = {}
    for row in family:
        rows.setdefault((row.same_brain or row.id, row.label), []).append(row)
    return list(rows.values())


def shuffled(
    people: dict[str, Member], seed: list[int], within_site: bool = True
) -> dict[str, Member]:
    """Whole families trade labels with others of their shape, and like members among them."""
    rng = np.random.default_rng(seed)

    def shape(rows: Rows) -> tuple[str, ...]:
        return tuple(sorted(row.site if within_site else "" for row in rows))

    alike: dict[tuple[tuple[str, ...], ...], list[list[Rows]]] = {}
    for family in families_of(dict(sorted(people.items()))):
        persons = sorted(_persons(family), key=shape)
        alike.setdefault(tuple(map(shape, persons)), []).append(persons)
    result = {}
    for families in alike.values():
        for persons, at in zip(families, rng.permutation(len(families))):
            donors = sorted(families[at], key=lambda rows: (shape(rows), rng.random()))
            for rows, donor in zip(persons, donors):
                for row in rows:
                    result[row.id] = replace(people[row.id], label=donor[0].label)
    return result
