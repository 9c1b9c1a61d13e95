"""The checksum database that GOSUMDB names. Nothing it says is used without proof."""

from __future__ import annotations

import os
import re
import threading
from contextlib import suppress
from functools import cached_property, partial

from cachetools import LRUCache

from godocent.base.budget import Budget
from godocent.base.errors import ChecksumMismatch, InvalidInput, NetworkError, NotFound, Timeout
from godocent.base.files import text_of, write_atomically
from godocent.base.settings import Settings, redact
from godocent.golang.modules import paths, transparency
from godocent.golang.modules.sums import Sums
from godocent.sources.http import Http
from godocent.sources.http_cache import ABSENT
from godocent.sources.proxy import not_module_data, parse_list
from godocent.sources.trees import read_file

_KEY_FILE = "src/cmd/go/internal/modfetch/key.go"
# That of Go's default database, for a machine with no Go. Its id fits no other name.
_DEFAULT_KEY = "033de0ae+Ac4zctda0e5eza+HJyk9SxEdh+s3Ux18htTTAD8OuAn8"
_REPLY_LIMIT = 2**20


class ChecksumDatabase:
    def __init__(self, settings: Settings, http: Http) -> None:
        self._settings = settings
        self._http = http
        self._url: str | None = None
        self._lock = threading.Lock()
        self._newest: transparency.Head | None = None
        self._tiles: LRUCache[str, bytes] = LRUCache(64)
        self._records: LRUCache[str, Sums] = LRUCache(256)

    def lookup(self, module: str, version: str, budget: Budget) -> Sums:
        """Return the proven go.sum lines of a module version."""
        what = f"{module}@{version}"
        with self._lock:
            if (known := self._records.get(what)) is not None:
                return known
        key = self._identity[0]
        body = self._get(f"lookup/{paths.escape(what)}", budget)
        if body is None:
            raise ChecksumMismatch(
                f"{what} cannot be verified: the checksum database {key.name} does not know it",
                "If the module is private, add it to GOPRIVATE or GONOSUMDB.",
            )
        parts = re.fullmatch(rb"(?s)([0-9]{1,18})\n(.+?\n)\n(.+)", body)
        if parts is None:
            raise not_module_data(f"the checksum database {key.name}")
        try:
            head = transparency.open_head(parts[3], key)
            if not self._tree(head, budget).includes(int(parts[1]), parts[2]):
                raise ValueError("its record is not in the signed tree")
            self._advance(head, parts[3], budget)
        except ValueError as error:
            with self._lock:
                self._tiles.clear()
            raise ChecksumMismatch(
                f"the checksum database {key.name} failed its proof for {what}: {error}",
                "The database, or a proxy in front of it, cannot be trusted.",
            ) from None
        with self._lock:
            record = self._records[what] = Sums(parts[2])
        return record

    @cached_property
    def _identity(self) -> tuple[transparency.Key, str | None]:
        """The database's key, and its address if GOSUMDB gives one."""
        go = self._settings.go
        name, *rest = go.sumdb.split()
        url = rest[0].rstrip("/") if rest else None
        known: dict[str, str] = {}
        if go.goroot and "+" not in name:
            with suppress(NotFound):
                source = text_of(read_file(os.path.join(go.goroot, _KEY_FILE)))
                known = dict(re.findall(r'"([^"\s]+)":\s*"([^"\s]+)"', source))
        if known and name.endswith(".google.cn"):  # Go's own mirror of its default database.
            name, url = next(iter(known)), url or f"https://{name}"
        key = name if "+" in name else known.get(name, f"{name}+{_DEFAULT_KEY}")
        try:
            return transparency.parse_key(key), url
        except ValueError:
            raise InvalidInput(
                f"GOSUMDB ({redact(go.sumdb)}) gives no valid key, and Go has none of that name",
                "Set it to name+id+key, or to off.",
            ) from None

    def _address(self, budget: Budget) -> str:
        key, given = self._identity
        if given:
            return given
        for server in parse_list(self._settings.go.proxy)[0]:
            url = f"{server.url}/sumdb/{key.name}"
            try:
                reply = self._http.get(f"{url}/supported", budget, limit=_REPLY_LIMIT)
                if reply.status == 200:
                    return url
                if reply.status not in ABSENT:
                    raise self._http.refused(url, reply)
            except (NetworkError, Timeout):
                if not server.on_any_error:
                    raise
        return f"https://{key.name}"

    def _get(self, name: str, budget: Budget) -> bytes | None:
        self._url = self._url or self._address(budget)
        reply = self._http.get(f"{self._url}/{name}", budget, limit=_REPLY_LIMIT)
        if reply.status != 200 and reply.status not in ABSENT:
            raise self._http.refused(f"{self._url}/{name}", reply)
        return reply.body if reply.status == 200 else None

    def _tree(self, head: transparency.Head, budget: Budget) -> transparency.Tree:
        return transparency.Tree(head, partial(self._tile, budget))

    def _tile(self, budget: Budget, level: int, index: int, width: int) -> bytes:
        name = transparency.tile_path(level, index, width)
        with self._lock:
            tile = self._tiles.get(name)
        tile = tile or self._get(name, budget)
        if tile is None and width < transparency.TILE_WIDTH:  # It has been filled since.
            tile = self._get(transparency.tile_path(level, index, transparency.TILE_WIDTH), budget)
        if tile is None or len(tile) < width * transparency.HASH_BYTES:
            raise ValueError(f"{name} is missing or cut short")
        with self._lock:
            self._tiles[name] = tile
        return tile

    def _advance(self, head: transparency.Head, note: bytes, budget: Budget) -> None:
        """Prove that `head` and the newest one seen so far are of one log; keep the newer."""
        key = self._identity[0]
        folder = re.sub(r"[^\w.-]", "_", key.name)
        path = os.path.join(self._settings.cache_dir, "sumdb", folder, "latest")
        proven = {head}
        while True:
            with self._lock:
                seen = {self._newest or head}
                with suppress(NotFound, InvalidInput, ValueError):
                    seen.add(transparency.open_head(read_file(path), key))
                if seen <= proven:  # Otherwise a thread or a process saw another meanwhile.
                    self._newest = max(proven)
                    if self._newest == head:
                        with suppress(OSError):
                            write_atomically(path, note)
                    return
            for other in seen - proven:
                older, newer = sorted((other, max(proven)))
                if not self._tree(newer, budget).extends(older):
                    raise ValueError("its tree is not consistent with the one seen earlier")
                proven.add(other)
