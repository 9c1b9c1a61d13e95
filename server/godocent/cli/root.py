"""The top-level command, and how failures become exit statuses."""

from __future__ import annotations

import errno
import gc
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

import click

from godocent import __version__
from godocent.cli.leaving import INTERRUPTED, fail, leave, leave_on_signals

# Each command's name, in the order of the help, and the module of this package that defines it.
COMMANDS = {
    "doc": "doc",
    "search": "search",
    "versions": "doc",
    "diff": "diff",
    "plan": "diff",
    "check": "check",
    "deps": "check",
    "guides": "guides",
    "model": "search",
    "sync": "sync",
    "cache": "cache",
    "doctor": "cache",
    "lsp": "servers",
    "mcp": "servers",
}
# Young objects are mostly parse results that live on, so collecting them often is wasted.
GC_THRESHOLD = 20_000


@contextmanager
def _endings() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        leave(INTERRUPTED)
    except (click.ClickException, click.exceptions.Exit, click.Abort):
        raise
    except Exception as error:
        fail(error)


class _LazyGroup(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        with _endings():  # Here too, or click would end with status 1.
            return super().invoke(ctx)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(
            import_module(f"godocent.cli.{COMMANDS[cmd_name]}"), cmd_name
        )
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(
    __version__, "--version", prog_name="godocent", message="%(prog)s %(version)s"
)
def root() -> None:
    """Go documentation for the exact version that your project builds with.

    \b
    Try, inside a Go project:
      godocent doc net/http.Client.Do
      godocent search graceful shutdown
      godocent diff github.com/spf13/cobra

    Exit status: 0 answered, 1 not found or findings, 2 bad usage, 3 other failure.
    """
    gc.set_threshold(GC_THRESHOLD)
    gc.freeze()
    gc.enable()


def run(arguments: list[str]) -> None:
    leave_on_signals()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # On Windows a pipe has the ANSI code page.
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    with _endings():
        if sys.stdout is None:
            raise OSError(errno.EBADF, "standard output is closed")
        root.main(arguments, prog_name="godocent")
