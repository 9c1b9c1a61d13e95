"""The commands `doc` and `versions`."""

from __future__ import annotations

import click

from godocent.cli.common import Query, query_command
from godocent.render import terminal

LISTED_VERSIONS = 20


@click.command(short_help="Show a package or a symbol at the pinned version.")
@click.argument("target", nargs=-1)
@click.option("-a", "--all", "everything", is_flag=True, help="Add every method's doc and example.")
@query_command
def doc(query: Query, target: tuple[str, ...], everything: bool) -> None:
    """Show the docs of a package or a symbol, at the version that the project builds with.

    \b
    godocent doc net/http.Client.Do
    godocent doc net/http Client              two words, as in go doc
    godocent doc chi.NewRouter                short for the pinned module
    godocent doc github.com/spf13/cobra.Command@v1.8.0
    godocent doc                              the package in this folder
    """
    with query.waiting() as budget:
        text = " ".join(target) or "."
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
