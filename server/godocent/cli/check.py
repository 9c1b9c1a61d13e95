"""The commands `check` and `deps`."""

from __future__ import annotations

import os
import sys
from functools import partial

import click

from godocent import __version__
from godocent.base.files import text_of
from godocent.base.model.check import KINDS, Kind
from godocent.cli.common import Query, query_command
from godocent.render import check as render_check
from godocent.render import deps as render_deps
from godocent.render.paging import to_json
from godocent.render.sarif import sarif
from godocent.render.terminal import Screen

STDIN = "-"


def _kinds(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> tuple[Kind, ...]:
    words = {word.strip().lower().replace("-", "_") for each in values for word in each.split(",")}
    if strange := sorted(words - set(KINDS)):
        raise click.BadParameter(f"{strange[0]!r} is not one of {', '.join(KINDS)}.")
    return tuple(kind for kind in KINDS if kind in words) or KINDS


@click.command(short_help="Find code that does not fit the pinned versions.")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option(
    "-k",
    "--kinds",
    multiple=True,
    callback=_kinds,
    metavar="LIST",
    help=f"Report only these, separated by commas: {', '.join(KINDS)}.",
)
@click.option("--unresolved", is_flag=True, help="List the names that could not be resolved.")
@click.option("--base", "since", metavar="REF", help="Report only what a git revision lacks.")
@click.option("--strict", is_flag=True, help="Exit with 3 if something could not be checked.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "sarif"], case_sensitive=False),
    default="text",
    show_default=True,
)
@query_command
def check(
    query: Query,
    paths: tuple[str, ...],
    kinds: tuple[Kind, ...],
    unresolved: bool,
    since: str | None,
    strict: bool,
    form: str,
) -> None:
    """Report names that the pinned versions lack, code that does not fit their types,
    deprecated API, standard library that is newer than the go line, and vulnerable symbols.
    Exits with 1 if there are findings.

    \b
    godocent check                       the whole project
    godocent check main.go ./store/...
    godocent check github.com/spf13/cobra/...
    godocent check - < snippet.txt       a file, declarations or statements
    godocent check - main.go < draft.go  the input stands for main.go
    """
    base = os.path.abspath(click.get_current_context().params["folder"] or os.curdir)
    base = base if os.path.isdir(base) else query.project.root
    named = [path for path in paths if path != STDIN]
    if STDIN in paths and len(named) > 1:
        raise click.UsageError("Standard input can stand for one file only.")
    if STDIN in paths and since is not None:
        raise click.UsageError("Standard input has no git revision to compare with.")
    if query.as_json and form != "text":
        raise click.UsageError(f"Choose either --json or --format {form}.")
    code = text_of(sys.stdin.buffer.read()) if STDIN in paths else None
    service = query.library.review
    with query.waiting() as budget:
        if code is None:
            found = service.check(query.project, named, budget, base=base, kinds=kinds, since=since)
        else:
            path = named[0] if named else None
            found = service.check_code(
                query.project, code, budget, path=path, base=base, kinds=kinds
            )
    here = os.getcwd()
    if form == "sarif":
        click.echo(to_json(sarif(found, here, __version__)))
    else:
        query.print(
            lambda: render_check.check_result(found, query.project.root),
            partial(render_check.show_findings, check=found, root=here, folded=sys.stdout.isatty()),
        )
    if not query.as_json:  # On stderr, so that every line of the output is a finding.
        summary = Screen()
        render_check.show_summary(summary, found, here, sites=unresolved)
        click.echo(str(summary), err=True)
    if found.findings:
        sys.exit(1)
    if strict and not found.is_complete:
        click.echo("Not all that was asked for could be checked; see --unresolved.", err=True)
        sys.exit(3)


@click.command(short_help="Show the module graph, with updates and vulnerabilities.")
@click.argument("module", required=False)
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "tree", "mermaid", "dot"], case_sensitive=False),
    default="table",
    show_default=True,
)
@click.option("--tree", is_flag=True, help="Short for --format tree.")
@click.option("--direct", is_flag=True, help="Only the direct requirements.")
@click.option("--outdated", is_flag=True, help="Only the modules with a newer version.")
@query_command
def deps(
    query: Query, module: str | None, form: str, tree: bool, direct: bool, outdated: bool
) -> None:
    """List the project's modules with their pinned and latest versions, retractions,
    deprecations and vulnerabilities. With MODULE, say why it is needed.

    \b
    godocent deps --tree
    godocent deps pflag
    godocent deps --format dot | dot -Tsvg > deps.svg
    """
    if tree and form not in ("table", "tree"):
        raise click.UsageError(f"Choose either --tree or --format {form}.")
    with query.waiting() as budget:
        found = query.library.review.dependencies(query.project, module, budget)
    if direct or outdated:
        found = found.narrowed(direct=direct, outdated=outdated)

    def show(screen: Screen) -> None:
        if form in ("mermaid", "dot"):
            screen.line((render_deps.dot if form == "dot" else render_deps.mermaid)(found))
        elif tree or form == "tree":
            render_deps.show_tree(screen, found)
        else:
            render_deps.show_table(screen, found)

    query.print(lambda: render_deps.dependencies_result(found), show)
