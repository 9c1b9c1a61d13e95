"""Tells a hover what becomes of its symbol in a newer version that is already on disk."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING

from cachetools import LRUCache, TTLCache

from godocent.base.errors import Cancelled, GodocentError
from godocent.base.model.declarations import is_exported
from godocent.base.model.origin import STD
from godocent.golang.modules import releases, semver

if TYPE_CHECKING:
    from godocent.base.model.origin import Origin
    from godocent.golang.types.packages import Package, Symbol
    from godocent.project.loader import Session

RESCAN_SECONDS = 5


class ChangeNotices:
    def __init__(self) -> None:
        self._newer: TTLCache[tuple[str, str], str] = TTLCache(500, RESCAN_SECONDS)
        self._said: LRUCache[tuple[object, ...], str] = LRUCache(2000)
        self._lock = threading.Lock()

    def notices(self, session: Session, package: Package, symbol: Symbol | None) -> list[str]:
        package = symbol.package if symbol else package
        origin = package.origin
        if not origin.version or origin.replacement or origin.source == "pkgsite":
            return []
        if symbol and not is_exported(symbol.decl.name):
            return []
        newer = self._newer_on_disk(session, origin, origin.version)
        if not newer:
            return []
        key = package.path, origin.version, newer, session.context, symbol and symbol.name
        with self._lock:
            sentence = self._said.get(key)
        if sentence is None:
            from godocent.features.upgrade.symbol_change import fate_of

            try:
                sentence = fate_of(session, package, symbol, newer)
            except Cancelled:
                raise
            except (GodocentError, RecursionError):
                sentence = ""
            with self._lock:
                self._said[key] = sentence
        return [sentence] if sentence else []

    def _newer_on_disk(self, session: Session, origin: Origin, version: str) -> str:
        with self._lock:
            newer = self._newer.get((origin.module, version))
        if newer is None:
            try:
                on_disk = session.cached_versions(origin.module)
            except GodocentError:
                on_disk = []
            if origin.module == STD:
                newer = next((v for v in on_disk if releases.key(v) > releases.key(version)), "")
            else:
                later = (v for v in on_disk if semver.key(v) > semver.key(version))
                newer = semver.preferred(later) or ""
            with self._lock:
                self._newer[origin.module, version] = newer
        return newer
