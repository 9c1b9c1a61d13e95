"""The command `sync`."""

from __future__ import annotations

import sys
from contextlib import suppress

import click

from godocent.base.budget import Budget
from godocent.base.model.packages import Release
from godocent.cli.cache import json_option, print_result, project_option
from godocent.cli.common import Query
from godocent.cli.leaving import INTERRUPTED, leave
from godocent.render.cache import show_synced
from godocent.render.escape import printable

FAILED = 3


@click.command(short_help="Fetch and index everything needed to work offline.")
@click.argument("modules", nargs=-1, metavar="[MODULE[@VERSION]]...")
@click.option("--popular", is_flag=True, help="Add a short list of widely used modules.")
@click.option("--watch", is_flag=True, help="Then follow the module index for new releases.")
@project_option
@json_option
def sync(
    modules: tuple[str, ...], popular: bool, watch: bool, folder: str | None, as_json: bool
) -> None:
    """Fetch, index and keep the project's dependencies, or the named modules with theirs.

    Afterwards they work under GODOCENT_OFFLINE=1, even with an empty module cache, and are never
    pruned. It is safe to interrupt: the next run goes on from there. The exit status is 3 if
    something could not be had.
    """
    query = Query(folder)
    library = query.library

    def announce(release: Release) -> None:
        text = f"New: {release.module} {release.version}"
        print_result(as_json, release, lambda screen: screen.line(text))

    try:
        if watch:
            library.sync.check_watchable()
        with query.waiting() as budget:
            report = library.sync.sync(query.project, budget, modules, popular=popular)
        for failure in report.failures:
            click.echo(printable(f"{failure.what}: {failure.error}"), err=True)
        print_result(as_json, report, lambda screen: show_synced(screen, report))
        if watch:
            click.echo("Following the module index; Ctrl-C ends it.", err=True)
            with suppress(KeyboardInterrupt):
                library.sync.watch(lambda: library.project(folder), Budget(), announce)
    except KeyboardInterrupt:
        click.echo("Interrupted. Sync again to go on from here.", err=True)
        leave(INTERRUPTED)
    finally:
        library.close()
    sys.exit(FAILED if report.failures else 0)
