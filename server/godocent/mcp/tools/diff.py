"""The tools that preview and plan upgrades."""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import Meta

from godocent.mcp.tool import Answer, Arguments, Call, Tool
from godocent.render.changes import DiffResult, diff_result
from godocent.render.changes_terminal import show_preview
from godocent.render.plans import PlanResult, plan_result, show_plan


class DiffArguments(Arguments, kw_only=True):
    module: Annotated[
        str, Meta(description='A module or package path, a short form such as "chi", or "std".')
    ]
    from_version: Annotated[str | None, Meta(description="Default: the pinned version.")] = None
    to_version: Annotated[
        str | None,
        Meta(description='Default: "latest". A version of another major moves to that major.'),
    ] = None


class PlanArguments(Arguments, kw_only=True):
    modules: Annotated[
        tuple[str, ...], Meta(description="Default: every outdated direct requirement.")
    ] = ()
    base: Annotated[
        str | None, Meta(description="A git revision: judge go.mod's changes since then instead.")
    ] = None


def _diff(call: Call, args: DiffArguments) -> Answer:
    versions = args.from_version, args.to_version
    found = call.library.upgrades.preview(call.project, args.module, *versions, call.budget)
    return Answer(lambda: diff_result(found), lambda s: show_preview(s, found, everything=True))


def _plan(call: Call, args: PlanArguments) -> Answer:
    found = call.library.upgrades.plan(call.project, call.budget, args.modules, args.base or None)
    return Answer(lambda: plan_result(found), lambda s: show_plan(s, found, everything=True))


TOOLS: list[Tool[Any]] = [
    Tool(
        "diff_versions",
        "Go upgrade preview",
        "Whether the project still compiles after `go get` of one module: the verdict, the lines "
        "and dependencies that break, the modules that rise, and the changes to the API. Call it "
        "before you upgrade a dependency; it changes nothing.",
        DiffArguments,
        DiffResult,
        _diff,
    ),
    Tool(
        "plan_upgrades",
        "Go upgrade plan",
        "For each outdated requirement: the latest version, the highest that builds, and what is "
        "in the way; then one `go get` line. It changes nothing. After a TIMEOUT, call it again: "
        "it keeps its work.",
        PlanArguments,
        PlanResult,
        _plan,
    ),
]
