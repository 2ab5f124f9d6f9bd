"""Match ids however they are spelled."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable

from boldsift.errors import StudyError
from boldsift.formats.text import canonical
from boldsift.names import slug

MOST_COMPARISONS = 20_000


def _bare(text: str) -> str:
    return re.sub(r"^sub-", "", text.strip(), flags=re.IGNORECASE)


class Ids:
    """50952, 0050952 and sub-0050952 are one person, unless the table lists them apart."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._exact = {_bare(id_): id_ for id_ in ids}
        readings = Counter(map(canonical, self._exact))
        self._loose = {
            canonical(bare): id_
            for bare, id_ in self._exact.items()
            if readings[canonical(bare)] == 1
        }

    def match(self, spelling: str) -> str | None:
        bare = _bare(spelling)
        return self._exact.get(bare) or self._loose.get(canonical(bare))


def require_one_spelling(spelled: dict[str, str], id_: str, text: str) -> None:
    """Note how a participant's files spell the id. Files of 01 and of 1 may be two people's."""
    if spelled.setdefault(id_, text) != text:
        raise StudyError(
            f"files for both {spelled[id_]} and {text} match participant {id_}. "
            "List each in the participants table as its files spell it."
        )


def near_misses(lacking: list[str], strays: list[str]) -> dict[str, str]:
    """For ids that have no file: the unclaimed file's id that is spelled most like each."""

    def plain(id_: str) -> str:
        return re.sub(r"[\W_]|(?<!\d)0+(?=\d)", "", _bare(id_).casefold())

    spelled = {plain(id_): id_ for id_ in strays}
    few = len(lacking) * len(strays) <= MOST_COMPARISONS
    found = {}
    for id_ in lacking:
        key = plain(id_)
        close = [key] if key in spelled else []
        if few and not close:
            close = difflib.get_close_matches(key, spelled, 1, 0.75)
        if close:
            found[id_] = spelled[close[0]]
    return found


def subject_folder(id_: str) -> str:
    return f"sub-{slug(_bare(id_))}"
