"""The commands `diff` and `plan`."""

from __future__ import annotations

import sys

import click

from godocent.cli.common import Query, query_command


@click.command(short_help="Preview an upgrade: what it breaks, and what changes.")
@click.argument("module")
@click.argument("old", metavar="[FROM]", required=False)
@click.argument("new", metavar="[TO]", required=False)
@click.option("-a", "--all", "everything", is_flag=True, help="Cut no list, and add the whole API.")
@query_command
def diff(query: Query, module: str, old: str | None, new: str | None, everything: bool) -> None:
    """Say whether the project still compiles after `go get`, and compare the API of MODULE.

    FROM is the pinned version and TO the latest, unless you give them.

    \b
    godocent diff cobra
    godocent diff cobra@v1.9.1                from the pinned version to that one
    godocent diff github.com/gin-gonic/gin v1.9.1 v1.12.0
    godocent diff jwt v4.5.0 v5.2.1           to another major version
    godocent diff bubbletea charm.land/bubbletea/v2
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


@click.command(short_help="Find the upgrades that build together, or judge a branch's.")
@click.argument("modules", nargs=-1, metavar="[MODULE]...")
@click.option("--base", metavar="REF", help="Judge the changes to go.mod since a git revision.")
@click.option("-a", "--all", "everything", is_flag=True, help="Cut no list.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown"], case_sensitive=False),
    default="text",
    show_default=True,
)
@query_command
def plan(
    query: Query, modules: tuple[str, ...], base: str | None, everything: bool, form: str
) -> None:
    """For each outdated direct requirement, or each MODULE, find the highest version that builds,
    and end with one `go get` line. Nothing is written.

    With --base, exits with 1 if the build breaks and with 3 if that is unknown.

    \b
    godocent plan
    godocent plan cobra viper
    godocent plan --base origin/main --format markdown
    """
    from godocent.render import plans

    if query.as_json and form != "text":
        raise click.UsageError(f"Choose either --json or --format {form}.")
    with query.waiting() as budget:
        found = query.library.upgrades.plan(query.project, budget, modules, base)
    if form == "markdown":
        click.echo(plans.plan_markdown(found), nl=False)
    else:
        query.print(
            lambda: plans.plan_result(found),
            lambda screen: plans.show_plan(screen, found, everything=everything),
        )
    if base is not None:
        sys.exit({"safe": 0, "breaks": 1, "unknown": 3}[found.outcome.verdict])
