"""Serves MCP on standard input and output."""

from __future__ import annotations

import sys
from collections.abc import AsyncIterator
from typing import Any, cast

import anyio
import mcp_types as types
import msgspec
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage


async def serve_stdio(server: Server[Any]) -> None:
    async def objects() -> AsyncIterator[bytes]:
        """Pass JSON objects on, and refuse other lines, which the SDK would leave unanswered."""
        async for line in anyio.wrap_file(sys.stdin.buffer):
            if error := line.strip() and _fault_in(line):
                reply = types.JSONRPCError(jsonrpc="2.0", id=None, error=error)
                await outgoing.send(SessionMessage(reply))
            else:
                yield line

    async with stdio_server(cast(Any, objects())) as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _fault_in(line: bytes) -> types.ErrorData | None:
    try:
        msgspec.json.decode(line, type=dict)
    except msgspec.ValidationError as error:
        return types.ErrorData(code=types.INVALID_REQUEST, message=str(error))
    except (ValueError, RecursionError) as error:
        return types.ErrorData(code=types.PARSE_ERROR, message=str(error))
    return None
