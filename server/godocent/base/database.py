"""A SQLite file that many threads and processes share, and that may be lost at any time."""

from __future__ import annotations

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

BUSY_SECONDS = 10.0
PAGE_CACHE_KIB = 512
DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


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
        self._private_turn = threading.RLock()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Lend a connection in autocommit mode."""
        connection, identity = self._borrow()
        if connection is self._private:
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
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Lend a connection inside one write transaction."""
        with self.reading() as connection:
            # A deferred transaction that upgrades to a writer fails instead of waiting.
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                yield connection

    def close(self) -> None:
        with self._lock:
            self._drop_connections()

    def delete(self) -> None:
        self.close()
        self._unlink()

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
                return self._private, None
            if self._inode() != self._identity:  # Deleted or replaced by another process.
                self._drop_connections()
            if self._idle:
                return self._idle.pop(), self._identity
            try:
                connection = self._open_shared()
            except (OSError, sqlite3.Error):
                self._private = self._open("")
                return self._private, None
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

    def _open(self, path: str) -> sqlite3.Connection:
        connection = sqlite3.connect(
            path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                f"PRAGMA cache_size = -{PAGE_CACHE_KIB}; {self._schema}"
            )
        except BaseException as error:
            connection.close()
            if isinstance(error, UnicodeDecodeError):  # SQLite's message quotes the schema.
                raise sqlite3.DatabaseError("Could not decode the schema") from None
            raise
        return connection


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    # A file that was emptied, or whose schema was garbled, is still a valid database.
    if str(error).startswith(("no such table", "no such column", "Could not decode")):
        return True
    return _code(error) in DAMAGED


def _code(error: sqlite3.DatabaseError) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
