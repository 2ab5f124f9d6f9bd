"""Covariates by name: one of the roles in `columns`, or any column of the participants table."""

import hashlib
import json
from collections import Counter
from contextlib import suppress

import numpy as np

from boldsift.errors import StudyError, listing
from boldsift.formats.text import canonical
from boldsift.settings.features import Covariate
from boldsift.settings.targets import SAME_QUANTITY, Label, TargetSettings
from boldsift.study.cohort import Cohort

ROLES = ("age", "sex", "motion", "site")
CATEGORIES = ("sex", "site")
MOST_CODES = 9
SMALLEST_SITE = 5  # so that every training set, inner ones too, keeps someone of it


def known_roles(cohort: Cohort) -> list[Covariate]:
    """The named ones, and motion if the scans' confounds give it."""
    known = {*cohort.config.columns, *(["motion"] if cohort.has_motion else [])}
    return [covariate(cohort, role) for role in ROLES if role in known]


def _same_column(cohort: Cohort, name: str, other: str) -> bool:
    """Each is a role or a title, in any spelling."""
    titles = [cohort.column_of(name), cohort.column_of(other)]
    if not all(map(cohort.table.has, titles)):
        return False
    return cohort.texts(titles[0]) == cohort.texts(titles[1])


def has_role(cohort: Cohort, name: str, *roles: str) -> bool:
    """Whether a name is one of the roles, or the title of its column."""
    named = [role for role in roles if role in cohort.config.columns]
    return name in roles or any(_same_column(cohort, name, role) for role in named)


def covariate(cohort: Cohort, name: str, text: bool | None = None) -> Covariate:
    """Its values by id; None for motion that is yet to be measured."""
    columns = cohort.config.columns
    if name == "motion" and name not in columns and cohort.has_motion:
        return Covariate(name, False, None)
    if name in ROLES and name not in columns and not cohort.table.has(name):
        raise StudyError(f"the cohort has no {name}. Name its column in columns.{name}.")
    title = cohort.column_of(name)
    if text is None and has_role(cohort, name, *CATEGORIES):
        text = True
    if text is None:  # ages, for one, may come as ranges
        text = name != "motion" and not _mostly_numbers(cohort.texts(title))
    if not text:
        return Covariate(name, False, {**cohort.numbers(title)})
    return Covariate(
        name, True, {id_: canonical(cell) for id_, cell in cohort.texts(title).items()}
    )


def _mostly_numbers(cells: dict[str, str]) -> bool:
    """One typing error must be reported, not turn a measure into categories."""
    filled, numbers = list(filter(None, cells.values())), []
    for cell in filled:
        with suppress(ValueError):
            numbers.append(float(cell.replace(",", ".")))
    return 2 * len(numbers) > len(filled)


def file_name(covariates: list[Covariate]) -> str:
    """Names may be long, or differ only in characters that a file name cannot hold."""
    exact = json.dumps([[column.name, column.text] for column in covariates])
    return "covariates-" + hashlib.sha256(exact.encode()).hexdigest()[:12]


def levels(column: Covariate) -> list[str]:
    return sorted({str(value) for value in (column.values or {}).values() if value})


def require_complete(column: Covariate, ids: list[str]) -> None:
    if column.values and (lacking := [id_ for id_ in ids if column.values[id_] in (None, "")]):
        raise StudyError(
            f"'adjust' needs everyone's {column.name}, which {listing(lacking)} lack. Fill it in, "
            "or list them in exclude.ids."
        )


def require_sizeable(column: Covariate, ids: list[str]) -> None:
    sizes = Counter((column.values or {})[id_] for id_ in ids)
    if small := [f"{site} has {size}" for site, size in sizes.items() if size < SMALLEST_SITE]:
        raise StudyError(
            f"adjust.harmonize needs {SMALLEST_SITE} people of each {column.name}, and "
            f"{listing(small)}. Leave them out with 'where'."
        )


def _is_the_number(column: Covariate, labels: dict[str, Label]) -> bool:
    if column.text or not column.values:
        return False
    pairs = np.array([(column.values[id_], label) for id_, label in labels.items()], float)
    pairs = pairs[~np.isnan(pairs).any(1)]
    if len(pairs) < 3 or not np.ptp(pairs, axis=0).all():
        return False
    return abs(np.corrcoef(pairs.T)[0, 1]) > SAME_QUANTITY


def is_the_target(
    cohort: Cohort, column: Covariate, target: TargetSettings, labels: dict[str, Label]
) -> bool:
    """Whether the labels come from this column, or are its numbers in other units."""
    if column.values and _same_column(cohort, column.name, target.column or "group"):
        return True
    return bool(target.column) and _is_the_number(column, labels)


def _is_a_code(column: Covariate, labels: dict[str, Label]) -> bool:
    """Whether it has few values, each of which goes with one label."""
    if not column.values:
        return False
    pairs = {(column.values[id_], label) for id_, label in labels.items()}
    values = {value for value, _ in pairs}
    return len(pairs) == len(values) <= min(MOST_CODES, len(labels) // 2)


def require_blind(
    cohort: Cohort, column: Covariate, target: TargetSettings, labels: dict[str, Label]
) -> None:
    """Adjusting for the target under another name would write it into held-out features."""
    is_a_code = not has_role(cohort, column.name, "site") and _is_a_code(column, labels)
    if is_a_code or is_the_target(cohort, column, target, labels):
        raise StudyError(
            f"{column.name} tells each person's {target.column or 'group'}, so adjusting for it "
            "would give held-out people's labels to the model. Remove it from 'adjust'."
        )
