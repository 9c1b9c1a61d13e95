"""The tools that check code and dependencies against the pinned versions."""

from __future__ import annotations

import os
from typing import Annotated, Any

from msgspec import Meta

from godocent.base.model.check import KINDS, Kind
from godocent.mcp.tool import Answer, Arguments, Call, Tool
from godocent.render.check import CheckResult, check_result, show_check
from godocent.render.deps import DependenciesResult, dependencies_result


class CheckArguments(Arguments, kw_only=True):
    path: Annotated[
        str | None,
        Meta(
            description='A Go file, a folder, an import path, or a pattern like "./...". '
            "Default: the whole project."
        ),
    ] = None
    code: Annotated[
        str | None,
        Meta(
            description="A file, declarations or bare statements; imports may be left out. "
            "With `path`, it stands for that file."
        ),
    ] = None
    kinds: Annotated[tuple[Kind, ...], Meta(description="Default: all.")] = ()


class DependenciesArguments(Arguments, kw_only=True):
    module: Annotated[
        str | None, Meta(description="A module or one of its packages, to learn why it is needed.")
    ] = None


def _check(call: Call, args: CheckArguments) -> Answer:
    review, project, kinds = call.library.review, call.project, args.kinds or KINDS
    folder = args.project or ""
    base = folder if os.path.isabs(folder) and os.path.isdir(folder) else None
    path = args.path or None
    # Some agents send an empty string for an argument that they do not use.
    if args.code or (args.code is not None and path is None):
        found = review.check_code(
            project, args.code, call.budget, path=path, base=base, kinds=kinds
        )
    else:
        found = review.check(project, [path] if path else [], call.budget, base=base, kinds=kinds)
    root = project.root
    return Answer(lambda: check_result(found, root), lambda screen: show_check(screen, found, root))


def _dependencies(call: Call, args: DependenciesArguments) -> DependenciesResult:
    review = call.library.review
    return dependencies_result(review.dependencies(call.project, args.module, call.budget))


TOOLS: list[Tool[Any]] = [
    Tool(
        "check_code",
        "Check Go code against the pinned API",
        "Finds, with no build, packages, functions, methods and fields that the pinned versions "
        "lack, wrong arguments, results and types, deprecated API, standard library newer than "
        "the go line, and vulnerable symbols, with what to write instead. Call it on Go code that "
        "you wrote from memory. Its summary says what was not checked.",
        CheckArguments,
        CheckResult,
        _check,
    ),
    Tool(
        "get_dependencies",
        "Go module graph",
        "The project's modules with pinned and latest versions, retractions, deprecations and "
        "known vulnerabilities, and the requirements between them. With `module`: why the "
        "project needs it. Call it to decide what to upgrade or drop.",
        DependenciesArguments,
        DependenciesResult,
        _dependencies,
    ),
]
