"""The command group `guides`."""

from __future__ import annotations

import sys
from functools import partial

import click

from godocent.base.errors import GodocentError
from godocent.base.model.guides import MAX_RESULTS, USUAL_RESULTS
from godocent.base.model.presets import PRESETS
from godocent.cli.common import Query, print_screen, query_command
from godocent.features.guides.service import Guides
from godocent.render import guides as render
from godocent.render.escape import printable


@click.group(short_help="Search and read READMEs, user guides and docs sites.")
def guides() -> None:
    """Search and read prose documentation, at the versions that the project builds with.

    \b
    godocent guides search shell completion
    godocent guides get cobra README
    godocent guides add handbook ~/src/handbook

    A source is a module (its path, or its last element; add @version for another version), a name
    given to `add`, or a preset: tailwind or hermes.
    """


@guides.command(short_help="Find the pages for some words.")
@click.argument("words", nargs=-1, required=True)
@click.option("-s", "--source", metavar="SOURCE", help="Search only this. Default: all sources.")
@click.option("-n", "--limit", type=click.IntRange(1, MAX_RESULTS), default=USUAL_RESULTS)
@query_command
def search(query: Query, words: tuple[str, ...], source: str | None, limit: int) -> None:
    """Search the guides of the project, its dependencies and the added sources.

    Put -- before words that start with a dash.
    """
    with query.waiting() as budget:
        found = _service(query, source).search(
            query.project, " ".join(words), budget, source, limit
        )
    query.print(lambda: render.search_result(found), lambda s: render.show_search(s, found))
    if not found.hits:
        sys.exit(1)


@guides.command(short_help="Print a page as Markdown.")
@click.argument("source")
@click.argument("slug", default="README")
@click.option("--heading", metavar="TEXT", help="Print only the section with this title or anchor.")
@query_command
def get(query: Query, source: str, slug: str, heading: str | None) -> None:
    """Print a page of SOURCE. SLUG may also be a docs path or a site URL; the default is README."""
    with query.waiting() as budget:
        guide = _service(query, source).get(query.project, source, slug, budget, heading)
    query.print(lambda: render.guide_result(guide), lambda s: render.show_guide(s, guide))


@guides.command("list", short_help="List the sources, or the pages of one.")
@click.argument("source", required=False)
@click.option("--section", metavar="FOLDER", help="List only the pages below this folder.")
@query_command
def list_(query: Query, source: str | None, section: str | None) -> None:
    """List the pages of SOURCE, or with none, the sources."""
    with query.waiting() as budget:
        listed = _service(query, source).listing(query.project, budget, source, section)
    query.print(lambda: render.list_result(listed), lambda s: render.show_list(s, listed))


@guides.command(short_help="Add a folder or a git repository of Markdown.")
@click.argument("name")
@click.argument("location")
@click.option("--ref", metavar="REF", help="A branch, tag or full commit hash. Default: HEAD.")
@click.option("--subfolder", default="", metavar="DIR", help="Where the pages are in LOCATION.")
@click.option("--site", default="", metavar="URL", help="Where the pages are published.")
def add(name: str, location: str, ref: str | None, subfolder: str, site: str) -> None:
    """Add the Markdown at LOCATION, a folder or a git URL, as a source for every project.

    A folder is read in place, unless --ref asks for one of its commits.
    """
    query = Query()
    with query.waiting() as budget:
        service = query.library.guides
        listed = service.add(name, location, budget, ref=ref, subfolder=subfolder, site=site)
    print_screen(lambda screen: render.show_loaded(screen, listed))


@guides.command(short_help="Remove an added source.")
@click.argument("name")
def remove(name: str) -> None:
    """Remove an added source and its checkout. A folder that was added is left as it is."""
    Query().library.guides.remove(name)
    click.echo(f"Removed {name}.")


@guides.command(short_help="Fetch the newest commit of git sources.")
@click.argument("names", nargs=-1)
def refresh(names: tuple[str, ...]) -> None:
    """Look up the refs of the named sources now; by default, of all added ones and presets."""
    query, status = Query(), 0
    names = names or tuple(query.library.guides.names())
    if not names:
        click.echo("There is nothing to refresh: no source was added.")
    for name in names:
        try:
            with query.waiting() as budget:
                listed = _service(query, name).refresh(name, budget)
            print_screen(partial(render.show_loaded, listed=listed))
        except GodocentError as error:
            click.echo(printable(f"{name}: {error}"), err=True)
            status = max(status, error.exit_status)
    sys.exit(status)


def _service(query: Query, source: str | None) -> Guides:
    """In a terminal, naming a preset is enough to turn it on."""
    if source and source.lower() in PRESETS:
        query.library.guides.enable([source])
    return query.library.guides
