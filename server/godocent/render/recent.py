"""Remembers the last few renderings, for as long as the library gives the very same answer."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache

T = TypeVar("T")

_recent: LRUCache[Hashable, tuple[object, Any]] = LRUCache(16)
_lock = threading.Lock()


def rendered(render: Callable[..., T], answer: object, *options: Hashable) -> T:
    """Return `render(answer, *options)`. Answers are frozen, so identity is enough of a key."""
    key = render, id(answer), options
    with _lock:
        known = _recent.get(key)
    result: T = known[1] if known else render(answer, *options)
    with _lock:
        _recent[key] = answer, result  # Holding the answer keeps its id from being reused.
    return result
