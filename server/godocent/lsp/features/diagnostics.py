"""Keeps the marks of open files current. Beside gopls it shows none, but hovers use them."""

from __future__ import annotations

import asyncio
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity

from godocent.base.budget import Budget
from godocent.base.model.check import KINDS, Kind
from godocent.base.model.marks import Mark, Marks, changed_lines
from godocent.lsp.documents import Document
from godocent.lsp.server import Server
from godocent.render import plain

if TYPE_CHECKING:
    from godocent.features.editor.marks import Basis

# In seconds.
DEBOUNCE_SECONDS = 0.3
TYPING_PAUSE = 1.2  # A line gets no mark while keystrokes follow each other this closely.
WATCH_SECONDS = 2.0  # Not every editor watches files, and `go get` works behind its back.
MAX_DIAGNOSTICS = 500
COMPANION_KINDS: tuple[Kind, ...] = ("unknown", "deprecated")
_SEVERITIES = {
    "unknown": Severity.Error,
    "mismatch": Severity.Error,
    "unimported": Severity.Error,
    "no_version": Severity.Error,
    "syntax": Severity.Error,
    "too_new": Severity.Warning,
    "vulnerable": Severity.Warning,
    "unchecked": Severity.Warning,
    "unrequired": Severity.Information,
    "deprecated": Severity.Hint,
}


def register(server: Server) -> None:
    diagnostics = Diagnostics(server)
    server.on_open.append(diagnostics.changed)
    server.on_change.append(diagnostics.changed)
    server.on_close.append(diagnostics.closed)
    server.on_save.append(diagnostics.saved)
    server.on_mode.append(diagnostics.redo_all)
    server.on_initialized.append(lambda: server.spawn(diagnostics.watch()))


@dataclass
class _File:
    document: Document
    timer: asyncio.TimerHandle | None = None
    running: Budget | None = None
    basis: Basis | None = None
    is_current: bool = False  # True if the last check has ended, and none is due.
    is_shown: bool = False
    shared: bytes = b""  # The last whole text, which the other files have been checked against.
    keystroke: tuple[int, float] = field(default=(-1, 0.0))  # The last one's line start and time.
    is_typed_in: bool = False


class Diagnostics:
    """Its state belongs to the event loop; only `_check` and `_research` run in the background."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._files: dict[str, _File] = {}

    def changed(self, document: Document) -> None:
        if not (document.is_go or document.is_module_file):
            return
        is_new = document.uri not in self._files
        file = self._files.setdefault(document.uri, _File(document))
        _note_keystroke(file, document)
        file.document = document
        if document.is_module_file:
            self.redo_all()
        else:
            self._schedule(file, at_once=is_new and self._server.companion)

    def closed(self, document: Document) -> None:
        if file := self._files.pop(document.uri, None):
            _stop(file)
            self._server.marks.pop(document.uri, None)
            self._show(file, ())
            self._redo_users(document)  # Its unsaved changes no longer count.

    def saved(self, document: Document) -> None:
        if file := self._files.get(document.uri):
            file.is_typed_in = False
            self._schedule(file)

    def redo_all(self) -> None:
        for file in self._files.values():
            self._schedule(file)

    async def watch(self) -> None:
        server = self._server
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            if bases := [f.basis for f in self._files.values() if f.is_current and f.basis]:
                outdated = await server.ask(partial(server.library.marker.outdated, bases), 0)
                for file in self._files.values():
                    if file.is_current and file.document.path in (outdated or ()):
                        self._schedule(file)

    def _redo_users(self, changed: Document) -> None:
        folder = os.path.dirname(changed.path)
        for file in self._files.values():
            may_use = file.basis is None or folder in file.basis.stamps or changed.is_module_file
            if may_use and file.document.uri != changed.uri:
                self._schedule(file)

    def _schedule(self, file: _File, *, at_once: bool = False) -> None:
        _stop(file)
        companion = self._server.companion
        if companion:
            self._show(file, ())
        if file.document.is_go or not companion:
            delay = 0 if at_once else TYPING_PAUSE if companion else DEBOUNCE_SECONDS
            file.timer = asyncio.get_running_loop().call_later(delay, self._start, file)

    def _start(self, file: _File) -> None:
        server, document = self._server, file.document
        kinds = COMPANION_KINDS if server.companion else KINDS
        earlier = server.marks.get(document.uri)
        work = partial(self._check, document, earlier, kinds, _on_loop(partial(self._finish, file)))
        file.running = server.library.in_background(work, queue="diagnostics")

    def _check(
        self,
        document: Document,
        earlier: Marks | None,
        kinds: tuple[Kind, ...],
        finish: Callable[[Budget, Marks, Basis, bool], None],
        budget: Budget,
    ) -> None:
        """What needs no download is shown first."""
        marker = self._server.library.marker
        for wait in (budget.no_wait(), budget):
            found = marker.marks(document.path, document.text, wait, kinds, earlier)
            if found is None:
                return
            marks, basis = found
            is_last = wait is budget or not basis.is_pending
            finish(budget, marks, basis, is_last)
            if is_last:
                return

    def _finish(
        self, file: _File, budget: Budget, marks: Marks, basis: Basis, is_last: bool
    ) -> None:
        if budget.cancelled:
            return
        server, document = self._server, file.document
        server.marks[document.uri] = marks
        file.basis, file.is_current = basis, is_last
        if document.is_go and not marks.half_typed and marks.text != file.shared:
            if file.shared or not basis.is_saved:
                self._redo_users(document)
            file.shared = marks.text
        line, when = file.keystroke
        pause = max(0.0, when + TYPING_PAUSE - time.monotonic())
        if file.is_typed_in and pause and not server.companion:
            self._show(file, marks.apart_from_line(line))
        if file.timer:
            file.timer.cancel()
        wait = pause * file.is_typed_in
        file.timer = asyncio.get_running_loop().call_later(wait, self._settle, file, marks)

    def _settle(self, file: _File, marks: Marks) -> None:
        if not self._server.companion:
            self._show(file, marks.marks)
        if file.is_current and file.document.is_go and marks.marks:
            work = partial(self._research, file.document, marks, _on_loop(self.redo_all))
            self._server.library.in_background(work, self._server.activity.report, "research")

    def _research(
        self, document: Document, marks: Marks, redo: Callable[[], None], budget: Budget
    ) -> None:
        if self._server.library.marker.research(document.path, marks, budget):
            redo()

    def _show(self, file: _File, marks: tuple[Mark, ...]) -> None:
        document, is_live = file.document, not self._server.companion
        if marks or file.is_shown or (document.is_go and is_live and file.basis):
            file.is_shown = bool(marks)
            worst = sorted(marks, key=lambda each: (_SEVERITIES[each.kind], each.start))
            found = [diagnostic(document, each) for each in worst[:MAX_DIAGNOSTICS]]
            params = types.PublishDiagnosticsParams(document.uri, found, document.version)
            self._server.text_document_publish_diagnostics(params)


def diagnostic(document: Document, mark: Mark) -> types.Diagnostic:
    vuln = mark.finding.vuln if mark.finding else None
    return types.Diagnostic(
        range=document.range(mark.start, mark.end),
        message=plain.message(mark.message),
        severity=_SEVERITIES[mark.kind],
        code=mark.kind,
        code_description=types.CodeDescription(vuln.url) if vuln else None,
        source="godocent",
        tags=[types.DiagnosticTag.Deprecated] if mark.kind == "deprecated" else None,
    )


def _note_keystroke(file: _File, document: Document) -> None:
    """Tell typing from one edit: a change within a line that follows another closely."""
    old, new, now = file.document.text, document.text, time.monotonic()
    start, _, end = changed_lines(old, new)
    line, when = file.keystroke
    in_one_line = old != new and new.count(b"\n", start, end) <= 1
    file.is_typed_in = in_one_line and start == line and now < when + TYPING_PAUSE
    if file.is_typed_in or (in_one_line and abs(len(new) - len(old)) == 1):
        file.keystroke = start, now


def _stop(file: _File) -> None:
    file.is_current = False
    if file.timer:
        file.timer.cancel()
    if file.running:
        file.running.cancel()


def _on_loop(call: Callable[..., None]) -> Callable[..., None]:
    """Return a function that any thread can use to have `call` run on this thread's loop."""
    loop = asyncio.get_running_loop()

    def soon(*arguments: object) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(call, *arguments)

    return soon
