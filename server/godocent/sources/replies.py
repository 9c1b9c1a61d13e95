"""Service replies, kept on disk as they came, so that an outage loses nothing.

Each is one file under <cache>/replies/<group>/: a line of JSON with the URL, status and content
type, then the body. The file's modification time says when it was fetched.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import msgspec

from godocent.budget import Budget, Loads
from godocent.config import Settings, redact
from godocent.errors import Cancelled, GodocentError, NetworkError, Timeout
from godocent.files import write_atomically
from godocent.sources.http import DEFAULT_LIMIT, Http

FOREVER = float("inf")
ABSENT = (404, 410)
# After a failure, stale replies are served for this long without asking again.
OUTAGE_SECONDS = 5.0
# How long a request waits for a fresh reply when it has a stale one to give.
STALE_WAIT_SECONDS = 3.0


class StoredReply(NamedTuple):
    status: int
    body: bytes
    content_type: str
    fetched: float  # Seconds since the epoch.
    stale: bool = False  # True if it is past its time and the service could not be asked.


class _Head(msgspec.Struct):
    url: str
    status: int
    content_type: str
    size: int


class Replies:
    def __init__(self, settings: Settings, http: Http, loads: Loads | None = None) -> None:
        self._settings = settings
        self._http = http
        self._loads = loads or Loads()
        self._folder = os.path.join(settings.cache_dir, "replies")
        self._failed_at: dict[str, float] = {}

    def get(
        self,
        url: str,
        budget: Budget,
        *,
        ttl: float | None = None,
        group: str = "service",
        limit: int = DEFAULT_LIMIT,
        what: str | None = None,
        check: Callable[[StoredReply], object] | None = None,
    ) -> StoredReply:
        """Return the reply to `url`: from disk if it is younger than `ttl`, else from the service.

        Replies with status 200, 404 and 410 are kept; the last two for a short time only.
        `check` may raise a GodocentError to refuse a new 200 reply, such as a login page. When
        the service fails, an old 200 reply comes back marked stale; without one the error is
        raised, as is Pending(what) if the budget ends first.
        """
        ttl = self._settings.cache_ttl if ttl is None else ttl
        old = self.stored(url, group)
        if old:
            lifetime = ttl if old.status == 200 else min(ttl, self._settings.lookup_ttl)
            if abs(time.time() - old.fetched) < lifetime:
                return old
        stale = old._replace(stale=True) if old and old.status == 200 else None
        if stale:
            if time.monotonic() < self._failed_at.get(group, -FOREVER) + OUTAGE_SECONDS:
                return stale
            budget.check()
            left = budget.remaining()
            budget = Budget(STALE_WAIT_SECONDS if left is None else min(left, STALE_WAIT_SECONDS))

        def fetch(inner: Budget) -> StoredReply:
            try:
                return self._fetch(url, group, limit, check, inner)
            except (NetworkError, Timeout):
                self._failed_at[group] = time.monotonic()
                raise

        try:
            reply = self._loads.run(("reply", url), what or redact(url), fetch, budget)
        except GodocentError as error:
            if stale is None or isinstance(error, Cancelled):
                raise
            return stale
        return stale if stale and reply.status in (401, 403, 407) else reply

    def stored(self, url: str, group: str = "service") -> StoredReply | None:
        """Return what is on disk, however old; a damaged file counts as absent."""
        try:
            with open(self._path(url, group), "rb") as file:
                head = msgspec.json.decode(file.readline(), type=_Head)
                body, fetched = file.read(), os.fstat(file.fileno()).st_mtime
        except (OSError, ValueError, msgspec.MsgspecError):
            return None
        if len(body) != head.size:
            return None
        return StoredReply(head.status, body, head.content_type, fetched)

    def expire(self, url: str, group: str = "service") -> None:
        """Make the next `get` ask the service. The reply is kept, in case that fails."""
        self._failed_at.pop(group, None)
        with suppress(OSError):
            os.utime(self._path(url, group), (0, 0))

    def _fetch(
        self,
        url: str,
        group: str,
        limit: int,
        check: Callable[[StoredReply], object] | None,
        budget: Budget,
    ) -> StoredReply:
        status, body, headers = self._http.get(url, budget, limit=limit)
        reply = StoredReply(status, body, headers.get("content-type", ""), time.time())
        if status == 200 and check:
            check(reply)
        if status == 200 or status in ABSENT:
            head = msgspec.json.encode(_Head(redact(url), status, reply.content_type, len(body)))
            with suppress(OSError):  # A full or read-only cache costs only the memory of it.
                write_atomically(self._path(url, group), b"%s\n%s" % (head, body))
        return reply

    def _path(self, url: str, group: str) -> str:
        from hashlib import sha256

        return os.path.join(self._folder, group, sha256(redact(url).encode()).hexdigest()[:32])
