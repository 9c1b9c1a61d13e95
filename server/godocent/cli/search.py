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
@click.option("-m", "--module", metavar="MODULE", help="Search only this module, or std.")
@query_command
def search(
    query: Query, words: tuple[str, ...], packages: bool, limit: int, module: str | None
) -> None:
    """Search the standard library, the pinned dependencies and the project itself.

    \b
    godocent search graceful shutdown
    godocent search t.TmpDir
    godocent search --packages yaml parser

    The first search in a project builds its index. Put -- before words that start with a dash.
    """
    if packages and module:
        raise click.UsageError("--module does not go with --packages")
    text = " ".join(words)
    if not (_packages(query, text, limit) if packages else _symbols(query, text, limit, module)):
        sys.exit(1)


@click.command(short_help="Set up search by meaning.")
@click.argument("source", required=False)
@click.option("--remove", is_flag=True, help="Go back to search by words alone.")
def model(source: str | None, remove: bool) -> None:
    """Set up the model for search by meaning, which needs the extra `semantic`.

    SOURCE is a folder with an ONNX model and its tokenizer.json, or a model's name on the Hugging
    Face hub. Without it, the default model (23 MB) is fetched from the hub.
    """
    from godocent.base.settings import Settings
    from godocent.features.search import model as models

    settings = Settings.load()
    if remove:
        models.remove(settings.cache_dir)
        click.echo("Search goes by words alone.")
    else:
        models.set_up(settings.cache_dir, source or models.DEFAULT_MODEL, offline=settings.offline)
        click.echo("Search now goes by meaning too. The next search reads the project's symbols.")


def _symbols(query: Query, text: str, limit: int, module: str | None) -> bool:
    with query.waiting() as budget:
        found = query.library.search.symbols(query.project, text, limit, budget, module=module)
    query.print(lambda: render.symbols_result(found), lambda s: render.show_symbols(s, found))
    return bool(found.hits)


def _packages(query: Query, text: str, limit: int) -> bool:
    with query.waiting() as budget:
        found = query.library.package_search.find(query.project, text, limit, budget)
    query.print(lambda: render.packages_result(found), lambda s: render.show_packages(s, found))
    return bool(found.packages)
