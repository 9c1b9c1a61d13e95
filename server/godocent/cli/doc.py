"""The commands `doc` and `versions`."""

from __future__ import annotations

import click

from godocent.base.model.views import VIEWS
from godocent.cli.common import Query, query_command
from godocent.render import terminal

LISTED_VERSIONS = 20


@click.command(short_help="Show a package or a symbol at the pinned version.")
@click.argument("target", nargs=-1)
@click.option("-a", "--all", "everything", is_flag=True, help="Add every method's doc and example.")
@click.option("--view", metavar="NAME", help=f"One of {', '.join(VIEWS)}. Default: full.")
@click.option("--src", is_flag=True, help="The same as --view source.")
@query_command
def doc(
    query: Query, target: tuple[str, ...], everything: bool, view: str | None, src: bool
) -> None:
    """Show the docs of a package or a symbol, at the version that the project builds with.

    \b
    godocent doc net/http.Client.Do
    godocent doc net/http Client              two words, as in go doc
    godocent doc chi.NewRouter                short for the pinned module
    godocent doc github.com/spf13/cobra.Command@v1.8.0
    godocent doc                              the package in this folder
    godocent doc io.Writer --view relations   what implements, gives and takes it
    """
    text = " ".join(target) or "."
    if src and view not in (None, "source"):
        raise click.UsageError("--src and --view ask for different views")
    if src or view not in (None, "full"):
        from godocent.render.views import show_view, view_result

        with query.waiting() as budget:
            name = "source" if view is None else view
            viewed = query.library.views.view(query.project, text, name, budget, query.folder)
        query.print(
            lambda: view_result(viewed), lambda s: show_view(s, viewed, everything=everything)
        )
        return
    with query.waiting() as budget:
        found = query.library.reference.doc(query.project, text, budget, query.folder)

    def result() -> object:
        from godocent.render.results import doc_result

        return doc_result(found)

    query.print(result, lambda screen: terminal.show_doc(screen, found, everything=everything))


@click.command(short_help="List a module's versions.")
@click.argument("package")
@click.option("-a", "--all", "everything", is_flag=True, help=f"List more than {LISTED_VERSIONS}.")
@query_command
def versions(query: Query, package: str, everything: bool) -> None:
    """List the versions of the module that holds PACKAGE, newest first."""
    from godocent.render.results import dated_count, versions_result

    limit = None if everything else LISTED_VERSIONS
    dated = dated_count(query.max_chars, query.page) if query.as_json else limit
    with query.waiting() as budget:
        listed, times = query.library.reference.versions(query.project, package, dated, budget)
    query.print(
        lambda: versions_result(listed, times),
        lambda screen: terminal.show_versions(screen, listed, times, limit),
    )
