"""The commands `cache` and `doctor`."""

from __future__ import annotations

import sys
from collections.abc import Callable

import click

from godocent.base.errors import StorageError
from godocent.cli.common import Query, print_screen
from godocent.library import Library
from godocent.render import cache as render
from godocent.render.escape import printable
from godocent.render.paging import to_json
from godocent.render.terminal import Screen

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
project_option = click.option(
    "-C", "--project", "folder", metavar="DIR", help="The Go project. Default: here."
)


def print_result(as_json: bool, result: object, show: Callable[[Screen], None]) -> None:
    if as_json:
        click.echo(to_json(result))
    else:
        print_screen(show)


@click.group(invoke_without_command=True, short_help="Show the cache, or prune it.")
@json_option
@click.pass_context
def cache(context: click.Context, as_json: bool) -> None:
    """Show where the cache is, its size by part, its hit rate and what `sync` keeps.

    The cache prunes itself to GODOCENT_CACHE_MAX_MB. To empty it completely:

    \b
    godocent cache release --all && godocent cache prune --all
    """
    context.obj = as_json
    if context.invoked_subcommand is None:
        report = Library().upkeep.cache()
        print_result(as_json, report, lambda screen: render.show_cache(screen, report))


@cache.command(short_help="Remove what was used least recently.")
@click.option("-a", "--all", "everything", is_flag=True, help="Go on below the limit, to empty.")
@json_option
@click.pass_obj
def prune(all_json: bool, everything: bool, as_json: bool) -> None:
    """Bring the cache under its limit now, and clear abandoned downloads.

    What `sync` keeps and the guide sources that you added stay, also with --all.
    """
    pruned = Library().upkeep.prune(everything=everything)
    print_result(as_json or all_json, pruned, lambda screen: render.show_pruned(screen, pruned))
    if pruned.problems:
        more = len(pruned.problems) - 1
        raise StorageError(pruned.problems[0] + (f", nor {more} more" if more else ""))


@cache.command(short_help="Stop keeping what was synced.")
@click.argument("names", nargs=-1)
@click.option("-a", "--all", "everything", is_flag=True, help="Release everything.")
@json_option
@click.pass_obj
def release(all_json: bool, names: tuple[str, ...], everything: bool, as_json: bool) -> None:
    """Let pruning take what was synced for NAMES, which are project folders or modules."""
    if everything == bool(names):
        raise click.UsageError("Give project folders or modules, or else --all.")
    released = Library().upkeep.release(None if everything else names)
    if as_json or all_json:
        click.echo(to_json({"released": released}))
    else:
        click.echo(printable("\n".join(f"Released {n}" for n in released) or "Nothing was kept."))


@click.command(short_help="Check the setup, and say what to fix.")
@project_option
@json_option
def doctor(folder: str | None, as_json: bool) -> None:
    """Show which Go, project, caches, proxy and services are in use, and what to fix.

    Each server is asked one question that says nothing about your project. No credentials are
    shown. The exit status is 1 if something is broken; warnings do not count.
    """
    query = Query(folder)
    with query.waiting() as budget:
        checkup = query.library.upkeep.doctor(query.project, budget)
    print_result(as_json, checkup, lambda screen: render.show_checkup(screen, checkup))
    sys.exit(0 if checkup.ok else 1)
