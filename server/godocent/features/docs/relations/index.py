"""The stored facts and stubs of packages, by module. All processes share them."""

from __future__ import annotations

import sqlite3
import zlib
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from typing import NamedTuple, TypeVar

import msgspec

from godocent.base.database import EACH, Lost, Store, as_json, unpacked
from godocent.base.stamps import code_stamp
from godocent.features.docs.relations.facts import Facts, TypeFact, UseFact
from godocent.project.indexing import digest

F = TypeVar("F", TypeFact, UseFact)

FILE_NAME = "relations-1.sqlite"
SCHEMA = """
CREATE TABLE IF NOT EXISTS modules (key TEXT PRIMARY KEY, edition TEXT);
CREATE TABLE IF NOT EXISTS packages (id INTEGER PRIMARY KEY, module TEXT, head BLOB);
CREATE INDEX IF NOT EXISTS packages_of_module ON packages (module);
CREATE TABLE IF NOT EXISTS stubs (package INTEGER PRIMARY KEY, stub BLOB);
CREATE TABLE IF NOT EXISTS facts (package INTEGER, key TEXT, facts BLOB);
CREATE INDEX IF NOT EXISTS facts_by_key ON facts (key, package);
CREATE INDEX IF NOT EXISTS facts_of_package ON facts (package);
"""
# What the facts depend on. It ends each module's key.
CODE = code_stamp("golang", "features/docs/relations", "features/docs/declarations.py")


class PackageHead(msgspec.Struct, frozen=True, array_like=True, gc=False):
    path: str
    folder: str
    stamp: str
    name: str = ""  # Empty if the build cannot use the package.
    imports: tuple[str, ...] = ()


class Indexed(NamedTuple):
    head: PackageHead
    stub: bytes
    facts: Facts


_encode = msgspec.msgpack.encode
_head = msgspec.msgpack.Decoder(PackageHead)
_FACTS = {kind: msgspec.msgpack.Decoder(list[kind]) for kind in (TypeFact, UseFact)}  # type: ignore[valid-type]


def edition_of(stamps: dict[str, str]) -> str:
    return digest(sorted(stamps.items()))


class RelationIndex(Store):
    def __init__(self, cache_dir: str) -> None:
        super().__init__(cache_dir, FILE_NAME, SCHEMA, "the index of types")

    @contextmanager
    def reading(self) -> Iterator[Reading]:
        with self.database.snapshot() as db:
            yield Reading(db)

    def store(self, module: str, packages: Iterable[Indexed]) -> None:
        """Add packages. One that was there with another stamp stays until `finish`."""
        with self.database.writing() as db:
            for head, stub, facts in packages:
                number = _number(module, head.path, head.stamp)
                row = number, module, _sealed(_encode(head))
                if db.execute("INSERT OR IGNORE INTO packages VALUES (?, ?, ?)", row).rowcount:
                    db.execute("INSERT INTO stubs VALUES (?, ?)", (number, _sealed(stub)))
                    rows = ((number, key, _sealed(_encode(each))) for key, each in facts.items())
                    db.executemany("INSERT INTO facts VALUES (?, ?, ?)", rows)

    def finish(self, module: str, stamps: dict[str, str]) -> None:
        """Make exactly these packages the module's, all at once."""
        wanted = {_number(module, path, stamp) for path, stamp in stamps.items()}
        with self.database.writing() as db:
            stored = Reading(db).heads(module).keys()
            if wanted - stored:
                raise Lost("the index was emptied meanwhile")
            old = (as_json(stored - wanted),)
            db.execute(f"DELETE FROM packages WHERE id IN {EACH}", old)
            db.execute(f"DELETE FROM stubs WHERE package IN {EACH}", old)
            db.execute(f"DELETE FROM facts WHERE package IN {EACH}", old)
            db.execute("INSERT OR REPLACE INTO modules VALUES (?, ?)", (module, edition_of(stamps)))


class Reading:
    """The index as it was at one moment."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def editions(self, modules: Sequence[str]) -> dict[str, str]:
        """Return the modules that were finished, each with the digest of its packages' stamps."""
        query = f"SELECT key, edition FROM modules WHERE key IN {EACH}"
        return dict(self._db.execute(query, (as_json(modules),)))

    def heads(self, module: str) -> dict[int, PackageHead]:
        rows = self._db.execute("SELECT id, head FROM packages WHERE module = ?", (module,))
        return {number: _head.decode(unpacked(head)) for number, head in rows}

    def stub(self, package: int) -> bytes:
        row = self._db.execute("SELECT stub FROM stubs WHERE package = ?", (package,)).fetchone()
        return unpacked(row[0] if row else None)

    def facts(
        self, keys: Iterable[str], kind: type[F], packages: Container[int]
    ) -> Iterator[tuple[str, int, F]]:
        """Yield what some packages have under any of the keys."""
        query = f"SELECT key, package, facts FROM facts WHERE key IN {EACH}"
        for key, package, facts in self._db.execute(query, (as_json(keys),)).fetchall():
            if package in packages:
                for fact in _FACTS[kind].decode(unpacked(facts)):
                    yield key, package, fact


def _number(module: str, path: str, stamp: str) -> int:
    """The same in every process, so that what one holds in memory is never about another row."""
    name = ascii((module, path, stamp)).encode()
    return int.from_bytes(blake2b(name, digest_size=7).digest())


def _sealed(data: bytes) -> bytes:
    return zlib.compress(data, 1 if len(data) > 1000 else 0)
