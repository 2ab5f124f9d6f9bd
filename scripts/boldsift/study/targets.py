"""An analysis's targets, and the people who have each."""

from boldsift.config.types import AnalysisConfig
from boldsift.errors import StudyError, listing
from boldsift.names import require_distinct
from boldsift.settings.targets import Label, TargetSettings
from boldsift.study.cohort import Cohort
from boldsift.study.participants import Person

Labelled = list[tuple[Person, Label]]
TAKEN_FOLDERS = ("figures", "tables")


def targets_of(config: AnalysisConfig) -> dict[str, TargetSettings]:
    """By folder."""
    if config.contrasts and config.targets:
        raise StudyError("give 'contrasts' or 'targets', not both. Make an analysis for each.")
    if not config.contrasts and not config.targets:
        raise StudyError("give 'contrasts' of groups, or 'targets', which are columns of numbers.")
    if config.among and not config.targets:
        raise StudyError(
            "'among' chooses the people of 'targets'. A contrast names its own groups."
        )
    targets = [TargetSettings(groups) for groups in config.contrasts]
    targets += [TargetSettings(config.among, column) for column in config.targets]
    require_distinct(
        (each.column or " against ".join(each.groups), each.folder) for each in targets
    )
    for target in targets:
        if target.folder.casefold() in TAKEN_FOLDERS:
            raise StudyError(f"the folder {target.folder} is the report's. Rename that column.")
    return {target.folder: target for target in targets}


def _group_names(cohort: Cohort, target: TargetSettings) -> dict[str, str]:
    """As the config spells them, by the cohort's spelling."""
    names: dict[str, str] = {}
    for name in target.groups:
        if (other := names.setdefault(cohort.group_named(name), name)) != name:
            raise StudyError(f"'{other}' and '{name}' are the same group.")
    return names


def people_of(cohort: Cohort, target: TargetSettings) -> tuple[Labelled, list[str]]:
    """Those who have the target, with their labels; and the ids of those who lack its number."""
    names = _group_names(cohort, target)
    members = [person for person in cohort.members if not names or person.group in names]
    if not target.column:
        return [(person, target.labels[names[person.group]]) for person in members], []
    numbers = cohort.numbers(cohort.column_of(target.column), members)
    scored: Labelled = [(x, number) for x in members if (number := numbers[x.id]) is not None]
    if len(values := sorted({number for _, number in scored})) < 3:
        among = f" in {listing(target.groups)}" if names else ""
        if not values:
            raise StudyError(f"nobody{among} has a value in the column {target.column}.")
        raise StudyError(
            f"{target.column} is only ever {' or '.join(f'{x:g}' for x in values)}{among}. "
            "To tell groups apart, name it in columns.group and use 'contrasts'."
        )
    return scored, [person.id for person in members if numbers[person.id] is None]
