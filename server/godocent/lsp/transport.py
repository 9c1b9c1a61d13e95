"""Reads LSP messages from a stream. Unlike pygls's own loop, it answers the malformed ones."""

from __future__ import annotations

import asyncio
import json
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.protocol import JsonRPCProtocol

log = logging.getLogger(__name__)

MAX_MESSAGE_BYTES = 128 * 2**20
MAX_HEADER_BYTES = 8192


async def serve(protocol: JsonRPCProtocol, stream: BinaryIO) -> None:
    """Handle messages until the stream ends."""
    loop = asyncio.get_running_loop()
    bodies: asyncio.Queue[bytes | None] = asyncio.Queue()

    def deliver(body: bytes | None) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(bodies.put_nowait, body)

    threading.Thread(target=_read, args=(stream, deliver), daemon=True).start()
    while (body := await bodies.get()) is not None:
        _handle(protocol, body)
        await asyncio.sleep(0)  # A request's handler sees its document before the next edit does.


def _read(stream: BinaryIO, deliver: Callable[[bytes | None], None]) -> None:
    length = None
    while line := stream.readline(MAX_HEADER_BYTES):
        name, _, value = line.lower().rpartition(b":")
        if name.endswith(b"content-length") and value.strip().isdigit() and len(value) < 20:
            length = int(value)
        elif not line.strip() and length is not None:
            if length <= MAX_MESSAGE_BYTES:
                deliver(stream.read(length))
            else:
                deliver(b"")
                while length > 0 and (skipped := stream.read(min(length, 2**20))):
                    length -= len(skipped)
            length = None
    deliver(None)


def _handle(protocol: JsonRPCProtocol, body: bytes) -> None:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        limit = f"{MAX_MESSAGE_BYTES // 2**20} MiB"
        _refuse(protocol, None, types.ErrorCodes.ParseError, f"not JSON, or over {limit}")
        return
    if not isinstance(data, dict) or data.get("jsonrpc") != "2.0":
        identity = data.get("id") if isinstance(data, dict) else None
        _refuse(protocol, identity, types.ErrorCodes.InvalidRequest, "not a JSON-RPC 2.0 message")
        return
    if "method" in data and protocol.get_message_type(str(data["method"])) is None:
        data["params"] = None  # So that pygls gets as far as saying that the method is unknown.
    try:
        message = protocol.structure_message(data)
    except Exception:
        if "id" in data and "method" in data:
            reason = f"the parameters of {str(data['method'])[:100]} are malformed"
            _refuse(protocol, data["id"], types.ErrorCodes.InvalidParams, reason)
        return
    try:
        protocol.handle_message(message)
    except Exception:
        log.exception("a message could not be handled")


def _refuse(protocol: JsonRPCProtocol, identity: Any, code: int, reason: str) -> None:
    error = {"code": int(code), "message": f"INVALID_INPUT: {reason}"}
    protocol._send_data({"jsonrpc": "2.0", "id": identity, "error": error})
