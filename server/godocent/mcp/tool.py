"""What a tool is: its arguments, its result's shape and the function that answers it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

import msgspec
from msgspec import Meta

from godocent.base.budget import Budget
from godocent.library import Library
from godocent.project.workspace import Project
from godocent.render.paging import DEFAULT_MAX_CHARS

A = TypeVar("A")


class Arguments(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    project: Annotated[
        str | None, Meta(description="A directory of the Go project. Default: the working one.")
    ] = None
    max_chars: Annotated[int, Meta(ge=0, description="Size of one page; 0 for everything.")] = (
        DEFAULT_MAX_CHARS
    )
    page: Annotated[int, Meta(ge=1, description="The nextPage of the last result.")] = 1


class Call(NamedTuple):
    library: Library
    project: Project
    budget: Budget


class Tool(NamedTuple, Generic[A]):
    """With a `result` type, `run` returns that and it is paged; with None, plain text."""

    name: str
    title: str
    description: str
    arguments: type[A]
    result: type | None
    run: Callable[[Call, A], Any]


def schema_of(kind: type) -> dict[str, Any]:
    """Return a JSON Schema with no references, which some clients cannot follow."""
    (root,), definitions = msgspec.json.schema_components([kind], ref_template="{name}")

    def inlined(node: Any) -> Any:
        if isinstance(node, list):
            return [inlined(each) for each in node]
        if not isinstance(node, dict):
            return node
        if isinstance(node.get("$ref"), str):
            target = definitions[node["$ref"]]
            return inlined(
                {key: target[key] for key in target if key not in ("title", "description")}
            )
        return {key: inlined(each) for key, each in node.items()}

    schema: dict[str, Any] = inlined(root)
    return schema
