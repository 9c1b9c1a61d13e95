"""The commands `lsp` and `mcp`. A server is imported only to be started."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from godocent.library import Library


@click.command(short_help="Serve an editor, over standard input and output.")
@click.option("--stdio", is_flag=True, hidden=True, help="Some clients always pass this.")
def lsp(stdio: bool) -> None:
    """Run the language server. Logs go to standard error."""
    gc.disable()
    from godocent.lsp.main import serve

    with _serving() as library:
        serve(library)


@click.command(short_help="Serve an agent, over standard input and output.")
@click.option("--guides", default="", metavar="NAMES", help="Presets to turn on: tailwind,hermes.")
def mcp(guides: str) -> None:
    """Run the MCP server for the project in the working directory. Logs go to standard error."""
    gc.disable()
    import asyncio

    from godocent.mcp.server import build_server
    from godocent.mcp.stdio import serve_stdio

    with _serving() as library:
        presets = [name.strip() for name in guides.split(",") if name.strip()]
        asyncio.run(serve_stdio(build_server(library, presets)))


@contextmanager
def _serving() -> Iterator[Library]:
    from godocent.bridge import prepare_process

    library = Library()
    prepare_process(library.settings.log_level)
    library.stay_resident()
    status: object = 0
    try:
        yield library
    except SystemExit as leaving:
        status = leaving.code
    except (KeyboardInterrupt, BrokenPipeError):
        pass
    library.close()
    sys.stderr.flush()
    # A thread that is still blocked on standard input would abort an orderly shutdown.
    os._exit(status if isinstance(status, int) else 0)
