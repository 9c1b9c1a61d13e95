"""A search database that starts again, on a new file or in memory, whenever it fails."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Iterable
from typing import TypeVar

import msgspec

from godocent.base.database import Database
from godocent.base.errors import StorageError

T = TypeVar("T")

# A temporary database that never spills needs no disk at all.
IN_MEMORY = "PRAGMA journal_mode = MEMORY; PRAGMA cache_size = -2000000;"
UNWRITABLE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY)
ATTEMPTS = 4


class Lost(Exception):
    """The database was cleared or replaced in the middle of some work."""


class Damaged(Exception):
    """A row is not what was written. SQLite notices damage to its own structure only."""


class Store:
    def __init__(self, cache_dir: str, file_name: str, schema: str) -> None:
        self.database = Database(os.path.join(cache_dir, "index", file_name), schema)
        self._schema = schema

    def retrying(self, work: Callable[[], T]) -> T:
        for _ in range(ATTEMPTS):
            database = self.database
            try:
                return work()
            except Lost as error:
                failure = str(error)
            except (sqlite3.Error, Damaged, msgspec.DecodeError, UnicodeDecodeError) as error:
                failure, code = str(error), getattr(error, "sqlite_errorcode", 0) & 0xFF
                if "no such module" in failure:
                    break
                if code in UNWRITABLE and database is self.database:
                    self.database = Database("", IN_MEMORY + self._schema)
                elif code not in (sqlite3.SQLITE_BUSY, *UNWRITABLE):
                    database.delete()
        raise StorageError(f"the search index cannot be used: {failure}", "Run `godocent doctor`.")


def as_json(values: Iterable[object]) -> str:
    """Return a list as one SQL parameter, for `json_each`."""
    return msgspec.json.encode(list(values)).decode()
