"""The memory of failures, so that what has just failed is not waited for again."""

from __future__ import annotations

import threading
import time
from collections.abc import Hashable

from cachetools import LRUCache

from godocent.base.errors import GodocentError

MAX_FAILURES = 1024


class Failures:
    """The last failure of each key, which is recent for `seconds`. Safe between threads."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._lock = threading.Lock()
        self._noted: LRUCache[Hashable, tuple[float, GodocentError]] = LRUCache(MAX_FAILURES)

    def note(self, key: Hashable, error: GodocentError) -> None:
        with self._lock:
            self._noted[key] = time.monotonic(), _bare(error)

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._noted.pop(key, None)

    def recent(self, key: Hashable, since: float = 0.0) -> GodocentError | None:
        """Return the failure if it is recent, and no older than the monotonic time `since`."""
        return self._after(key, max(since, time.monotonic() - self._seconds))

    def last(self, key: Hashable) -> GodocentError | None:
        """Return the failure however old it is, unless it was forgotten."""
        return self._after(key, float("-inf"))

    def _after(self, key: Hashable, earliest: float) -> GodocentError | None:
        with self._lock:
            when, error = self._noted.get(key, (0.0, None))
        return _bare(error) if error and when >= earliest else None


def _bare(error: GodocentError) -> GodocentError:
    """Copy an error without its traceback, whose frames would keep a whole request alive."""
    copy = type(error).__new__(type(error), *error.args)
    vars(copy).update(vars(error))
    return copy
