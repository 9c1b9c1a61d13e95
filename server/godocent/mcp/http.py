"""Serves MCP over streamable HTTP on loopback, to clients that have the user's token."""

from __future__ import annotations

import logging
import os
import secrets
import socket
import stat
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import uvicorn
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from godocent.base.errors import NetworkError, StorageError
from godocent.base.files import write_atomically
from godocent.library import Library
from godocent.mcp.server import build_server

log = logging.getLogger(__name__)

HOST = "127.0.0.1"
TOKEN_FILE = "mcp-token"


async def serve_http(
    library: Library, presets: Sequence[str], port: int, lean: bool = False
) -> None:
    """Serve until the process ends. Port 0 takes a free one, which the log names."""
    token_file = Path(library.settings.cache_dir, TOKEN_FILE)
    _token(token_file)
    # For a loopback host, the SDK refuses a foreign Host or Origin.
    app = _Guard(build_server(library, presets, lean).streamable_http_app(host=HOST), token_file)
    config = uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=1)
    with _listen(port) as listener:
        address = f"http://{HOST}:{listener.getsockname()[1]}/mcp"
        log.info("serving MCP at %s with the bearer token in %s", address, token_file)
        await uvicorn.Server(config).serve([listener])


def _listen(port: int) -> socket.socket:
    try:
        bound = socket.create_server((HOST, port))
    except OSError as error:
        cause = f"cannot listen on port {port}: {os.strerror(error.errno or 0)}"
        raise NetworkError(cause, "Choose another port.") from None
    # Unless the protocol is named, asyncio leaves Nagle's algorithm on and each call takes 45 ms.
    return socket.socket(proto=socket.IPPROTO_TCP, fileno=bound.detach())


def _token(path: Path) -> bytes:
    """Return the stored token. One that is missing, or that others could read, is replaced."""
    with suppress(OSError):
        shared = os.name == "posix" and path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)
        if not shared and (stored := path.read_bytes().strip()):
            return stored
    fresh = secrets.token_urlsafe(32).encode()
    try:
        write_atomically(str(path), fresh, 0o600)
    except OSError as error:
        cause = f"cannot write {path}: {error.strerror}"
        raise StorageError(cause, "Free space or set GODOCENT_CACHE_DIR.") from None
    return fresh


class _Guard:
    """Reads the token for each request, so that all servers agree and a deleted one is void."""

    def __init__(self, app: ASGIApp, token_file: Path) -> None:
        self._app = app
        self._token_file = token_file

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] != "lifespan" and not self._admits(Headers(scope=scope)):
            text = f"Send 'Authorization: Bearer' with the content of {TOKEN_FILE} in the cache."
            app = PlainTextResponse(text, 401, {"WWW-Authenticate": "Bearer"})
        await app(scope, receive, send)

    def _admits(self, headers: Headers) -> bool:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        matches = secrets.compare_digest(given.strip().encode(), _token(self._token_file))
        return matches and scheme.lower() == "bearer"
