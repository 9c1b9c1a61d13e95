"""The tool that previews an upgrade."""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import Meta

from godocent.mcp.tool import Arguments, Call, Tool
from godocent.render.changes import DiffResult, diff_result


class DiffArguments(Arguments, kw_only=True):
    module: Annotated[
        str, Meta(description='A module or package path, a short form such as "chi", or "std".')
    ]
    from_version: Annotated[str | None, Meta(description="Default: the pinned version.")] = None
    to_version: Annotated[
        str | None,
        Meta(description='Default: "latest". A version of another major moves to that major.'),
    ] = None


def _diff(call: Call, args: DiffArguments) -> DiffResult:
    versions = args.from_version, args.to_version
    upgrades = call.library.upgrades
    return diff_result(upgrades.preview(call.project, args.module, *versions, call.budget))


TOOLS: list[Tool[Any]] = [
    Tool(
        "diff_versions",
        "Go upgrade preview",
        "What a Go module's API gains, loses, changes and deprecates between two versions, which "
        "changes are breaking, and each line of the project that they affect. Call it before "
        "you upgrade a dependency; it changes nothing.",
        DiffArguments,
        DiffResult,
        _diff,
    )
]
