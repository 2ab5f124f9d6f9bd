"""The one exception that is the user's to fix."""

import difflib
import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

MOST_LINES = 20


class StudyError(Exception):
    """A problem with the config or the data. It is shown without a traceback."""

    @property
    def lines(self) -> list[str]:
        """One per problem."""
        return str(self).splitlines()

    def brief(self) -> str:
        """For the terminal, where a fault in every subject must not fill the screen."""
        hidden = len(self.lines) - MOST_LINES
        more = [f"... and {hidden} more. `boldsift check` lists them all."] * (hidden > 0)
        return "\n".join(self.lines[:MOST_LINES] + more)


@contextmanager
def about(topic: str) -> Iterator[None]:
    """Name the cohort, subject or analysis in any StudyError raised inside."""
    try:
        yield
    except StudyError as error:
        raise StudyError("\n".join(f"{topic}: {line}" for line in error.lines)) from None


@contextmanager
def full_disk_explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise StudyError(
            "the output's disk is full. Free some space and run again; finished work is kept."
        ) from None


class Problems:
    """Collects what goes wrong in several parts, so that users learn it all in one run."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    @contextmanager
    def about(self, topic: str = "") -> Iterator[None]:
        try:
            yield
        except StudyError as error:
            self.lines += [f"{topic}: {line}" if topic else line for line in error.lines]

    def raise_any(self) -> None:
        if self.lines:
            raise StudyError("\n".join(self.lines))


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
