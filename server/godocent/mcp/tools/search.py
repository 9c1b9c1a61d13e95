"""The tools that find symbols and packages."""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import Meta

from godocent.base.model.search import MAX_RESULTS, USUAL_RESULTS
from godocent.mcp.tool import Answer, Arguments, Call, Tool
from godocent.render.search import (
    PackagesResult,
    SymbolsResult,
    packages_result,
    show_packages,
    show_symbols,
    symbols_result,
)

INDEX_WAIT = 7.0  # Seconds. After that an agent is better off with part of the index.
LEAN_RESULTS = 30  # An agent judges meaning itself, and each is one line.

Limit = Annotated[int, Meta(ge=1, le=MAX_RESULTS)]


class SymbolsArguments(Arguments, kw_only=True):
    query: Annotated[
        str, Meta(description='A task ("graceful shutdown"), or a name, even a wrong or half one.')
    ]
    limit: Limit | None = None
    module: Annotated[
        str | None, Meta(description='Only this module: a path, a short form, or "std".')
    ] = None


class PackagesArguments(Arguments, kw_only=True):
    query: Annotated[str, Meta(description="A few words, or part of an import path.")]
    limit: Limit = USUAL_RESULTS


def _symbols(call: Call, args: SymbolsArguments) -> Answer:
    limit = args.limit or (LEAN_RESULTS if call.lean else USUAL_RESULTS)
    found = call.library.search.symbols(
        call.project, args.query, limit, call.budget, module=args.module, patience=INDEX_WAIT
    )
    return Answer(lambda: symbols_result(found), lambda screen: show_symbols(screen, found))


def _packages(call: Call, args: PackagesArguments) -> Answer:
    found = call.library.package_search.find(call.project, args.query, args.limit, call.budget)
    return Answer(lambda: packages_result(found), lambda screen: show_packages(screen, found))


TOOLS: list[Tool[Any]] = [
    Tool(
        "search_symbols",
        "Search the Go API that the project can call",
        "Finds functions, types, methods, fields and constants in the standard library, the "
        "pinned dependencies and the project itself. Call it when you know the task but not the "
        "name, or before you write a helper. Pass a result's `symbol` to get_docs for more.",
        SymbolsArguments,
        SymbolsResult,
        _symbols,
    ),
    Tool(
        "search_packages",
        "Search Go packages",
        "Searches pkg.go.dev for packages, whether or not the project uses them. Call it to "
        "choose a new dependency. With `cached`, only what is on this machine was searched.",
        PackagesArguments,
        PackagesResult,
        _packages,
    ),
]
