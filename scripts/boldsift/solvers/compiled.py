"""numba's compiler, with a cache that jobs on many machines can fill at the same moment."""

import hashlib
from collections.abc import Callable
from typing import Any

import numba

# Without approximate division, whose rounding would depend on where small arrays lie in memory.
FAST = {"nnan", "ninf", "nsz", "reassoc", "contract"}
PRIVATE_PARTS = ("_source_stamp", "_version", "_data_name", "_save_data", "_load_data")


class _KeyedFiles:
    """In place of numba's index of cached files: each variant's file is named after it.

    numba numbers them, so two jobs that compile for different types or processors can take the
    same number, and a later job then loads the wrong machine code.
    """

    def __init__(self, files: Any) -> None:
        self._files = files
        self.flush = files.flush

    def _name(self, key: Any) -> str:
        text = repr([key, self._files._source_stamp, self._files._version])
        return self._files._data_name(int(hashlib.sha256(text.encode()).hexdigest()[:15], 16))

    def save(self, key: Any, data: Any) -> None:
        self._files._save_data(self._name(key), data)

    def load(self, key: Any) -> Any:
        try:
            return self._files._load_data(self._name(key))
        except OSError:
            return None


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(cache=True, **options)(function)
        files = getattr(getattr(dispatcher, "_cache", None), "_cache_file", None)
        if not all(hasattr(files, name) for name in (*PRIVATE_PARTS, "flush")):
            # The compiler is off, or its cache has changed: compiling in each job is slow but safe.
            return numba.njit(**options)(function)
        dispatcher._cache._cache_file = _KeyedFiles(files)
        return dispatcher

    return decorate


def internal(function: Callable[..., Any]) -> Any:
    """For one that only compiled code calls. Without a way in from Python, it compiles sooner."""
    unwrapped = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(fastmath=FAST, error_model="numpy", **unwrapped)(function)


@compiled()
def wake() -> None:
    """The first call of any compiled function sets numba up, which is slow."""
