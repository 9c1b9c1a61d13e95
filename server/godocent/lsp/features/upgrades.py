"""The upgrade preview's page, and the code lenses in go.mod that open it."""

from __future__ import annotations

import asyncio
import os
import time
from contextlib import suppress
from typing import NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from godocent.budget import Budget
from godocent.lsp.server import Server
from godocent.modules import gomod, semver
from godocent.render import links
from godocent.render.pages import Page
from godocent.workspace import Project

CONCURRENT_LOOK_UPS = 3
# In seconds.
FIRST_WAIT = 0.1  # Enough for what is on disk, so that most lenses need no refresh.
REFRESH_PAUSE = 0.5
REMEMBER = 60.0


class _Latest(NamedTuple):
    version: str | None
    asked: float


class Lenses:
    """Answers from what is known, looks the rest up meanwhile, then has the editor ask again."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._latest: dict[tuple[str, str], _Latest] = {}  # By go.mod file and module.
        self._asking: set[tuple[str, str]] = set()
        self._turns = asyncio.Semaphore(CONCURRENT_LOOK_UPS)
        self._refresh_due = False

    async def of(self, path: str, text: bytes) -> list[types.CodeLens]:
        file = gomod.parse(text)
        replaced = {(each.old.path, each.old.version) for each in file.replaces}
        entries = [e for e in file.requires if not replaced & {(e.path, ""), (e.path, e.version)}]
        direct_first = sorted(entries, key=lambda each: each.indirect)
        keys = [key for each in direct_first if self._claim(key := (path, each.path))]
        if keys:
            tasks = [self._server.spawn(self._look_up(key)) for key in keys]
            _, late = await asyncio.wait(tasks, timeout=FIRST_WAIT)
            for task in late:
                task.add_done_callback(self._refresh_if_news)
        lenses = []
        for entry in entries:
            latest = self._latest.get((path, entry.path), _Latest(None, 0)).version
            if latest and semver.key(latest) > semver.key(entry.version):
                line, start, end = entry.path_span
                place = types.Range(types.Position(line, start), types.Position(line, end))
                page = links.to_page("diff", entry.path)
                command = types.Command(
                    title=f"Preview upgrade to {latest}",
                    command="godocent.openPage",
                    arguments=[page],
                )
                lenses.append(types.CodeLens(place, command))
        return lenses

    def _claim(self, key: tuple[str, str]) -> bool:
        known = self._latest.get(key)
        if key in self._asking or (known and time.monotonic() < known.asked + REMEMBER):
            return False
        self._asking.add(key)
        return True

    async def _look_up(self, key: tuple[str, str]) -> bool:
        """Learn a module's latest version, and tell whether that is news."""
        library, (path, module) = self._server.library, key

        def latest(budget: Budget) -> str:
            return library.locator.latest(library.workspace.project(path), module, budget)

        try:
            async with self._turns:
                found = await self._server.ask(latest, library.settings.request_timeout)
        finally:
            self._asking.discard(key)
        before = self._latest.get(key, _Latest(None, 0)).version
        self._latest[key] = _Latest(found or before, time.monotonic())
        return found is not None and found != before

    def _refresh_if_news(self, look_up: asyncio.Task[bool]) -> None:
        workspace = self._server.client_capabilities.workspace
        listens = workspace and workspace.code_lens and workspace.code_lens.refresh_support
        if listens and not self._refresh_due and not look_up.cancelled() and look_up.result():
            self._refresh_due = True
            self._server.spawn(self._refresh())

    async def _refresh(self) -> None:
        if self._asking:
            await asyncio.sleep(REFRESH_PAUSE)  # Let a few answers gather.
        self._refresh_due = False
        with suppress(JsonRpcException):
            await self._server.workspace_code_lens_refresh_async(None)


def register(server: Server) -> None:
    lenses = Lenses(server)

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def code_lens(params: types.CodeLensParams) -> list[types.CodeLens]:
        uri = params.text_document.uri
        document = server.document(uri) if os.path.basename(uri) == "go.mod" else None
        return await lenses.of(document.path, document.text) if document else []

    def page(project: Project, parts: list[str], budget: Budget) -> Page:
        from godocent.render.changes_page import preview_page

        module, old, new, *_ = [*parts, None, None]
        preview = server.library.upgrades.preview(project, module or "", old, new, budget)
        return preview_page(preview, links.to_page("diff", *parts))

    server.page_kinds["diff"] = page
