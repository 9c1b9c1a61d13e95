"""The Go vulnerability database. Its index is matched here, so no module path is ever sent."""

from __future__ import annotations

import re
import threading
import time
from contextlib import suppress
from datetime import datetime
from typing import TypeVar

import msgspec
from cachetools import TTLCache

from godocent.base.budget import Budget, Loads
from godocent.base.errors import GodocentError, NetworkError, ParseError, Pending
from godocent.base.failures import Failures
from godocent.base.model.origin import STD
from godocent.base.model.vulns import VulnReport
from godocent.base.settings import Settings
from godocent.golang.modules.vulns import Advisory, database_coordinates, is_fixed, match
from godocent.sources.http_cache import FOREVER, STALE_WAIT_SECONDS, HttpCache, StoredReply

T = TypeVar("T")

GROUP = "vulndb"
MEMORY_SECONDS = 30.0  # How long a report, or the failure to get one, is repeated.
PARALLEL = 8

_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")


class _Listed(msgspec.Struct, frozen=True, gc=False):
    id: str
    modified: datetime
    fixed: str = ""  # The last fix, if it covers every later version.


class _Module(msgspec.Struct):
    path: str
    vulns: tuple[_Listed, ...] | None = None


class _Index(msgspec.Struct):
    fetched: float
    modules: dict[str, tuple[_Listed, ...]]


class VulnDb:
    def __init__(self, settings: Settings, replies: HttpCache, loads: Loads) -> None:
        self._settings = settings
        self._replies = replies
        self._loads = loads
        self._index_url = f"{settings.vulndb_url}/index/modules.json"
        self._lock = threading.Lock()
        self._index: _Index | None = None
        self._outage = Failures(MEMORY_SECONDS)
        self._reports: TTLCache[tuple[str, str], VulnReport] = TTLCache(2048, MEMORY_SECONDS)

    def affecting(self, module: str, version: str | None, budget: Budget) -> VulnReport:
        """Return what is known against one version; "std" takes a release such as "go1.26.3".

        Raises Pending only if the budget ends with nothing on disk. The load then goes on.
        """
        if self._settings.vulndb_url is None:
            return VulnReport(False, "GODOCENT_VULNDB_URL is off")
        if module != STD and self._settings.is_private(module):
            return VulnReport(False, "the module is private")
        key = database_coordinates(module, version or "")
        if key is None:
            return VulnReport(False, "it is not a released version")
        with self._lock:
            if report := self._reports.get(key):
                return report
        stored = self._from_disk(*key)
        if stored and not stored.stale:
            return self._keep(key, stored)
        if outage := self._outage.recent(GROUP):
            return stored or _failed(outage)
        if stored:
            budget = budget.within(STALE_WAIT_SECONDS)

        def load(inner: Budget) -> VulnReport:
            try:
                return self._keep(key, self._from_service(*key, inner))
            except GodocentError as error:
                if self._index is None:  # Spare every other module the same wait.
                    self._outage.note(GROUP, error)
                return self._keep(key, stored or _failed(error))

        try:
            return self._loads.run((GROUP, key), "the vulnerability database", load, budget)
        except Pending:
            if stored is None:
                raise
            return stored

    def _keep(self, key: tuple[str, str], report: VulnReport) -> VulnReport:
        with self._lock:
            self._reports[key] = report
        return report

    def _from_disk(self, path: str, version: str) -> VulnReport | None:
        try:
            index = self._index
            if index is None or self._is_old(index):
                reply = self._replies.stored(self._index_url, GROUP)
                if reply is None:
                    return None
                index = self._read_index(reply)
            stale, advisories = self._is_old(index), []
            for listed in _candidates(index, path, version):
                reply = self._replies.stored(self._entry_url(listed), GROUP)
                if reply is None:
                    return None
                advisories.append(_decode(reply, Advisory))
                stale |= self._is_outdated(reply, listed)
        except GodocentError:
            return None
        return VulnReport(True, stale=stale, vulns=match(advisories, path, version))

    def _from_service(self, path: str, version: str, budget: Budget) -> VulnReport:
        reply = self._replies.get(self._index_url, budget, group=GROUP, check=self._read_index)
        candidates = _candidates(self._read_index(reply), path, version)
        replies = []
        for start in range(0, len(candidates), PARALLEL):
            group = candidates[start : start + PARALLEL]
            for listed in group:
                with suppress(Pending):
                    self._entry(listed, budget.no_wait())
            replies += [self._entry(listed, budget) for listed in group]
        advisories = [_decode(each, Advisory) for each in replies]
        stale = any(each.stale for each in (reply, *replies))
        return VulnReport(True, stale=stale, vulns=match(advisories, path, version))

    def _entry(self, listed: _Listed, budget: Budget) -> StoredReply:
        url = self._entry_url(listed)
        old = self._replies.stored(url, GROUP)
        ttl = 0 if old and self._is_outdated(old, listed) else FOREVER
        return self._replies.get(
            url, budget, ttl=ttl, group=GROUP, check=lambda reply: _decode(reply, Advisory)
        )

    def _entry_url(self, listed: _Listed) -> str:
        if not _ID.fullmatch(listed.id):
            raise ParseError(f"its index lists the malformed id {listed.id!r}")
        return f"{self._settings.vulndb_url}/ID/{listed.id}.json"

    def _is_old(self, index: _Index) -> bool:
        return abs(time.time() - index.fetched) >= self._settings.cache_ttl

    def _is_outdated(self, entry: StoredReply, listed: _Listed) -> bool:
        """An entry stays good until the index says that it changed."""
        if entry.status != 200:
            return True
        changed = listed.modified.timestamp()
        if _decode(entry, Advisory).modified.timestamp() >= changed:
            return False
        # A mirror's entries can lag behind its index: ask once, and then not on every call.
        return entry.fetched < max(changed, time.time() - self._settings.cache_ttl)

    def _read_index(self, reply: StoredReply) -> _Index:
        index = self._index
        if index is None or index.fetched != reply.fetched:
            modules = {each.path: each.vulns or () for each in _decode(reply, list[_Module])}
            index = self._index = _Index(reply.fetched, modules)
        return index


def _candidates(index: _Index, path: str, version: str) -> list[_Listed]:
    """The index has a row for each affected range, so it can repeat an id."""
    rows = index.modules.get(path, ())
    return list({row.id: row for row in rows if not is_fixed(version, row.fixed)}.values())


def _failed(error: GodocentError) -> VulnReport:
    return VulnReport(False, f"the vulnerability database failed: {error.cause}")


def _decode(reply: StoredReply, shape: type[T]) -> T:
    if reply.status != 200:
        raise NetworkError(f"it answered HTTP {reply.status}")
    try:
        return msgspec.json.decode(reply.body, type=shape)
    except (ValueError, msgspec.MsgspecError) as error:
        raise ParseError(f"its reply is malformed: {error}") from None
