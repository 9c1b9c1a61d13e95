"""Tells a hover that a module has a newer version, without ever making it wait for the network."""

from __future__ import annotations

import threading

from cachetools import TTLCache

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError, Pending
from godocent.base.model.origin import STD
from godocent.golang.modules import semver
from godocent.golang.types.packages import Package, Symbol
from godocent.project.loader import Session

WAIT_SECONDS = 0.004
REMEMBER_SECONDS = 30


class NewerVersions:
    def __init__(self) -> None:
        self._latest: TTLCache[str, str] = TTLCache(500, REMEMBER_SECONDS)
        self._lock = threading.Lock()

    def notices(self, session: Session, package: Package, _: Symbol | None) -> list[str]:
        origin = package.origin
        if origin.version is None or origin.replacement or origin.module == STD:
            return []
        latest = self._look_up(session, origin.module)
        if latest and semver.key(latest) > semver.key(origin.version):
            return [f"A newer version is available: {latest}."]
        return []

    def _look_up(self, session: Session, module: str) -> str:
        with self._lock:
            latest = self._latest.get(module)
        if latest is None:
            try:
                latest = session.loader.locator.latest(
                    session.project, module, Budget(WAIT_SECONDS)
                )
            except Pending:
                return ""
            except GodocentError:
                latest = ""
            with self._lock:
                self._latest[module] = latest
        return latest
