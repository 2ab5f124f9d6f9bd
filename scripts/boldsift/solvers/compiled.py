"""numba's compiler, with a cache that jobs on many machines can fill at the same moment."""

import hashlib
from collections.abc import Callable
from typing import Any

from numba import njit
from numba.core.caching import IndexDataCacheFile

# Without approximate division, whose rounding would depend on where small arrays lie in memory.
FAST = {"nnan", "ninf", "nsz", "reassoc", "contract"}


class _KeyedFiles(IndexDataCacheFile):
    """Each variant's file is named after it.

    numba numbers them in an index, so two jobs that compile for different types or processors can
    take the same number, and a later job then loads the wrong machine code.
    """

    def _name(self, key: Any) -> str:
        text = repr([key, self._source_stamp, self._version])
        return self._data_name(int(hashlib.sha256(text.encode()).hexdigest()[:15], 16))

    def save(self, key: Any, data: Any) -> None:
        self._save_data(self._name(key), data)

    def load(self, key: Any) -> Any:
        try:
            return self._load_data(self._name(key))
        except OSError:
            return None


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher = njit(cache=True, **options)(function)
        dispatcher._cache._cache_file.__class__ = _KeyedFiles
        return dispatcher

    return decorate
