"""The tools that document a package, a symbol or a module's versions."""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import Meta

from godocent.base.errors import Cancelled, GodocentError
from godocent.base.model.views import VIEWS, Viewed, checked_view
from godocent.mcp.tool import Answer, Arguments, Call, Tool
from godocent.render import results
from godocent.render.recent import rendered
from godocent.render.terminal import Screen
from godocent.render.views import show_view, view_result

MAX_BATCH = 50

PackagePath = Annotated[
    str, Meta(description='An import path such as "net/http", or a short form such as "chi".')
]
Version = Annotated[
    str | None,
    Meta(description='Leave out for the pinned version. Else "v1.8.0", "latest", "go1.24.0".'),
]


class PackageArguments(Arguments, kw_only=True):
    package: PackagePath
    version: Version = None


class FunctionArguments(PackageArguments, kw_only=True):
    function: Annotated[str, Meta(description='"Name", or "Type.Method".')]


class TypeArguments(PackageArguments, kw_only=True):
    type: Annotated[str, Meta(description="The type's name.")]


class VersionsArguments(Arguments, kw_only=True):
    package: PackagePath


class BatchArguments(Arguments, kw_only=True):
    targets: Annotated[
        list[str],
        Meta(
            min_length=1,
            max_length=MAX_BATCH,
            description='Such as "net/http.Client.Do", "chi.NewRouter" or "time.RFC3339". '
            "Add @version for another version.",
        ),
    ]
    view: Annotated[
        str | None,
        Meta(
            description="full: with examples. brief. signatures: a line for each member. source. "
            "relations: what implements, gives or takes a type. history: since which version.",
            extra_json_schema={"enum": list(VIEWS)},
        ),
    ] = None


class BatchResult(results.Result):
    results: list[dict[str, Any]]
    remaining: tuple[str, ...] = ()  # The targets that this page does not finish.


def _package(call: Call, args: PackageArguments) -> object:
    target = call.library.reference.target(args.package, "", args.version)
    doc = call.library.reference.package(call.project, target, call.budget)
    return rendered(results.package_result, doc)


def _function(call: Call, args: FunctionArguments) -> object:
    target = call.library.reference.target(
        args.package, args.function, args.version, needs_name=True
    )
    doc = call.library.reference.symbol(call.project, target, call.budget)
    return rendered(results.symbol_result, doc)


def _type(call: Call, args: TypeArguments) -> object:
    target = call.library.reference.target(args.package, args.type, args.version, needs_name=True)
    doc = call.library.reference.symbol(call.project, target, call.budget)
    return rendered(results.type_result, doc)


def _examples(call: Call, args: PackageArguments) -> object:
    target = call.library.reference.target(args.package, "", args.version)
    doc = call.library.reference.examples(call.project, target, call.budget)
    return rendered(results.examples_result, doc)


def _versions(call: Call, args: VersionsArguments) -> object:
    dated = results.dated_count(args.max_chars, args.page)
    reference = call.library.reference
    return results.versions_result(
        *reference.versions(call.project, args.package, dated, call.budget)
    )


def _batch(call: Call, args: BatchArguments) -> Answer:
    view = checked_view(args.view or ("brief" if call.lean else "full"))
    answers: list[Viewed | GodocentError] = []
    for target in args.targets:
        try:
            answers.append(call.library.views.view(call.project, target, view, call.budget))
        except Cancelled:
            raise
        except GodocentError as error:
            answers.append(error)

    def result() -> BatchResult:
        keys = ({"error": str(a)} if isinstance(a, Exception) else view_result(a) for a in answers)
        return BatchResult([{"target": t} | k for t, k in zip(args.targets, keys, strict=True)])

    def show(screen: Screen) -> None:
        for target, answer in zip(args.targets, answers, strict=True):
            screen.gap()
            if isinstance(answer, GodocentError):
                screen.line(f"{target}: {answer}")
            else:
                show_view(screen, answer, everything=view == "relations")
            screen.end_of(target)

    return Answer(result, show)


TOOLS: list[Tool[Any]] = [
    Tool(
        "get_package_doc",
        "Go package overview",
        "Overview, exported names and README of a Go package, at the version that the project "
        "builds with. Call it before writing code against a package that you have not seen at "
        "this version.",
        PackageArguments,
        results.PackageResult,
        _package,
    ),
    Tool(
        "get_function_doc",
        "Go function or method",
        "Signature, documentation and examples of one Go function or method at the pinned "
        "version. Call it before you use an API from memory: NOT_FOUND means that this version "
        "does not have it, and names what it has instead.",
        FunctionArguments,
        results.SymbolResult,
        _function,
    ),
    Tool(
        "get_type_doc",
        "Go type",
        "Definition, fields, constructors, constants and methods (promoted ones too) of a Go "
        "type at the pinned version. Call it to learn how to make a value and what it can do.",
        TypeArguments,
        results.SymbolResult,
        _type,
    ),
    Tool(
        "get_package_examples",
        "Go package examples",
        "A package's Example functions with their output, and uses from its README and example "
        "programs. Call it to see how the parts are meant to fit together.",
        PackageArguments,
        results.ExamplesResult,
        _examples,
    ),
    Tool(
        "get_package_versions",
        "Go module versions",
        "The published versions of a package's module, newest first, with dates, retractions, "
        "the pinned one and any newer major version. Call it before adding or upgrading a "
        "dependency.",
        VersionsArguments,
        results.VersionsResult,
        _versions,
    ),
    Tool(
        "get_docs",
        "Several Go docs at once",
        f"Documentation for up to {MAX_BATCH} packages or declarations of any kind (constants, "
        "variables and fields too) in one call. Prefer it when you need several; a target that "
        "fails gives its own error only.",
        BatchArguments,
        BatchResult,
        _batch,
        "Docs of Go packages or declarations at the pinned version; the default view is brief. "
        "NOT_FOUND means that this version lacks the name, and says what to write instead.",
    ),
]
