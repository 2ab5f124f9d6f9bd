"""What a source declares: its config keys, how its files are found, and what they provide."""

from dataclasses import dataclass, field
from typing import ClassVar

from boldsift.errors import Problems, StudyError
from boldsift.formats.tables import Table, read_table
from boldsift.settings.preprocessing import Preprocessing
from boldsift.settings.reading import Provides, View
from boldsift.sources.ids import Ids
from boldsift.sources.timing import Records
from boldsift.storage import Record

Runs = dict[str, list[dict[str, str]]]  # by id, each run's files by role: data, mask, confounds


def described(rules: Record, meaning: str) -> Record:
    """A key's rules, with what the manual says of it."""
    return rules | {"x-meaning": meaning}


TEXT = {"type": "string"}
TEXTS = {"type": "array", "items": TEXT, "minItems": 1}
PATTERN = {"type": "string", "pattern": r"\{id\}", "description": "a file pattern that holds {id}"}
NAME = {
    "type": "string",
    "pattern": "^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$",
    "description": "a name of letters, digits, - and _",
}
VIEWS = {"type": "object", "minProperties": 1, "maxProperties": 16, "propertyNames": NAME}
VISIT = described(TEXT, "Which visit to use, where the pattern has `{visit}` or `ses-` names")
REGIONS = described(
    TEXTS, "Which of the files' regions to use: by place (`1-116`), name (`Frontal_*`) or atlas"
)


@dataclass(frozen=True)
class Search:
    """Whose files are looked for."""

    table: Table
    columns: dict[str, str]  # the table's, by role
    listed: Ids  # everyone in the table
    wanted: set[str]  # those who are not left out already
    confounds: list[str]  # the regressors that denoising asks for
    problems: Problems  # of single people, who are left out until they are mended
    records: Records = field(default_factory=Records)


@dataclass(frozen=True)
class Found:
    runs: Runs
    strays: dict[str, str] = field(default_factory=dict)  # a file, by an id that is in no row
    views: list[View] = field(default_factory=list)
    lacking: dict[str, str] = field(default_factory=dict)  # by id, what a person without runs lacks
    with_unseen_cuts: list[str] = field(default_factory=list)  # ids, of series without a spectrum


@dataclass(frozen=True)
class Source:
    """A subclass's fields are its config keys, of which `key` names the source."""

    key: ClassVar[str]
    provides: ClassVar[Provides]
    rules: ClassVar[Record]  # the JSON Schema of each of its keys
    brings_participants: ClassVar[bool] = False
    stands_beside: ClassVar[bool] = False  # whether it may join another source
    # If jobs make its files: the folder, among the cohort's results, that their paths start at.
    made_in: ClassVar[str] = ""

    @classmethod
    def expand(cls, cohort: Record) -> None:
        """Fill in any of the cohort's other keys that follow from this source."""

    @property
    def has_confounds(self) -> bool:
        return False

    @property
    def view_names(self) -> list[str]:
        return []

    @property
    def preprocessing(self) -> Preprocessing | None:
        """How its scans are to be taken to MNI space, if they are raw."""
        return None

    def participants(self, path: str, id_column: str) -> Table:
        return read_table(path, id_column)

    def find(self, search: Search) -> Found:
        raise NotImplementedError

    def volumes(self, path: str) -> int:
        """How many a run's `data` scan has. A damaged one has 0, and is its own job's to report."""
        from boldsift.formats.images import Scan

        try:
            return Scan(path).length
        except StudyError:
            return 0

    def recorded_tr(self, path: str, search: Search, needed: bool) -> float:
        """Seconds, by the records of a run's `data` file; 0 if there are none."""
        return search.records.tr(path, needed)

    def site_in_name(self, path: str) -> str:
        return ""
