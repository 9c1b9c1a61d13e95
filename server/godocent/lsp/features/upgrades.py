"""The lenses and actions of go.mod, and the preview and plan pages that they open."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from cachetools import TTLCache
from lsprotocol import types

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError
from godocent.base.model.modfile import Requirement
from godocent.base.model.verdicts import Outcome
from godocent.library import Project
from godocent.lsp.documents import Document, path_of
from godocent.lsp.server import Server
from godocent.render import links
from godocent.render.pages import Page

# A verdict takes seconds, and each edit of the project ends it.
JUDGE_AGAIN_SECONDS = 300


class _Upgrade(NamedTuple):
    requirement: Requirement
    version: str
    outcome: Outcome | None


def register(server: Server) -> None:
    verdicts = _Verdicts(server)
    server.on_close.append(verdicts.closed)
    server.on_save.append(verdicts.saved)

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def code_lens(params: types.CodeLensParams) -> list[types.CodeLens]:
        document = server.document(params.text_document.uri)
        found = await _upgrades(server, document) if document else []
        if document is None or not found:
            return []
        verdicts.complete(document, found)
        lenses = [
            types.CodeLens(document.range(each.requirement.start, each.requirement.end), command)
            for each in found
            for command in _commands(server, document, each, is_lens=True)
        ]
        if len(found) > 1 or server.client.is_plugin:
            title = f"Plan upgrades ({len(found)} {'is' if len(found) == 1 else 'are'} behind)"
            plan = server.client.page_command(
                title, links.to_page("plan"), _place(server, document)
            )
            lenses.insert(0, types.CodeLens(document.range(0, 0), plan))
        return lenses

    def preview(project: Project, parts: list[str], budget: Budget) -> Page:
        from godocent.render.changes_page import preview_page

        module, old, new, *_ = [*parts, None, None]
        # What the lens names, also where a deprecation points to another module.
        found = server.library.upgrades.preview(project, module or "", old, new or "latest", budget)
        verdicts.announce()
        return preview_page(found, links.to_page("diff", *parts))

    def plan(project: Project, parts: list[str], budget: Budget) -> Page:
        from godocent.render.plans import plan_page

        modules = [each for each in parts if each]
        found = server.library.upgrades.plan(project, budget, modules)
        verdicts.announce()
        return plan_page(found, links.to_page("plan", *modules))

    server.page_kinds |= {"diff": preview, "plan": plan}


async def actions(server: Server, document: Document, at: types.Range) -> list[types.CodeAction]:
    """Offer what the lenses do, for the editors that show none."""
    return [
        types.CodeAction(command.title, types.CodeActionKind.QuickFix, command=command)
        for each in await _upgrades(server, document)
        if at.start.line <= document.position(each.requirement.start).line <= at.end.line
        for command in _commands(server, document, each, is_lens=False)
    ]


async def _upgrades(server: Server, document: Document) -> list[_Upgrade]:
    if not document.uri.endswith("/go.mod") or not server.client.opens_pages:
        return []
    library, latest = server.library, server.latest
    outdated = await latest.outdated(document.path, document.text, latest.refreshes_lenses)
    direct = [(each, version) for each, version in outdated if not each.indirect]

    def known(_: Budget) -> list[Outcome | None]:
        project = library.project_of(document.path)
        return [library.upgrades.known(project, each.path, version) for each, version in direct]

    outcomes = (await server.ask(known, 0) if direct else None) or [None] * len(direct)
    return [_Upgrade(*each, outcome) for each, outcome in zip(direct, outcomes, strict=True)]


def _commands(
    server: Server, document: Document, upgrade: _Upgrade, *, is_lens: bool
) -> list[types.Command]:
    from godocent.render.modfile import verdict_words

    (requirement, version, outcome), client = upgrade, server.client
    title = f"Preview upgrade to {version}" + (f": {verdict_words(outcome)}" if outcome else "")
    link = links.to_page("diff", requirement.path)
    commands = [client.page_command(title, link, _place(server, document))]
    # One click must not break the build unseen: the preview can apply any upgrade.
    if outcome and outcome.verdict == "safe" and outcome.get:
        title = "Upgrade" if is_lens else f"Run go get {' '.join(outcome.get)}"
        commands.append(client.get_command(title, os.path.dirname(document.path), outcome.get))
    return [each for each in commands if each]


def _place(server: Server, document: Document) -> str:
    """Return the URI that tells a page its project, unless it would take that one anyway."""
    folders = [path_of(uri) for uri in server.workspace.folders]
    is_default = folders == [os.path.dirname(document.path)] and not server.client.is_plugin
    return "" if is_default else document.uri


class _Verdicts:
    """Judges the upgrades of an open go.mod in the background, one after the other."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._loop: asyncio.AbstractEventLoop | None = None
        self._running: dict[str, list[Budget]] = {}
        self._tried: TTLCache[tuple[str, str, str], bool] = TTLCache(2000, JUDGE_AGAIN_SECONDS)

    def complete(self, document: Document, upgrades: Sequence[_Upgrade]) -> None:
        server, uri = self._server, document.uri
        self._loop = asyncio.get_running_loop()
        keys = [(uri, u.requirement.path, u.version) for u in upgrades if u.outcome is None]
        due = [key for key in keys if key not in self._tried]
        if due and server.latest.refreshes_lenses and uri in server.documents:
            self._tried.update(dict.fromkeys(due, True))
            work = partial(self._judge, document.path, [key[1:] for key in due])
            budget = server.library.in_background(work, queue="verdicts")
            self._running.setdefault(uri, []).append(budget)

    def closed(self, document: Document) -> None:
        for budget in self._running.pop(document.uri, ()):
            budget.cancel()
        for key in [key for key in self._tried if key[0] == document.uri]:
            self._tried.pop(key, None)

    def saved(self, _: Document) -> None:
        if any(each.is_module_file for each in self._server.documents.values()):
            self.announce()  # A verdict that no longer holds must go.

    def announce(self) -> None:
        """Have the editor ask for its lenses again. Any thread may call this."""
        with suppress(RuntimeError):  # The loop has closed.
            if self._loop:
                self._loop.call_soon_threadsafe(self._server.latest.refresh_soon)

    def _judge(self, path: str, moves: list[tuple[str, str]], budget: Budget) -> None:
        library = self._server.library
        for module, version in moves:
            with suppress(GodocentError):
                library.upgrades.judge(library.project_of(path), module, version, budget)
                self.announce()
