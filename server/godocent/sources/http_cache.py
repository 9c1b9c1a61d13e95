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

from godocent.base.budget import Budget, Loads
from godocent.base.errors import GodocentError, NetworkError, Timeout, Unavailable
from godocent.base.failures import Failures
from godocent.base.files import write_atomically
from godocent.base.settings import Settings, redact
from godocent.sources.http import DEFAULT_LIMIT, Http, Reply
from godocent.sources.size_tally import SizeTally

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
    server: str = ""  # See `via` in HttpCache.get.


class _Head(msgspec.Struct):
    url: str
    status: int
    content_type: str
    size: int
    server: str = ""


class HttpCache:
    def __init__(self, settings: Settings, http: Http, loads: Loads | None = None) -> None:
        self._settings = settings
        self.http = http
        self._loads = loads or Loads()
        self._folder = os.path.join(settings.cache_dir, "replies")
        self._outages = Failures(OUTAGE_SECONDS)  # By group.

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
        via: tuple[str, Callable[[Budget], Reply]] | None = None,
    ) -> StoredReply:
        """Return the reply to `url`: from disk if it is younger than `ttl`, else from the service.

        HttpCache with status 200, 404 and 410 are kept; the last two for a short time only.
        `check` may raise a GodocentError to refuse a new 200 reply, such as a login page. When
        the service fails, an old 200 reply comes back marked stale; without one the error is
        raised, as is Pending(what) if the budget ends first.

        With `via`, a server's name and a function that asks it, `url` only names the reply. What
        another server said under that name is then stale.
        """
        ttl = self._settings.cache_ttl if ttl is None else ttl
        server, request = via or ("", lambda inner: self.http.get(url, inner, limit=limit))
        old = self.stored(url, group)
        if old and old.server == server:
            lifetime = ttl if old.status == 200 else min(ttl, self._settings.lookup_ttl)
            if abs(time.time() - old.fetched) < lifetime:
                return old
        # A proxy denies most prefixes of a path; an outage must not make each a new question.
        usable = old and (old.status == 200 or (server and old.server == server))
        stale = old._replace(stale=True) if old and usable else None
        asked = time.monotonic()
        if stale:
            if self._outages.recent(group):
                return stale
            budget = budget.within(STALE_WAIT_SECONDS)

        def fetch(inner: Budget) -> StoredReply:
            try:
                return self._keep(url, group, server, request(inner), check)
            except (NetworkError, Timeout) as error:
                if not isinstance(error, Unavailable):  # One repository is not the whole service.
                    self._outages.note(group, error)
                raise

        try:
            reply = self._loads.run(("reply", url), what or redact(url), fetch, budget)
        except GodocentError as error:
            if stale is None:
                raise
            if time.monotonic() >= asked + STALE_WAIT_SECONDS:
                self._outages.note(group, error)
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
        return StoredReply(head.status, body, head.content_type, fetched, server=head.server)

    def expire(self, url: str, group: str = "service") -> None:
        """Make the next `get` ask the service. The reply is kept, in case that fails."""
        self._outages.forget(group)
        with suppress(OSError):
            os.utime(self._path(url, group), (0, 0))

    def _keep(
        self,
        url: str,
        group: str,
        server: str,
        fresh: Reply,
        check: Callable[[StoredReply], object] | None,
    ) -> StoredReply:
        status, body, kind = fresh.status, fresh.body, fresh.headers.get("content-type", "")
        reply = StoredReply(status, body, kind, time.time(), server=server)
        if status == 200 and check:
            check(reply)
        if status == 200 or status in ABSENT:
            head = msgspec.json.encode(_Head(redact(url), status, kind, len(body), server))
            with suppress(OSError):  # A full or read-only cache costs only the memory of it.
                write_atomically(self._path(url, group), b"%s\n%s" % (head, body))
                SizeTally(self._settings.cache_dir).note(len(head) + len(body) + 1)
        return reply

    def _path(self, url: str, group: str) -> str:
        from hashlib import sha256

        return os.path.join(self._folder, group, sha256(redact(url).encode()).hexdigest()[:32])
