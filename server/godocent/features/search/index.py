"""The symbol index: for each module version a shelf of packages, under one FTS5 table.

A package is written whole or not at all, so an interrupted shelf is taken up where it stopped, and
processes that race share the work. FTS5 only finds rows. Its own ranking would count the words of
every module in the cache, so that one project's results would depend on the others.
"""

from __future__ import annotations

import sqlite3
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import msgspec

from godocent.base.database import Damaged, Lost, Store, as_json
from godocent.features.search.entries import Entry, PackageEntry

FILE_NAME = "symbols-2.sqlite"  # Raise the number when entries or their terms change.
SCHEMA = """
CREATE TABLE IF NOT EXISTS shelf (key TEXT PRIMARY KEY, edition INTEGER, complete INTEGER);
CREATE TABLE IF NOT EXISTS package (
    id INTEGER PRIMARY KEY AUTOINCREMENT, shelf TEXT, path TEXT, stamp TEXT, crc INTEGER, data BLOB,
    UNIQUE (shelf, path));
CREATE TABLE IF NOT EXISTS symbol (id INTEGER PRIMARY KEY, crc INTEGER, data BLOB);
CREATE TABLE IF NOT EXISTS word (term TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE VIRTUAL TABLE IF NOT EXISTS found USING fts5 (
    tokens, content = '', detail = none, columnsize = 0, tokenize = ascii);
"""

# A symbol's number holds its package, its place in that, and its standing, so that the first
# round of ranking reads no row.
STANDING_BITS = 4
PACKAGE_SHIFT = STANDING_BITS + 18
MAX_SYMBOLS = 1 << (PACKAGE_SHIFT - STANDING_BITS)

_ENTRY = msgspec.msgpack.Decoder(Entry)
_PACKAGE = msgspec.msgpack.Decoder(PackageEntry)
_NUMBERS = msgspec.json.Decoder(list[int])


class Shelf(NamedTuple):
    edition: int  # A random number that changes with every write.
    complete: bool


class Indexed(NamedTuple):
    package: PackageEntry
    symbols: Sequence[tuple[int, Entry]]  # Each with its standing.


class SymbolIndex(Store):
    def __init__(self, cache_dir: str) -> None:
        super().__init__(cache_dir, FILE_NAME, SCHEMA)

    @contextmanager
    def reading(self) -> Iterator[Snapshot]:
        with self.database.reading() as connection:
            connection.execute("BEGIN")
            try:
                yield Snapshot(connection)
            finally:
                connection.rollback()

    def store(self, key: str, packages: Sequence[Indexed]) -> None:
        """Add packages to a shelf, in place of those with the same path and another stamp."""
        with self.database.writing() as db:
            for package, symbols in packages:
                query = "SELECT id, stamp FROM package WHERE shelf = ? AND path = ?"
                old = db.execute(query, (key, package.path)).fetchone()
                if old and old[1] == package.stamp:
                    continue  # Another process was quicker.
                if old:
                    _remove(db, old[0])
                _insert(db, key, package, symbols)
            _touch(db, key, complete=False)

    def finish(self, key: str, paths: Collection[str]) -> None:
        """Mark a shelf as complete with just these packages."""
        with self.database.writing() as db:
            stored = dict(db.execute("SELECT path, id FROM package WHERE shelf = ?", (key,)))
            if not stored.keys() >= set(paths):
                raise Lost("packages went missing while it was written")
            for path in stored.keys() - set(paths):
                _remove(db, stored[path])
            _touch(db, key, complete=True)


class Snapshot:
    """The index as it was at one moment."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def shelves(self, keys: Iterable[str]) -> dict[str, Shelf]:
        query = "SELECT * FROM shelf WHERE key IN (SELECT value FROM json_each(?))"
        rows = self._db.execute(query, (as_json(keys),))
        return {key: Shelf(edition, bool(complete)) for key, edition, complete in rows}

    def stamps(self, key: str) -> dict[str, str]:
        return dict(self._db.execute("SELECT path, stamp FROM package WHERE shelf = ?", (key,)))

    def packages(self, key: str) -> dict[int, PackageEntry]:
        rows = self._db.execute("SELECT id, crc, data FROM package WHERE shelf = ?", (key,))
        return {row[0]: _PACKAGE.decode(_checked(*row)) for row in rows}

    def every_package(self) -> Iterator[tuple[str, PackageEntry]]:
        """Yield the packages of all shelves, the newest first, each with its shelf's key."""
        for key, *row in self._db.execute("SELECT shelf, id, crc, data FROM package ORDER BY -id"):
            yield key, _PACKAGE.decode(_checked(*row))

    def holders(self, tokens: Iterable[str], packages: str) -> dict[str, list[int]]:
        """Return the symbols that have each token, within a JSON list of packages."""
        rows = self._db.execute(
            "SELECT token.value, ("
            "  SELECT json_group_array(rowid) FROM found"
            "  WHERE found MATCH '\"' || token.value || '\"'"
            f"  AND rowid >> {PACKAGE_SHIFT} IN (SELECT value FROM json_each(?))"
            ") FROM json_each(?) AS token",
            (packages, as_json(tokens)),
        )
        return {token: _NUMBERS.decode(numbers) for token, numbers in rows}

    def entries(self, numbers: Collection[int]) -> dict[int, Entry]:
        query = "SELECT * FROM symbol WHERE id IN (SELECT value FROM json_each(?))"
        rows = self._db.execute(query, (as_json(numbers),))
        found = {row[0]: _ENTRY.decode(_checked(*row)) for row in rows}
        if len(found) < len(numbers):
            raise Damaged("a symbol is missing")
        return found

    def words(self, start: str) -> list[str]:
        """Return the terms of names and first sentences that start so, in any module."""
        query = "SELECT group_concat(term, ' ') FROM word WHERE term BETWEEN ? AND ?"
        (joined,) = self._db.execute(query, (start, f"{start}\U0010ffff")).fetchone()
        return str(joined or "").split()


def _insert(
    db: sqlite3.Connection, key: str, package: PackageEntry, symbols: Sequence[tuple[int, Entry]]
) -> None:
    insert = "INSERT INTO package (shelf, path, stamp) VALUES (?, ?, ?)"
    number = db.execute(insert, (key, package.path, package.stamp)).lastrowid or 0
    db.execute("UPDATE package SET crc = ?2, data = ?3 WHERE id = ?1", _row(number, package))
    numbered = [
        (number << PACKAGE_SHIFT | place << STANDING_BITS | standing, entry)
        for place, (standing, entry) in enumerate(symbols[:MAX_SYMBOLS])
    ]
    db.executemany("INSERT INTO symbol VALUES (?, ?, ?)", (_row(*each) for each in numbered))
    db.executemany(
        "INSERT INTO found (rowid, tokens) VALUES (?, ?)",
        ((row, entry.tokens(package.place)) for row, entry in numbered),
    )
    words = set(package.place.split())
    for _, entry in symbols:
        words.update(entry.summary.split(), *entry.words)
    insert = "INSERT OR IGNORE INTO word SELECT value FROM json_each(?)"
    db.execute(insert, (as_json(word for word in words if word.isalpha()),))


def _remove(db: sqlite3.Connection, number: int) -> None:
    row = db.execute("SELECT id, crc, data FROM package WHERE id = ?", (number,)).fetchone()
    place = _PACKAGE.decode(_checked(*row)).place
    span = number << PACKAGE_SHIFT, (number + 1 << PACKAGE_SHIFT) - 1
    rows = db.execute("SELECT * FROM symbol WHERE id BETWEEN ? AND ?", span).fetchall()
    db.executemany(
        "INSERT INTO found (found, rowid, tokens) VALUES ('delete', ?, ?)",
        ((row[0], _ENTRY.decode(_checked(*row)).tokens(place)) for row in rows),
    )
    db.execute("DELETE FROM symbol WHERE id BETWEEN ? AND ?", span)
    db.execute("DELETE FROM package WHERE id = ?", (number,))


def _touch(db: sqlite3.Connection, key: str, *, complete: bool) -> None:
    db.execute("INSERT OR REPLACE INTO shelf VALUES (?, random(), ?)", (key, complete))


def _row(number: int, value: object) -> tuple[int, int, bytes]:
    data = msgspec.msgpack.encode(value)
    return number, zlib.crc32(data, number), data


def _checked(number: int, crc: int, data: object) -> bytes:
    if not isinstance(data, bytes) or zlib.crc32(data, number) != crc:
        raise Damaged("a row has changed")
    return data
