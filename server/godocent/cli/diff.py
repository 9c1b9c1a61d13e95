"""The command `diff`."""

from __future__ import annotations

import click

from godocent.cli.common import Query, query_command


@click.command(short_help="Preview an upgrade: what changes, and which lines that affects.")
@click.argument("module")
@click.argument("old", metavar="[FROM]", required=False)
@click.argument("new", metavar="[TO]", required=False)
@click.option("-a", "--all", "everything", is_flag=True, help="Cut no list, and add doc diffs.")
@query_command
def diff(query: Query, module: str, old: str | None, new: str | None, everything: bool) -> None:
    """Compare the API of two versions of MODULE, and list the project's lines that are affected.

    FROM is the pinned version and TO the latest, unless you give them.

    \b
    godocent diff cobra
    godocent diff cobra@v1.9.1                from the pinned version to that one
    godocent diff github.com/gin-gonic/gin v1.9.1 v1.12.0
    godocent diff jwt v4.5.0 v5.2.1           to another major version
    godocent diff std go1.24.0 go1.25.0
    """
    from godocent.render.changes import diff_result
    from godocent.render.changes_terminal import show_preview

    with query.waiting() as budget:
        preview = query.library.upgrades.preview(query.project, module, old, new, budget)
    query.print(
        lambda: diff_result(preview),
        lambda screen: show_preview(screen, preview, everything=everything),
    )
