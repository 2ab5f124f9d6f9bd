"""The one exception that is the user's to fix."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class StudyError(Exception):
    """A problem with the config or the data. It is shown without a traceback."""


@contextmanager
def about(topic: str) -> Iterator[None]:
    """Name the cohort, subject or analysis in any StudyError raised inside."""
    try:
        yield
    except StudyError as error:
        raise StudyError(f"{topic}: {error}") from None


def listing(names: Iterable[object], most: int = 8) -> str:
    shown = [str(name) for name in names]
    more = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def nearest(name: object, known: Iterable[str]) -> str:
    """A sentence that offers the known name closest to a mistyped one."""
    spelled = {option.casefold(): option for option in known}
    close = difflib.get_close_matches(str(name).casefold(), spelled, n=1, cutoff=0.5)
    if close:
        return f"Did you mean '{spelled[close[0]]}'?"
    return f"The choices are: {listing(spelled.values(), 20) or 'none'}."
