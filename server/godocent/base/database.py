"""A SQLite file that many threads and processes share, and that may be lost at any time."""

from __future__ import annotations

import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import msgspec

from godocent.base.errors import StorageError

T = TypeVar("T")

EACH = "(SELECT value FROM json_each(?))"  # Of a list from `as_json`.
BUSY_SECONDS = 10.0
PAGE_CACHE_KIB = 512
DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
UNWRITABLE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY)
# A temporary database that never spills needs no disk at all.
IN_MEMORY = "PRAGMA journal_mode = MEMORY; PRAGMA cache_size = -2000000;"
ATTEMPTS = 4
_PRIVATE = -1  # In place of an inode.


class Lost(Exception):
    """The database was cleared or replaced in the middle of some work."""


class Damaged(Exception):
    """A row is not what was written. SQLite notices damage to its own structure only."""


class Database:
    """Holds derived data only, so a damaged file is deleted and started again.

    The statement that meets the damage raises sqlite3.Error; the next one finds an empty database.
    Where the folder cannot be written, the data lives in a private temporary database.
    """

    def __init__(self, path: str, schema: str) -> None:
        self.path = path
        self._schema = schema
        self._lock = threading.Lock()
        self._idle: list[sqlite3.Connection] = []
        self._identity: int | None = None
        self._private: sqlite3.Connection | None = None
        self._is_in_memory = False
        self._private_turn = threading.RLock()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Lend a connection in autocommit mode."""
        connection, identity = self._borrow()
        if identity == _PRIVATE:
            with self._private_turn:
                yield connection
            return
        try:
            yield connection
        except sqlite3.DatabaseError as error:
            if _is_damage(error) and identity == self._inode():
                self.delete()
            raise
        finally:
            with self._lock:
                if identity == self._identity:
                    self._idle.append(connection)
                else:
                    connection.close()

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """Lend a connection that sees the database as it is at one moment."""
        with self.reading() as connection:
            connection.execute("BEGIN")
            try:
                yield connection
            finally:
                connection.rollback()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Lend a connection inside one write transaction."""
        with self.reading() as connection:
            # A deferred transaction that upgrades to a writer fails instead of waiting.
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                yield connection

    def retrying(self, work: Callable[[], T], what: str = "the index") -> T:
        """Do work that can start from nothing: again after a loss, and in memory on a full disk."""
        for _ in range(ATTEMPTS):
            try:
                return work()
            except Lost as error:
                failure = str(error)
            except (sqlite3.Error, Damaged, msgspec.DecodeError, UnicodeDecodeError) as error:
                failure = str(error)
                if "no such module" in failure:
                    break
                if _code(error) in UNWRITABLE:
                    self._go_private()
                elif _code(error) != sqlite3.SQLITE_BUSY:
                    self.delete()
        raise StorageError(f"{what} cannot be used: {failure}", "Run `godocent doctor`.")

    def close(self) -> None:
        """Let go of the file. A connection that is lent out closes when it comes back."""
        with self._lock:
            self._drop_connections()

    def delete(self) -> None:
        with self._lock:
            self._drop_connections()
            was_private, self._private = self._private, None
        if not was_private:
            self._unlink()

    def _go_private(self) -> None:
        with self._lock:
            self._drop_connections()
            if not (self._private and self._is_in_memory):
                self._private, self._is_in_memory = self._open("", IN_MEMORY), True

    def _unlink(self) -> None:
        for suffix in ("-wal", "-shm", ""):
            with suppress(OSError):
                os.unlink(self.path + suffix)

    def _drop_connections(self) -> None:
        self._identity = None
        while self._idle:
            self._idle.pop().close()

    def _inode(self) -> int | None:
        try:
            return os.stat(self.path).st_ino
        except OSError:
            return None

    def _borrow(self) -> tuple[sqlite3.Connection, int | None]:
        with self._lock:
            if self._private:
                return self._private, _PRIVATE
            if self._inode() != self._identity:  # Deleted or replaced by another process.
                self._drop_connections()
            if self._idle:
                return self._idle.pop(), self._identity
            try:
                connection = self._open_shared()
            except (OSError, sqlite3.Error):
                self._private, self._is_in_memory = self._open(""), False
                return self._private, _PRIVATE
            self._identity = self._inode()
            return connection, self._identity

    def _open_shared(self) -> sqlite3.Connection:
        deadline = time.monotonic() + BUSY_SECONDS
        deleted = False
        while True:
            os.makedirs(os.path.dirname(self.path), exist_ok=True)
            try:
                return self._open(self.path)
            except sqlite3.DatabaseError as error:
                # Processes that race to create the file see "locked" despite the timeout.
                racing = _code(error) == sqlite3.SQLITE_BUSY
                if _is_damage(error) and not deleted:
                    self._unlink()
                    deleted = True
                elif racing and time.monotonic() < deadline:
                    time.sleep(0.01)
                else:
                    raise

    def _open(self, path: str, pragmas: str = "") -> sqlite3.Connection:
        connection = sqlite3.connect(
            path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                f"PRAGMA cache_size = -{PAGE_CACHE_KIB}; {pragmas} {self._schema}"
            )
        except BaseException as error:
            connection.close()
            if isinstance(error, UnicodeDecodeError):  # SQLite's message quotes the schema.
                raise sqlite3.DatabaseError("Could not decode the schema") from None
            raise
        return connection


class Store:
    """An index in the cache that starts again, on a new file or in memory, whenever it fails."""

    def __init__(
        self, cache_dir: str, file_name: str, schema: str, what: str = "the search index"
    ) -> None:
        self.database = index_file(cache_dir, file_name, schema)
        self._what = what

    def retrying(self, work: Callable[[], T]) -> T:
        return self.database.retrying(work, self._what)


def index_file(cache_dir: str, name: str, schema: str) -> Database:
    """Return a database of the cache. Its owner's `close` must close it."""
    return Database(os.path.join(cache_dir, "index", name), schema)


def as_json(values: Iterable[object]) -> str:
    """Return a list as one SQL parameter, for `json_each`."""
    return msgspec.json.encode(list(values)).decode()


def unpacked(data: bytes | None) -> bytes:
    """Undo `zlib.compress`, whose format has a checksum."""
    try:
        return zlib.decompress(data)  # type: ignore[arg-type]
    except (zlib.error, TypeError):
        raise Damaged("a row has changed") from None


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    # A file that was emptied, or whose schema was garbled, is still a valid database.
    if str(error).startswith(("no such table", "no such column", "Could not decode")):
        return True
    return _code(error) in DAMAGED


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
