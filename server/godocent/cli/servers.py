"""The commands `lsp` and `mcp`. A server is imported only to be started."""

from __future__ import annotations

import gc
import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module

import click

from godocent.base.errors import GodocentError
from godocent.cli.leaving import INTERRUPTED, leave
from godocent.library import Library

DEFAULT_PORT = 7436
_PORT = click.IntRange(0, 65535)
_guides = click.option(
    "--guides",
    default="",
    metavar="NAMES",
    callback=lambda _, __, names: names.replace(",", " ").split(),
    help="Guide presets that get MCP tools of their own: tailwind,hermes.",
)
_lean = click.option(
    "--lean", is_flag=True, help="Offer only the MCP tools that an agent needs, in plain text."
)


@click.command(short_help="Serve an editor, over standard input and output.")
@click.option(
    "--mcp-port",
    type=_PORT,
    metavar="N",
    help="Also serve MCP on this loopback port, so that an agent sees unsaved buffers.",
)
@_guides
@_lean
@click.option("--stdio", is_flag=True, hidden=True, help="Some clients always pass this.")
def lsp(mcp_port: int | None, guides: list[str], stdio: bool, lean: bool = False) -> None:
    """Run the language server. Logs go to standard error."""
    gc.disable()
    from godocent.lsp.main import serve

    with _serving() as library:
        serve(
            library, None if mcp_port is None else partial(_beside, library, guides, mcp_port, lean)
        )


@click.command(short_help="Serve an agent, over standard input and output or HTTP.")
@_guides
@_lean
@click.option("--http", is_flag=True, help="Serve streamable HTTP on loopback, with a token.")
@click.option(
    "--port", type=_PORT, metavar="N", help=f"The port for --http.  [default: {DEFAULT_PORT}]"
)
def mcp(guides: list[str], http: bool, port: int | None, lean: bool = False) -> None:
    """Run the MCP server for the project in the working directory. Logs go to standard error."""
    gc.disable()
    import asyncio

    from godocent.mcp.server import build_server
    from godocent.mcp.stdio import serve_stdio

    gc.collect()  # The SDK's import leaves garbage, which would otherwise be frozen.
    with _serving() as library:
        if http or port is not None:
            from godocent.mcp.http import serve_http

            asyncio.run(serve_http(library, guides, DEFAULT_PORT if port is None else port, lean))
        else:
            asyncio.run(serve_stdio(build_server(library, guides, lean)))


async def _beside(library: Library, presets: list[str], port: int, lean: bool) -> None:
    """A taken port, as in a second window, must not cost the editor its server."""
    import asyncio

    http = await asyncio.to_thread(import_module, "godocent.mcp.http")
    gc.freeze()
    try:
        await http.serve_http(library, presets, port, lean)
    except GodocentError as error:
        logging.getLogger(__name__).warning("MCP is not served: %s", error)


@contextmanager
def _serving() -> Iterator[Library]:
    from godocent.workers import prepare_process

    library = Library()
    prepare_process(library.settings.log_level)
    library.stay_resident()
    # Left to asyncio, Ctrl-C would wait for the thread that reads standard input.
    signal.signal(signal.SIGINT, lambda *_: leave(INTERRUPTED))
    status: object = 0
    try:
        yield library
    except SystemExit as leaving:
        status = leaving.code
    except BrokenPipeError:
        pass
    library.close()
    # A thread that is still blocked on standard input would abort an orderly shutdown.
    leave(status if isinstance(status, int) else 0)
