"""The top-level command, and how failures become exit statuses."""

from __future__ import annotations

import gc
import sys
from importlib import import_module

import click

from godocent import __version__
from godocent.base.errors import GodocentError

# Each command's name, in the order of the help, and the module of this package that defines it.
COMMANDS = {
    "doc": "doc",
    "search": "search",
    "versions": "doc",
    "diff": "diff",
    "check": "check",
    "deps": "check",
    "guides": "guides",
    "sync": "sync",
    "cache": "cache",
    "doctor": "cache",
    "lsp": "servers",
    "mcp": "servers",
}
# Young objects are mostly parse results that live on, so collecting them often is wasted.
GC_THRESHOLD = 20_000


class _LazyGroup(click.Group):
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
    try:
        root.main(arguments, prog_name="godocent")
    except GodocentError as error:
        from godocent.render.escape import printable

        click.echo(printable(str(error)), err=True)
        sys.exit(error.exit_status)
