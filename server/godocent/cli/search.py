"""The command `search`."""

from __future__ import annotations

import sys

import click

from godocent.base.model.search import MAX_RESULTS, USUAL_RESULTS
from godocent.cli.common import Query, query_command
from godocent.render import search as render


@click.command(short_help="Find a symbol by what it does, or by part of its name.")
@click.argument("words", nargs=-1, required=True)
@click.option("-p", "--packages", is_flag=True, help="Search pkg.go.dev for packages instead.")
@click.option(
    "-n", "--limit", type=click.IntRange(1, MAX_RESULTS), default=USUAL_RESULTS, metavar="N"
)
@query_command
def search(query: Query, words: tuple[str, ...], packages: bool, limit: int) -> None:
    """Search the standard library, the pinned dependencies and the project itself.

    \b
    godocent search graceful shutdown
    godocent search t.TmpDir
    godocent search --packages yaml parser

    The first search in a project builds its index. Put -- before words that start with a dash.
    """
    if not (_packages if packages else _symbols)(query, " ".join(words), limit):
        sys.exit(1)


def _symbols(query: Query, text: str, limit: int) -> bool:
    with query.waiting() as budget:
        found = query.library.search.symbols(query.project, text, limit, budget)
    query.print(lambda: render.symbols_result(found), lambda s: render.show_symbols(s, found))
    return bool(found.hits)


def _packages(query: Query, text: str, limit: int) -> bool:
    with query.waiting() as budget:
        found = query.library.package_search.find(query.project, text, limit, budget)
    query.print(lambda: render.packages_result(found), lambda s: render.show_packages(s, found))
    return bool(found.packages)
