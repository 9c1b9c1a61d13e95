"""Serves MCP on standard input and output."""

from __future__ import annotations

import json
import sys
from collections.abc import AsyncIterator
from typing import Any, cast

import anyio
import mcp_types as types
import msgspec
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from godocent.base.errors import InvalidInput


async def serve_stdio(server: Server[Any]) -> None:
    async def objects() -> AsyncIterator[bytes]:
        """Pass JSON objects on, and refuse other lines, which the SDK would leave unanswered."""
        async for line in anyio.wrap_file(sys.stdin.buffer):
            if refusal := line.strip() and _refusal_of(line):
                await outgoing.send(SessionMessage(refusal))
            else:
                yield line

    async with stdio_server(cast(Any, objects())) as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _refusal_of(line: bytes) -> types.JSONRPCError | None:
    try:
        message = json.loads(line.decode())
    except (ValueError, RecursionError) as error:
        return _error(None, types.PARSE_ERROR, str(error))
    if not isinstance(message, dict):
        return _error(None, types.INVALID_REQUEST, "A message is a JSON object.")
    try:
        msgspec.json.encode(message)
    except (UnicodeError, RecursionError) as error:  # JSON allows half of an emoji: "\ud83d".
        given = message.get("id")
        is_id = type(given) is int or (type(given) is str and given.isprintable())
        cause = InvalidInput(f"the call cannot be read as text: {error}")
        return _error(given if is_id else None, types.INVALID_PARAMS, str(cause))
    return None


def _error(call: int | str | None, code: int, text: str) -> types.JSONRPCError:
    error = types.ErrorData(code=code, message=text)
    return types.JSONRPCError(jsonrpc="2.0", id=call, error=error)
