"""The symbol index: packages by their content, and for each module version a shelf that lists them.

FTS5 finds the packages that have a term, and each package's own postings find its symbols. A
package is written whole or not at all, so an interrupted shelf is taken up where it stopped.
Nothing is counted across the file, so one project's results never depend on another's modules.
"""

from __future__ import annotations

import sqlite3
import time
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import msgspec

from godocent.base.database import EACH, Damaged, Lost, Store, as_json, unpacked
from godocent.base.stamps import code_stamp
from godocent.features.search.entries import Entry, PackageEntry
from godocent.features.search.packing import (
    BLOCK_SHIFT,
    PACKAGE_SHIFT,
    Indexed,
    Packed,
    entries_in,
    pack,
)

FILE_NAME = "symbols-4.sqlite"  # Raise the number when the tables change.
SCHEMA = """
CREATE TABLE IF NOT EXISTS shelf (
    key TEXT PRIMARY KEY, edition INTEGER, complete INTEGER, source TEXT, used INTEGER);
CREATE TABLE IF NOT EXISTS listed (
    shelf TEXT, path TEXT, package INTEGER, PRIMARY KEY (shelf, path)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS listed_package ON listed (package);
CREATE TABLE IF NOT EXISTS package (
    id INTEGER PRIMARY KEY AUTOINCREMENT, stamp TEXT, needs BLOB, bytes INTEGER, crc INTEGER,
    data BLOB, UNIQUE (stamp, needs));
CREATE TABLE IF NOT EXISTS block (id INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE IF NOT EXISTS posting (
    package INTEGER, term TEXT, data BLOB, PRIMARY KEY (package, term)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS vector (
    package INTEGER, model TEXT, data BLOB, UNIQUE (package, model));
CREATE TABLE IF NOT EXISTS word (term TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS token (package INTEGER PRIMARY KEY, data BLOB);
CREATE VIRTUAL TABLE IF NOT EXISTS found USING fts5 (
    tokens, content = '', detail = none, columnsize = 0, tokenize = ascii);
"""
_READERS = "api entries generated mentions packing purposes reading thesaurus usage words"
# What the content of an entry depends on. It ends each shelf's key.
CODE = code_stamp(
    "golang/syntax",
    "base/english.py",
    "features/docs/declarations.py",
    "features/search/purposes.txt",
    *(f"features/search/{name}.py" for name in _READERS.split()),
)
MAX_SEGMENTS = 4
USE_SECONDS = 3600  # How exactly the time of a shelf's last use is kept.

_PACKAGE = msgspec.msgpack.Decoder(PackageEntry)
_NUMBERS = msgspec.json.Decoder(list[int])
_NEEDS = msgspec.json.Decoder(dict[str, str])


class Shelf(NamedTuple):
    edition: int  # A random number that changes with every write.
    complete: bool
    used: int = 0


class Holding(NamedTuple):
    """A shelf, as the cache's pruning sees it."""

    key: str
    source: str  # "module@version" or "std"; empty for a folder, and if other code wrote it.
    used: float
    size: int  # Its share of the file's bytes.


class SymbolIndex(Store):
    def __init__(self, cache_dir: str) -> None:
        super().__init__(cache_dir, FILE_NAME, SCHEMA)

    @contextmanager
    def reading(self) -> Iterator[Snapshot]:
        with self.database.snapshot() as connection:
            yield Snapshot(connection)

    def store(self, key: str, packages: Sequence[Indexed | Packed]) -> None:
        """Add packages to a shelf, in place of those with the same path."""
        rows = [each if isinstance(each, Packed) else pack(each, {}) for each in packages]
        with self.database.writing() as db:
            _list(db, key, {each.package.path: _insert(db, each) for each in rows})

    def share(self, key: str, stamps: Mapping[str, str], paths: Iterable[str]) -> list[str]:
        """List on a shelf the packages that any other has with the same files; return the rest."""
        known = {}
        with self.database.writing() as db:
            for path in (paths := list(paths)):
                query = "SELECT id, needs FROM package WHERE stamp = ?"
                for number, needs in db.execute(query, (stamps[path],)).fetchall():
                    if _NEEDS.decode(needs).items() <= stamps.items():
                        known[path] = number
            _list(db, key, known)
        return [path for path in paths if path not in known]

    def finish(self, key: str, paths: Collection[str], source: str = "") -> None:
        """Mark a shelf as complete with just these packages."""
        with self.database.writing() as db:
            stored = dict(db.execute("SELECT path, package FROM listed WHERE shelf = ?", (key,)))
            if not stored.keys() >= set(paths):
                raise Lost("packages went missing while it was written")
            gone = stored.keys() - set(paths)
            db.execute(
                f"DELETE FROM listed WHERE shelf = ? AND path IN {EACH}", (key, as_json(gone))
            )
            _release(db, map(stored.__getitem__, gone))
            _touch(db, key, complete=True, source=source)

    def compact(self) -> None:
        """Each write adds a segment to FTS5, and a search looks up each term in all of them."""
        with self.database.writing() as db:
            if (
                db.execute("SELECT count(DISTINCT segid) FROM found_idx").fetchone()[0]
                > MAX_SEGMENTS
            ):
                db.execute("INSERT INTO found (found) VALUES ('optimize')")

    def note_use(self, shelves: Mapping[str, Shelf]) -> None:
        now = int(time.time())
        if keys := [key for key, shelf in shelves.items() if shelf.used < now - USE_SECONDS]:
            with self.database.writing() as db:
                db.execute(f"UPDATE shelf SET used = ? WHERE key IN {EACH}", (now, as_json(keys)))

    def store_vectors(self, package: int, model: str, data: bytes) -> None:
        with self.database.writing() as db:
            insert = "INSERT OR IGNORE INTO vector SELECT id, ?, ? FROM package WHERE id = ?"
            if db.execute(insert, (model, data, package)).rowcount:
                db.execute(
                    "UPDATE package SET bytes = bytes + ? WHERE id = ?", (len(data), package)
                )

    def holdings(self) -> list[Holding]:
        with self.database.reading() as db:
            rows = db.execute(
                "SELECT key, source, used, (SELECT total("
                "  bytes / (SELECT count(*) FROM listed AS other WHERE other.package = package.id))"
                " FROM listed JOIN package ON package.id = listed.package WHERE shelf = key)"
                " FROM shelf"
            ).fetchall()
            (pages,), (size,) = (*db.execute("PRAGMA page_count"), *db.execute("PRAGMA page_size"))
        scale = pages * size / (sum(row[3] for row in rows) or 1)
        return [
            Holding(key, source if key.endswith(CODE) else "", used, int(share * scale))
            for key, source, used, share in rows
        ]

    def drop(self, keys: Iterable[str]) -> None:
        """Remove shelves, and give their room back to the disk."""
        for key in keys:
            with self.database.writing() as db:
                db.execute("DELETE FROM shelf WHERE key = ?", (key,))
                rows = db.execute("SELECT package FROM listed WHERE shelf = ?", (key,)).fetchall()
                db.execute("DELETE FROM listed WHERE shelf = ?", (key,))
                _release(db, (number for (number,) in rows))
        with self.database.reading() as db:
            db.execute("INSERT INTO found (found) VALUES ('optimize')")
            db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")


class Snapshot:
    """The index as it was at one moment."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def shelves(self, keys: Iterable[str]) -> dict[str, Shelf]:
        query = f"SELECT key, edition, complete, used FROM shelf WHERE key IN {EACH}"
        rows = self._db.execute(query, (as_json(keys),))
        return {key: Shelf(edition, bool(done), used) for key, edition, done, used in rows}

    def stamps(self, key: str) -> dict[str, str]:
        query = "SELECT path, stamp FROM listed JOIN package ON id = package WHERE shelf = ?"
        return dict(self._db.execute(query, (key,)))

    def packages(self, key: str) -> dict[int, PackageEntry]:
        query = "SELECT id, crc, data FROM listed JOIN package ON id = package WHERE shelf = ?"
        return {
            row[0]: _PACKAGE.decode(_checked(*row[1:])) for row in self._db.execute(query, (key,))
        }

    def every_package(self) -> Iterator[tuple[str, PackageEntry]]:
        """Yield the packages of all shelves, the last used first, each with its shelf's key."""
        for key, crc, data in self._db.execute(
            "SELECT key, crc, data FROM shelf JOIN listed ON shelf = key"
            " JOIN package ON id = package ORDER BY -used, -id"
        ):
            yield key, _PACKAGE.decode(_checked(crc, data))

    def holders(self, tokens: Iterable[str], packages: str = "") -> dict[str, list[int]]:
        """Return the packages that have each token, within a JSON list of them if one is given.

        Several tokens with spaces between stand for any of them.
        """
        rows = self._db.execute(
            "SELECT token.value, ("
            "  SELECT json_group_array(rowid) FROM found"
            """  WHERE found MATCH '"' || replace(token.value, ' ', '" OR "') || '"'"""
            f"  AND (? OR +rowid IN {EACH})"
            ") FROM json_each(?) AS token",
            (not packages, packages or "[]", as_json(tokens)),
        )
        return {token: _NUMBERS.decode(numbers) for token, numbers in rows}

    def postings(
        self, packages: Iterable[int], terms: Iterable[str]
    ) -> dict[int, dict[str, bytes]]:
        query = f"SELECT * FROM posting WHERE package IN {EACH} AND term IN {EACH}"
        found: defaultdict[int, dict[str, bytes]] = defaultdict(dict)
        for package, term, data in self._db.execute(query, (as_json(packages), as_json(terms))):
            found[package][term] = data
        return found

    def entries(self, numbers: Collection[int]) -> dict[int, Entry]:
        blocks = defaultdict(list)
        for number in numbers:
            blocks[number >> BLOCK_SHIFT].append(number)
        found: dict[int, Entry] = {}
        query = f"SELECT * FROM block WHERE id IN {EACH}"
        for block, data in self._db.execute(query, (as_json(blocks),)):
            found.update(entries_in(data, blocks[block]))
        if len(found) < len(numbers):
            raise Damaged("a symbol is missing")
        return found

    def present(self, packages: Iterable[int]) -> set[int]:
        query = f"SELECT id FROM package WHERE id IN {EACH}"
        return {package for (package,) in self._db.execute(query, (as_json(packages),))}

    def embedded(self, packages: Iterable[int], model: str) -> set[int]:
        query = f"SELECT package FROM vector WHERE package IN {EACH} AND model = ?"
        return {package for (package,) in self._db.execute(query, (as_json(packages), model))}

    def vectors(self, packages: Iterable[int], model: str) -> dict[int, bytes]:
        query = f"SELECT package, data FROM vector WHERE package IN {EACH} AND model = ?"
        return dict(self._db.execute(query, (as_json(packages), model)))

    def words(self, start: str) -> list[str]:
        """Return the terms of names and first sentences that start so, in any module."""
        query = "SELECT group_concat(term, ' ') FROM word WHERE term BETWEEN ? AND ?"
        (joined,) = self._db.execute(query, (start, f"{start}\U0010ffff")).fetchone()
        return str(joined or "").split()


def _insert(db: sqlite3.Connection, packed: Packed) -> int:
    identity = packed.package.stamp, msgspec.json.encode(packed.needs, order="sorted")
    if row := db.execute(
        "SELECT id FROM package WHERE (stamp, needs) = (?, ?)", identity
    ).fetchone():
        return int(row[0])  # Another process was quicker.
    data = msgspec.msgpack.encode(packed.package)
    size = len(data) + sum(map(len, packed.blocks)) + 4 * len(packed.tokens)
    insert = "INSERT INTO package VALUES (NULL, ?, ?, ?, ?, ?)"
    number = db.execute(insert, (*identity, size, zlib.crc32(data), data)).lastrowid or 0
    first = number << PACKAGE_SHIFT - BLOCK_SHIFT
    db.executemany("INSERT INTO block VALUES (?, ?)", enumerate(packed.blocks, first))
    db.executemany(f"INSERT INTO posting VALUES ({number}, ?, ?)", packed.postings)
    db.execute("INSERT INTO found (rowid, tokens) VALUES (?, ?)", (number, packed.tokens))
    db.execute(
        "INSERT INTO token VALUES (?, ?)", (number, zlib.compress(packed.tokens.encode(), 1))
    )
    db.execute(
        "INSERT OR IGNORE INTO word SELECT value FROM json_each(?)", (as_json(packed.words),)
    )
    return number


def _list(db: sqlite3.Connection, key: str, packages: dict[str, int]) -> None:
    query = f"SELECT package FROM listed WHERE shelf = ? AND path IN {EACH}"
    before = db.execute(query, (key, as_json(packages))).fetchall()
    rows = ((key, *each) for each in packages.items())
    db.executemany("INSERT OR REPLACE INTO listed VALUES (?, ?, ?)", rows)
    _release(db, (number for (number,) in before))
    # Another process may have finished the shelf meanwhile.
    if {number for (number,) in before} != set(packages.values()):
        _touch(db, key, complete=False)


def _release(db: sqlite3.Connection, numbers: Iterable[int]) -> None:
    """Remove those packages that no shelf lists."""
    for number in numbers:
        if db.execute("SELECT 1 FROM listed WHERE package = ?", (number,)).fetchone():
            continue
        for (tokens,) in db.execute(
            "SELECT data FROM token WHERE package = ?", (number,)
        ).fetchall():
            forget = "INSERT INTO found (found, rowid, tokens) VALUES ('delete', ?, ?)"
            db.execute(forget, (number, unpacked(tokens).decode()))
        shift = PACKAGE_SHIFT - BLOCK_SHIFT
        db.execute(
            "DELETE FROM block WHERE id >= ? AND id < ?", (number << shift, number + 1 << shift)
        )
        for table in ("posting", "token", "vector"):
            db.execute(f"DELETE FROM {table} WHERE package = ?", (number,))
        db.execute("DELETE FROM package WHERE id = ?", (number,))


def _touch(db: sqlite3.Connection, key: str, *, complete: bool, source: str = "") -> None:
    row = key, complete, source, int(time.time())
    db.execute("INSERT OR REPLACE INTO shelf VALUES (?, random(), ?, ?, ?)", row)


def _checked(crc: int, data: object) -> bytes:
    if not isinstance(data, bytes) or zlib.crc32(data) != crc:
        raise Damaged("a row has changed")
    return data
