"""The newer versions of a go.mod's requirements, for code lenses and inlay hints alike."""

from __future__ import annotations

import asyncio
import time
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from pygls.exceptions import JsonRpcException

from godocent.base.model.modfile import Requirement

if TYPE_CHECKING:
    from godocent.lsp.server import Server

CONCURRENT_LOOK_UPS = 3
# In seconds.
FIRST_WAIT = 0.025  # What takes longer comes with a refresh.
LONE_WAIT = 1.0  # For an editor that cannot be told to ask again.
REFRESH_PAUSE = 0.5
REMEMBER = 60.0

Key = tuple[str, str, str]  # A go.mod file, a module and its version there.


class _Known(NamedTuple):
    version: str | None = None
    until: float = 0.0


class LatestVersions:
    """Answers from what is known, looks the rest up meanwhile, then has the editor ask again."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._known: dict[Key, _Known] = {}
        self._asking: dict[Key, asyncio.Task[None]] = {}
        self._missed: set[Key] = set()  # An answer went out without these.
        self._turns = asyncio.Semaphore(CONCURRENT_LOOK_UPS)
        self._refresh_due = False

    async def outdated(
        self, path: str, text: bytes, refreshes: bool
    ) -> list[tuple[Requirement, str]]:
        """Pair each requirement that is behind with its module's latest version."""
        library = self._server.library
        entries = await self._server.ask(lambda _: library.module_files.requirements(text), 0) or []
        for entry in sorted(entries, key=lambda each: each.indirect):
            key = path, entry.path, entry.version
            if key not in self._asking and time.monotonic() > self._known.get(key, _Known()).until:
                self._asking[key] = self._server.spawn(self._look_up(key))
        if tasks := [task for key, task in self._asking.items() if key[0] == path]:
            hurried = refreshes or self._server.companion
            await asyncio.wait(tasks, timeout=FIRST_WAIT if hurried else LONE_WAIT)
            self._missed.update(key for key in self._asking if key[0] == path)
        return [
            (entry, latest)
            for entry in entries
            if (latest := self._known.get((path, entry.path, entry.version), _Known()).version)
        ]

    @property
    def refreshes_lenses(self) -> bool:
        return bool(self._server.client.capability("workspace.code_lens.refresh_support"))

    @property
    def refreshes_hints(self) -> bool:
        return bool(self._server.client.capability("workspace.inlay_hint.refresh_support"))

    def refresh_soon(self) -> None:
        if not self._refresh_due:
            self._refresh_due = True
            self._server.spawn(self._refresh())

    async def _look_up(self, key: Key) -> None:
        library = self._server.library
        latest = partial(library.module_files.newer, *key)
        try:
            async with self._turns:
                found = await self._server.ask(latest, library.settings.request_timeout)
        finally:
            del self._asking[key]
        before = self._known.get(key, _Known()).version
        found = before if found is None else found
        self._known[key] = _Known(found, time.monotonic() + REMEMBER)
        if key in self._missed and (found or None) != (before or None):
            self.refresh_soon()
        self._missed.discard(key)

    async def _refresh(self) -> None:
        if self._asking:
            await asyncio.sleep(REFRESH_PAUSE)  # Let a few answers gather.
        self._refresh_due = False
        requests = []
        if self.refreshes_lenses:
            requests.append(self._server.workspace_code_lens_refresh_async(None))
        if self.refreshes_hints:
            requests.append(self._server.workspace_inlay_hint_refresh_async(None))
        with suppress(JsonRpcException):
            await asyncio.gather(*requests)
