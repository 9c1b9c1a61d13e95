"""What the query commands share: their options, the library, progress bars and printing."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from godocent.base.budget import Budget, Progress
from godocent.cli.leaving import INTERRUPTED, leave
from godocent.library import Library
from godocent.render.paging import DEFAULT_MAX_CHARS, paged, to_json
from godocent.render.terminal import Screen

if TYPE_CHECKING:
    from godocent.cli.progress import ProgressBars

MAX_WIDTH = 100


class Query:
    """One run of a command. Leaving `waiting()` takes any progress bar off the screen."""

    def __init__(
        self, folder: str | None = None, as_json: bool = False, max_chars: int = 0, page: int = 1
    ) -> None:
        self.library = Library()
        self.project = self.library.project(folder)
        self.folder = os.path.abspath(folder or ".")
        self.as_json = as_json
        self.max_chars = max_chars
        self.page = page
        self._bars: ProgressBars | None = None

    @contextmanager
    def waiting(self) -> Iterator[Budget]:
        budget = Budget(progress=self._report if sys.stderr.isatty() else None)
        try:
            yield budget
        finally:
            budget.cancel()
            if self._bars:
                self._bars.stop()

    def print(self, result: Callable[[], object], show: Callable[[Screen], None]) -> None:
        """Print a tool's result under --json, and otherwise what `show` puts on a screen."""
        if self.as_json:
            click.echo(to_json(paged(result(), self.max_chars, self.page)))
        else:
            print_screen(show)

    def _report(self, progress: Progress) -> None:
        if self._bars is None:
            from godocent.cli.progress import ProgressBars

            self._bars = ProgressBars()
        self._bars.report(progress)


def print_screen(show: Callable[[Screen], None]) -> None:
    is_terminal = sys.stdout.isatty()
    width = min((os.get_terminal_size().columns or 80) if is_terminal else 80, MAX_WIDTH)
    colour = is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    screen = Screen(width, colour)
    show(screen)
    if text := str(screen):
        click.echo(text, color=colour)


def query_command(run: Callable[..., None]) -> Callable[..., None]:
    """Give a command the shared options, and a Query as its first argument."""

    @click.option("-C", "--project", "folder", metavar="DIR", help="The Go project. Default: here.")
    @click.option("--json", "as_json", is_flag=True, help="Print what the MCP tool returns.")
    @click.option(
        "--max-chars",
        type=click.IntRange(0),
        metavar="N",
        help=f"With --json: the size of a page. Default: all, or {DEFAULT_MAX_CHARS} with --page.",
    )
    @click.option("--page", type=click.IntRange(1), metavar="N", help="With --json: the page.")
    @wraps(run)
    def command(
        folder: str | None, as_json: bool, max_chars: int | None, page: int | None, **rest: Any
    ) -> None:
        if max_chars is None:
            max_chars = DEFAULT_MAX_CHARS if page else 0
        query = Query(folder, as_json, max_chars, page or 1)
        try:
            run(query, **rest)
        except KeyboardInterrupt:
            leave(INTERRUPTED)  # Closing would first finish copies and pruning.
        finally:
            query.library.close()

    return command
