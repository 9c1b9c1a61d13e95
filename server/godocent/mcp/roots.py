"""Finds a call's project through the folders that its client has open."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp_types.version import is_version_at_least

from godocent.base.errors import GodocentError
from godocent.library import Library

if TYPE_CHECKING:
    from godocent.project.workspace import Project

Context = ServerRequestContext[Any]

ASK_FOR_ROOTS = types.InputRequiredResult(input_requests={"roots": types.ListRootsRequest()})
ROOTS_WAIT_SECONDS = 3.0
_ASKS_IN_RESULTS = "2026-07-28"  # From this revision on, a server sends no requests.


class Roots:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._silent: set[str] = set()  # Clients that offer roots and never give them.

    async def offered(self, context: Context, params: object) -> list[str] | None:
        """Return the client's folders; None if it must first be sent ASK_FOR_ROOTS."""
        session = context.session
        abilities = session.client_capabilities
        if abilities is None or abilities.roots is None or client_of(context) in self._silent:
            return []
        if is_version_at_least(session.protocol_version, _ASKS_IN_RESULTS):
            responses = getattr(params, "input_responses", None)
            return None if responses is None else _folders(responses.get("roots"))
        try:
            async with asyncio.timeout(ROOTS_WAIT_SECONDS):
                asked = session.send_request(types.ListRootsRequest(), types.ListRootsResult)
                return _folders(await asked)
        except TimeoutError:
            self._silent.add(client_of(context))
        except (MCPError, ValueError):
            pass
        return []

    def project(self, folders: list[str], chosen: str | None = None) -> Project:
        """Return the `chosen` one, else the working folder's if a root holds it, else a root's."""
        if chosen:
            return next(self._modules(str(Path(each, chosen)) for each in folders), None) or (
                self._library.project(chosen)
            )
        for own in self._modules([None] if folders else []):
            if any(Path(own.root).resolve().is_relative_to(Path(f).resolve()) for f in folders):
                return own
        return next(self._modules(folders), None) or self._library.project()

    def _modules(self, folders: Iterable[str | None]) -> Iterator[Project]:
        for folder in folders:
            with suppress(GodocentError):  # It is gone, or on another machine.
                if (project := self._library.project(folder)).mains:
                    yield project


def client_of(context: Context) -> str:
    return context.request.headers.get("mcp-session-id", "") if context.request else ""


def _folders(reply: object) -> list[str]:
    roots = reply.roots if isinstance(reply, types.ListRootsResult) else []
    return [url2pathname(urlsplit(str(root.uri)).path) for root in roots]
