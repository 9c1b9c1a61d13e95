"""Assembles the language server and runs it on standard input and output."""

from __future__ import annotations

import asyncio
import sys
from collections.abc import Callable, Coroutine
from typing import Any

from pygls.io_ import StdoutWriter

from godocent.library import Library
from godocent.lsp import transport
from godocent.lsp.features import (
    actions,
    completion,
    diagnostics,
    lifecycle,
    modfile,
    navigation,
    pages,
    search,
    upgrades,
)
from godocent.lsp.server import Server

FEATURES = (
    lifecycle,
    navigation,
    completion,
    pages,
    modfile,
    search,
    upgrades,
    diagnostics,
    actions,
)


def serve(library: Library, beside: Callable[[], Coroutine[Any, Any, None]] | None = None) -> None:
    """Serve until the editor leaves. `beside` runs on the same loop once it is initialized."""
    server = Server(library)
    for feature in FEATURES:
        feature.register(server)
    if beside:
        server.on_initialized.append(lambda: server.spawn(beside()))
    server.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    sys.stdout = sys.stderr  # A stray print must not corrupt the protocol.
    asyncio.run(transport.serve(server.protocol, sys.stdin.buffer))
