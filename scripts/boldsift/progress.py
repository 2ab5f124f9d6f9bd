"""A line now and then from a long job. Short ones say nothing."""

import sys
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
SECONDS = 30


def progress(items: Sequence[Item], what: str) -> Iterator[Item]:
    started = said = time.monotonic()
    for done, item in enumerate(items):
        if done and (now := time.monotonic()) - said >= SECONDS:
            left, said = (now - started) / done * (len(items) - done) / 60, now
            print(f"{done} of {len(items)} {what}; about {left:.1f} min left.", file=sys.stderr)
        yield item
