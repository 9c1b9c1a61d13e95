"""Shows downloads and indexing as the editor's progress items."""

from __future__ import annotations

import asyncio
import time
from contextlib import suppress
from itertools import count

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from godocent.base.budget import Progress

SECONDS_BETWEEN_REPORTS = 0.1


class ProgressItems:
    """Create it on the event loop; `report` can then be called from any thread."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._loop = asyncio.get_running_loop()
        self._numbers = count(1)
        self._shown: dict[str, tuple[str, float]] = {}

    def report(self, progress: Progress) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._show, progress)

    def _show(self, progress: Progress) -> None:
        window = self._server.client_capabilities.window
        if not (window and window.work_done_progress):
            return
        items, title = self._server.work_done_progress, progress.title
        share = min(100, 100 * progress.done // progress.total) if progress.total else None
        token, reported = self._shown.get(title, ("", 0.0))
        if progress.finished:
            if self._shown.pop(title, None):
                items.end(token, types.WorkDoneProgressEnd())
                items.tokens.pop(token, None)
        elif not token:
            token = f"godocent-{next(self._numbers)}"
            self._shown[title] = token, time.monotonic()
            self._server.window_work_done_progress_create(types.WorkDoneProgressCreateParams(token))
            items.begin(token, types.WorkDoneProgressBegin(title=title, percentage=share))
        elif time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
            self._shown[title] = token, time.monotonic()
            items.report(token, types.WorkDoneProgressReport(percentage=share))
