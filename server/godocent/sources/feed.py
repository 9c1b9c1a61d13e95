"""The module index, read as a feed of new releases from a saved cursor."""

from __future__ import annotations

import os
import re
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from urllib.parse import urlencode

import msgspec

from godocent.base.budget import Budget
from godocent.base.errors import NetworkError, ParseError, StorageError, Unavailable
from godocent.base.files import write_atomically
from godocent.base.model.packages import Release
from godocent.base.settings import Settings, redact
from godocent.sources.http import Http

PAGE_SIZE = 2000  # The most that the index gives.
MAX_PAGES = 5

_WORD = re.compile(r"[\w.~+/-]+", re.ASCII)


class _Record(msgspec.Struct, rename="pascal"):
    path: str
    version: str
    timestamp: str


class Cursor(msgspec.Struct, frozen=True):
    since: str
    seen: frozenset[str] = frozenset()  # Releases at exactly that time, which the index repeats.


class Batch(msgspec.Struct, frozen=True):
    releases: tuple[Release, ...]  # Oldest first.
    more: bool  # True if the next poll will have more at once.
    cursor: Cursor


class Feed:
    """Each `reader`, such as a project's folder, has its own cursor and misses nothing."""

    def __init__(
        self, settings: Settings, http: Http, reader: str = "", page_size: int = PAGE_SIZE
    ) -> None:
        self._url = settings.index_url
        self._http = http
        self._page_size = page_size
        name = sha256(repr((redact(self._url or ""), reader)).encode()).hexdigest()[:24]
        self._path = os.path.join(settings.cache_dir, "feed", f"{name}.json")

    def poll(self, budget: Budget) -> Batch:
        """Return what was published since the last `commit`. The first poll starts at now."""
        if self._url is None:
            raise Unavailable("GODOCENT_INDEX_URL is off", "Unset it to follow new releases.")
        cursor = self._cursor()
        since, seen = cursor.since, set(cursor.seen)
        releases: dict[str, Release] = {}
        for _ in range(MAX_PAGES):
            records = self._page(since, budget)
            stuck = True
            for record in records:
                name = f"{record.path}@{record.version}"
                if name in seen:
                    continue
                if record.timestamp != since:
                    since, seen = record.timestamp, set()
                seen.add(name)
                stuck = False
                if _WORD.fullmatch(record.path) and _WORD.fullmatch(record.version):
                    releases[name] = Release(record.path, record.version, record.timestamp)
            more = len(records) >= self._page_size
            if not more:
                break
            if stuck:  # A whole page shares one time, and the index has no other way to page.
                since = _stamp(datetime.fromisoformat(since) + timedelta(microseconds=1))
        return Batch(tuple(releases.values()), more, Cursor(since, frozenset(seen)))

    def commit(self, batch: Batch) -> None:
        """Move past a batch. Call it once the batch is handled; until then, polls repeat it."""
        self._save(batch.cursor)

    def _cursor(self) -> Cursor:
        try:
            with open(self._path, "rb") as file:
                cursor = msgspec.json.decode(file.read(), type=Cursor)
            datetime.fromisoformat(cursor.since)
        except (OSError, ValueError, msgspec.MsgspecError):
            cursor = Cursor(_stamp(datetime.now(UTC)))
            self._save(cursor)
        return cursor

    def _save(self, cursor: Cursor) -> None:
        try:
            write_atomically(self._path, msgspec.json.encode(cursor))
        except OSError as error:
            raise StorageError(f"cannot write {self._path}: {error.strerror}") from None

    def _page(self, since: str, budget: Budget) -> list[_Record]:
        url = f"{self._url}/index?{urlencode({'since': since, 'limit': self._page_size})}"
        reply = self._http.get(url, budget)
        if reply.status != 200:
            hint = "Check GODOCENT_INDEX_URL."
            raise NetworkError(f"{redact(url)} answered HTTP {reply.status}", hint)
        try:
            records = msgspec.json.Decoder(_Record).decode_lines(reply.body)
            start = datetime.fromisoformat(since)
            return [each for each in records if datetime.fromisoformat(each.timestamp) >= start]
        except (ValueError, TypeError, msgspec.MsgspecError) as error:
            raise ParseError(f"the reply of {redact(url)} is malformed: {error}") from None


def _stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
