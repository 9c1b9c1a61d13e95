"""Shows the findings of a check in the project's open files. Beside gopls it stays silent."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from functools import partial
from itertools import accumulate

from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity

from godocent.base.budget import Budget
from godocent.base.model.check import Check, Site
from godocent.lsp.documents import Document
from godocent.lsp.server import Server
from godocent.project.workspace import Project

DEBOUNCE_SECONDS = 0.3
# Not every editor watches files, and `go get` changes go.mod behind its back.
WATCH_SECONDS = 2.0
MAX_DIAGNOSTICS = 500
_SEVERITIES = {
    "unknown": Severity.Error,
    "mismatch": Severity.Error,
    "too_new": Severity.Warning,
    "vulnerable": Severity.Warning,
    "deprecated": Severity.Hint,
}


def register(server: Server) -> None:
    diagnostics = Diagnostics(server)
    server.on_open.append(diagnostics.changed)
    server.on_change.append(diagnostics.changed)
    server.on_close.append(diagnostics.closed)
    server.on_mode.append(diagnostics.redo_all)
    server.on_initialized.append(lambda: server.spawn(diagnostics.watch()))

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(_: types.DidSaveTextDocumentParams) -> None:
        diagnostics.redo_all()


class Diagnostics:
    """Its state belongs to the event loop; only `_check` runs in the background."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._running: dict[str, Budget] = {}
        # What each file was last checked against; None if that check is to be repeated.
        self._projects: dict[str, Project | None] = {}
        self._shown: set[str] = set()

    def changed(self, document: Document) -> None:
        if document.is_module_file:
            self.redo_all()
        elif document.is_go:
            self._schedule(document)

    def closed(self, document: Document) -> None:
        self._clear(document.uri)
        if document.is_module_file:  # Its unsaved changes no longer count.
            self.redo_all()

    def redo_all(self) -> None:
        for document in self._server.documents.values():
            if document.is_go:
                self._schedule(document)

    async def watch(self) -> None:
        server = self._server
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            known = {server.documents[uri]: project for uri, project in self._projects.items()}
            outdated = await server.ask(partial(self._outdated, known), 0) if known else None
            for document in outdated or ():
                if server.documents.get(document.uri) is document:
                    self._schedule(document)

    def _outdated(self, known: dict[Document, Project | None], _: Budget) -> list[Document]:
        workspace = self._server.library.workspace
        return [d for d, project in known.items() if workspace.project(d.path) is not project]

    def _schedule(self, document: Document) -> None:
        if self._server.companion:
            self._clear(document.uri)
            return
        self._stop(document.uri)
        loop = asyncio.get_running_loop()
        self._timers[document.uri] = loop.call_later(DEBOUNCE_SECONDS, self._start, document, loop)

    def _start(self, document: Document, loop: asyncio.AbstractEventLoop) -> None:
        work = partial(self._check, document, loop)
        self._running[document.uri] = self._server.library.in_background(work, queue="diagnostics")

    def _check(self, document: Document, loop: asyncio.AbstractEventLoop, budget: Budget) -> None:
        library = self._server.library
        project = library.workspace.project(document.path)
        check = library.review.check_buffer(project, document.path, document.text, budget)
        if check is not None:
            found, basis = _converted(document, check), None if check.pending else project
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(self._finish, document, basis, found, budget)

    def _finish(
        self,
        document: Document,
        project: Project | None,
        found: list[types.Diagnostic],
        budget: Budget,
    ) -> None:
        if not budget.cancelled:
            self._projects[document.uri] = project
            self._shown.add(document.uri)
            self._publish(document.uri, found, document.version)

    def _stop(self, uri: str) -> None:
        self._projects.pop(uri, None)
        if timer := self._timers.pop(uri, None):
            timer.cancel()
        if budget := self._running.pop(uri, None):
            budget.cancel()

    def _clear(self, uri: str) -> None:
        self._stop(uri)
        if uri in self._shown:
            self._shown.remove(uri)
            self._publish(uri, [], None)

    def _publish(self, uri: str, found: list[types.Diagnostic], version: int | None) -> None:
        params = types.PublishDiagnosticsParams(uri=uri, diagnostics=found, version=version)
        self._server.text_document_publish_diagnostics(params)


def _converted(document: Document, check: Check) -> list[types.Diagnostic]:
    starts = [0, *accumulate(len(line) + 1 for line in document.text.split(b"\n"))]

    def diagnostic(site: Site, message: str, code: str, severity: Severity) -> types.Diagnostic:
        start = starts[site.line - 1] + site.column - 1
        span = document.range(start, start + len(site.text.encode()))
        return types.Diagnostic(
            range=span, message=message, severity=severity, code=code, source="godocent"
        )

    found = [diagnostic(*each, "unrequired", Severity.Information) for each in check.unrequired]
    for finding in sorted(check.findings, key=lambda f: _SEVERITIES[f.kind])[:MAX_DIAGNOSTICS]:
        one = diagnostic(finding.site, finding.message, finding.kind, _SEVERITIES[finding.kind])
        if finding.kind == "deprecated":
            one.tags = [types.DiagnosticTag.Deprecated]
        if finding.vuln:
            one.code_description = types.CodeDescription(finding.vuln.url)
        found.append(one)
    return found
