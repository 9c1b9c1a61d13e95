"""The guides' index: segments of a few dozen pages, each named by a hash of what it holds.

An edit gives one segment a new name, so only that one is read again. A segment never changes,
and is written in one transaction: a crash loses no more than the segment in hand.
"""

from __future__ import annotations

import hashlib
import threading
import zlib
from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import msgspec

from godocent.base.budget import BackgroundBudget, Budget, Loads, Progress, Requests
from godocent.base.database import Lost, as_json, index_file
from godocent.base.errors import GodocentError, InvalidInput
from godocent.base.model.origin import FileTree
from godocent.base.stamps import code_stamp
from godocent.features.guides.files import guide_files
from godocent.features.guides.postings import SEGMENT_PAGES, Entry, Excerpt, Segment
from godocent.features.guides.terms import Token

T = TypeVar("T")

FILE_NAME = "guides-v1.sqlite"  # Raise the number when the tables change.
# What a segment's content depends on. It is a part of each segment's name.
CODE = code_stamp(
    "markdown",
    "base/english.py",
    *(f"features/guides/{name}.py" for name in ("indexer", "postings", "terms")),
)
SCHEMA = """
CREATE TABLE IF NOT EXISTS segment (
    id INTEGER PRIMARY KEY, tree TEXT NOT NULL, siblings INTEGER NOT NULL, entries BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS segment_by_tree ON segment (tree, siblings);
CREATE TABLE IF NOT EXISTS posting (
    segment INTEGER, term TEXT, found BLOB NOT NULL, PRIMARY KEY (segment, term)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS excerpt (
    segment INTEGER, page INTEGER, section INTEGER, data BLOB NOT NULL,
    UNIQUE (segment, page, section));
"""
USUAL_SEGMENT_PAGES = 48
MAX_PAGES = 20_000


class SegmentGone(Lost):
    """Another process replaced a segment, or the cache was cleared, in the middle of a read."""


class GuideIndex:
    def __init__(self, cache_dir: str, loads: Loads, requests: Requests | None = None) -> None:
        self._requests = requests or Requests()
        self._database = index_file(cache_dir, FILE_NAME, SCHEMA)
        self._loads = loads
        self._building = threading.Lock()  # One at a time: more would add memory and no speed.

    def close(self) -> None:
        self._database.close()

    def retrying(self, work: Callable[[], T]) -> T:
        """Do work that starts from `segments`, again if the index is lost under it."""
        return self._database.retrying(work, "the index of guides")

    def segments(
        self, label: str, place: str, tree: FileTree, module: bool, budget: Budget
    ) -> tuple[int, ...]:
        """Bring a tree's segments up to date. They replace those last seen at the same place."""
        key = _printable(tree.key or f"{module}:{place}")
        with self._database.reading() as connection:
            query = "SELECT id, siblings FROM segment WHERE tree = ? ORDER BY id"
            stored = dict(connection.execute(query, (key,)).fetchall())
        if tree.key and stored and set(stored.values()) == {_whole(len(stored))}:
            return tuple(stored)
        plan = _plan(key, tree, guide_files(tree, module), label)
        ids = tuple(sorted(plan))
        if tuple(stored) != ids:
            missing = {segment: plan[segment] for segment in plan if segment not in stored}
            self._loads.run(
                ("guides", ids),
                f"the guides of {label}",
                lambda own: self._update(label, key, tree, ids, missing, own),
                budget,
            )
        return ids

    def entries(self, segment: int) -> list[Entry]:
        with self._database.reading() as connection:
            query = "SELECT entries FROM segment WHERE id = ?"
            row = connection.execute(query, (segment,)).fetchone()
        if row is None:
            raise SegmentGone("a segment is missing")
        return msgspec.msgpack.decode(row[0], type=list[Entry])

    def occurrences(
        self, segments: Sequence[int], terms: Iterable[str]
    ) -> dict[str, dict[int, array[int]]]:
        """Return, for each term that occurs, its packed occurrences in each segment."""
        ids, wanted = as_json(segments), as_json(terms)
        found: dict[str, dict[int, array[int]]] = {}
        with self._database.reading() as connection:
            rows = connection.execute(
                "SELECT term, segment, found FROM posting"
                " WHERE segment IN (SELECT value FROM json_each(?))"
                " AND term IN (SELECT value FROM json_each(?))",
                (ids, wanted),
            )
            for term, segment, packed in rows:
                found.setdefault(term, {})[segment] = array("I", packed)
            query = "SELECT count(*) FROM segment WHERE id IN (SELECT value FROM json_each(?))"
            if connection.execute(query, (ids,)).fetchone()[0] != len(set(segments)):
                raise SegmentGone("a segment is missing")
        return found

    def excerpt(self, segment: int, page: int, section: int) -> Excerpt:
        with self._database.reading() as connection:
            query = "SELECT data FROM excerpt WHERE segment = ? AND page = ? AND section = ?"
            row = connection.execute(query, (segment, page, section)).fetchone()
        if row is None:
            raise SegmentGone("a section is missing")
        return msgspec.msgpack.decode(row[0], type=Excerpt)

    def _update(
        self,
        label: str,
        key: str,
        tree: FileTree,
        ids: tuple[int, ...],
        missing: dict[int, list[str]],
        budget: Budget,
    ) -> None:
        title, done = f"Indexing the guides of {label}", 0
        known: dict[str, Token] = {}
        yielding = BackgroundBudget(self._requests)
        total = sum(map(len, missing.values()))
        try:
            for segment, names in missing.items():
                budget.report(Progress(title, done, total, "pages"))
                with self._building:
                    self._store(
                        segment, key, _whole(len(ids)), _build(tree, names, known, yielding)
                    )
                done += len(names)
        finally:
            budget.report(Progress(title, done, total, "pages", finished=True))
        with self._database.writing() as connection:
            rows = connection.execute("SELECT id FROM segment WHERE tree = ?", (key,)).fetchall()
            outdated = [row for row in rows if row[0] not in ids]
            connection.executemany("DELETE FROM segment WHERE id = ?", outdated)
            connection.executemany("DELETE FROM posting WHERE segment = ?", outdated)
            connection.executemany("DELETE FROM excerpt WHERE segment = ?", outdated)

    def _store(self, segment: int, key: str, siblings: int, content: Segment) -> None:
        row = (segment, key, siblings, msgspec.msgpack.encode(content.entries))
        with self._database.writing() as connection:
            insert = "INSERT OR IGNORE INTO segment VALUES (?, ?, ?, ?)"
            if not connection.execute(insert, row).rowcount:
                return  # Another process was quicker.
            connection.executemany(
                "INSERT INTO posting VALUES (?, ?, ?)",
                ((segment, *posting) for posting in sorted(content.postings.items())),
            )
            connection.executemany(
                "INSERT INTO excerpt VALUES (?, ?, ?, ?)",
                ((segment, *excerpt) for excerpt in content.excerpts),
            )


def _whole(count: int) -> int:
    """Say in one number how many segments a tree has, and which code made them."""
    return int(CODE, 16) << 16 | count


def _build(tree: FileTree, names: list[str], known: dict[str, Token], budget: Budget) -> Segment:
    if not names:
        return Segment([], {}, [])
    from godocent.features.guides.indexer import build_segment

    return build_segment(tree, names, known, budget)


def _plan(key: str, tree: FileTree, names: list[str], label: str) -> dict[int, list[str]]:
    """Share the pages out by a hash of their names, so that a new page moves no other."""
    if len(names) > MAX_PAGES:
        raise InvalidInput(f"{label} has more than {MAX_PAGES} guides", "Name a subfolder.")
    buckets: list[list[str]] = [
        [] for _ in range(1 << (len(names) // USUAL_SEGMENT_PAGES).bit_length())
    ]
    for name in names:
        buckets[zlib.crc32(name.encode()) % len(buckets)].append(name)
    groups = [b[n : n + SEGMENT_PAGES] for b in buckets for n in range(0, len(b), SEGMENT_PAGES)]
    plan = {}
    for group in groups or [[]]:
        stamps = () if tree.key else (_stamp(tree, name) for name in group)
        digest = hashlib.blake2b("\0".join([CODE, key, *group, *stamps]).encode(), digest_size=7)
        plan[int.from_bytes(digest.digest())] = group
    return plan


def _stamp(tree: FileTree, name: str) -> str:
    try:
        return tree.stamp(name)
    except GodocentError:
        return ""  # Reading it will say what is wrong.


def _printable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
