"""Tells a hover that a module has a newer version, without ever making it wait for the network."""

from __future__ import annotations

import threading

from cachetools import TTLCache

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError, Pending
from godocent.base.model.origin import STD
from godocent.golang.types.packages import Package, Symbol
from godocent.project.loader import Session
from godocent.project.newer import newer_version

WAIT_SECONDS = 0.004
REMEMBER_SECONDS = 30


class NewerVersions:
    def __init__(self) -> None:
        self._latest: TTLCache[tuple[str, str], str] = TTLCache(500, REMEMBER_SECONDS)
        self._lock = threading.Lock()

    def notices(self, session: Session, package: Package, _: Symbol | None) -> list[str]:
        origin = package.origin
        if origin.version is None or origin.replacement or origin.module == STD:
            return []
        newer = self._look_up(session, origin.module, origin.version)
        return [f"A newer version is available: {newer}."] if newer else []

    def _look_up(self, session: Session, module: str, version: str) -> str:
        with self._lock:
            latest = self._latest.get((module, version))
        if latest is None:
            try:
                latest = newer_version(session, module, version, Budget(WAIT_SECONDS)) or ""
            except Pending:
                return ""
            except GodocentError:
                latest = ""
            with self._lock:
                self._latest[module, version] = latest
        return latest
