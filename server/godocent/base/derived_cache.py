"""Derived values by key: a bounded LRU in memory over SQLite, which processes share."""

from __future__ import annotations

import sqlite3
import threading
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any, NamedTuple, TypeVar

import msgspec
from cachetools import LRUCache

from godocent.base.database import index_file
from godocent.base.stamps import code_stamp

T = TypeVar("T")

FILE_NAME = "docs-2.sqlite"  # Raise the number when the schema changes.
# All that a stored value can come from.
CODE = ("base", "golang", "sources", "project", "features")
SCHEMA = """
CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, stamp TEXT, crc INTEGER, value BLOB);
CREATE TABLE IF NOT EXISTS counters (name TEXT PRIMARY KEY, value INTEGER);
"""
# In encoded bytes; the decoded objects take about five times as much.
MEMORY_BYTES = 1_000_000
ENTRY_OVERHEAD = 100
COUNTS_PER_FLUSH = 2000

_inside_miss = ContextVar("inside_miss", default=False)


class _Held(NamedTuple):
    stamp: str
    value: Any
    size: int


@cache
def _decoder(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(kind)


def _crc(key: str, stamp: str, encoded: bytes) -> int:
    """SQLite notices damage to its own structure only, not a changed letter or a mixed-up row."""
    return zlib.crc32(encoded, zlib.crc32(f"{key}\0{stamp}".encode()))


class DerivedCache:
    """Remembers what is slow to derive. If the database fails, values are derived again."""

    def __init__(self, cache_dir: str) -> None:
        self.database = index_file(cache_dir, FILE_NAME, SCHEMA)
        self._code = code_stamp(*CODE)
        self._memory: LRUCache[str, _Held] = LRUCache(MEMORY_BYTES, lambda held: held.size)
        self._lock = threading.Lock()
        self._turns: dict[str, threading.RLock] = {}
        self._counts: Counter[str] = Counter()

    def memo(
        self, key: str, stamp: str, kind: type[T], derive: Callable[[], T], *, durable: bool = True
    ) -> T:
        """Return the value stored under `key` with this stamp, deriving it once if there is none.

        A value that is not `durable`, such as one from an unsaved buffer, stays in memory only.
        """
        value: T | None = self._recall(key, stamp)
        if value is not None:
            return value
        with self._lock:
            turn = self._turns.setdefault(key, threading.RLock())
        try:
            with turn:
                value = self.get(key, stamp, kind) if durable else self._recall(key, stamp)
                if value is None:
                    with self.deriving():
                        value = derive()
                    self.put(key, stamp, value, durable=durable)
                return value
        finally:
            with self._lock:
                self._turns.pop(key, None)
            if self._counts.total() > COUNTS_PER_FLUSH:
                self.flush()

    @contextmanager
    def deriving(self) -> Iterator[None]:
        """Leave the look-ups that one miss sets off out of the counts."""
        before = _inside_miss.set(True)
        try:
            yield
        finally:
            _inside_miss.reset(before)

    def get(self, key: str, stamp: str, kind: type[T]) -> T | None:
        value: T | None = self._recall(key, stamp)
        return self._read(key, stamp, kind) if value is None else value

    def put(self, key: str, stamp: str, value: object, *, durable: bool = True) -> None:
        encoded = msgspec.msgpack.encode(value)
        self._hold(key, _Held(stamp, value, len(encoded) + ENTRY_OVERHEAD), "misses")
        if durable:
            stamp = f"{self._code} {stamp}"
            with suppress(sqlite3.Error, UnicodeError), self.database.writing() as db:
                row = (key, stamp, _crc(key, stamp, encoded), encoded)
                db.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", row)

    def counts(self) -> tuple[int, int]:
        """Return the hits and misses of all processes that have used this cache."""
        self.flush()
        try:
            with self.database.reading() as db:
                stored = dict(db.execute("SELECT name, value FROM counters"))
        except sqlite3.Error:
            stored = {}
        return stored.get("hits", 0), stored.get("misses", 0)

    def flush(self) -> None:
        """Add this process's hits and misses to the shared counters."""
        with self._lock:
            counts, self._counts = self._counts, Counter()
        if counts:
            with suppress(sqlite3.Error), self.database.writing() as db:
                db.executemany(
                    "INSERT INTO counters VALUES (?, ?) "
                    "ON CONFLICT (name) DO UPDATE SET value = value + excluded.value",
                    counts.items(),
                )

    def close(self) -> None:
        self.flush()
        self.database.close()

    def _recall(self, key: str, stamp: str) -> Any:
        with self._lock:
            held = self._memory.get(key)
            if held is None or held.stamp != stamp:
                return None
            self._counts["hits"] += not _inside_miss.get()
            return held.value

    def _read(self, key: str, stamp: str, kind: type[T]) -> T | None:
        stored = f"{self._code} {stamp}"
        try:
            with self.database.reading() as db:
                query = "SELECT value, crc FROM entries WHERE key = ? AND stamp = ?"
                row = db.execute(query, (key, stored)).fetchone()
            if row is None or not isinstance(row[0], bytes) or row[1] != _crc(key, stored, row[0]):
                return None
            value: T = _decoder(kind).decode(row[0])  # type: ignore[arg-type]
        except (sqlite3.Error, msgspec.DecodeError, UnicodeError):
            return None
        self._hold(key, _Held(stamp, value, len(row[0]) + ENTRY_OVERHEAD), "hits")
        return value

    def _hold(self, key: str, held: _Held, outcome: str) -> None:
        with self._lock:
            self._counts[outcome] += not _inside_miss.get()
            # One huge value must still fit, or it would be decoded for every request.
            self._memory[key] = held._replace(size=min(held.size, MEMORY_BYTES // 4))
