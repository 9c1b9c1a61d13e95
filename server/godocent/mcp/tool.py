"""What a tool is: its arguments, its result's shape and the function that answers it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Generic, NamedTuple, TypeVar

import msgspec
from msgspec import Meta

from godocent.base.budget import Budget
from godocent.library import Library
from godocent.render.paging import DEFAULT_MAX_CHARS
from godocent.render.terminal import Screen

if TYPE_CHECKING:
    from godocent.project.workspace import Project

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
    lean: bool = False


class Answer(NamedTuple):
    """One answer in both forms. Only the one that is served is made."""

    result: Callable[[], object]
    show: Callable[[Screen], None]


class Tool(NamedTuple, Generic[A]):
    """With a `result` type, `run` returns that or an Answer, which is paged; with None, text."""

    name: str
    title: str
    description: str
    arguments: type[A]
    result: type | None
    run: Callable[[Call, A], Any]
    lean_description: str = ""  # For `--lean`, where `description` is too long or untrue.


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
        typed = {"type": "string"} if isinstance(node.get("enum"), list) else {}
        return typed | {key: inlined(each) for key, each in node.items()}

    schema: dict[str, Any] = inlined(root)
    return schema


def input_schema(kind: type, *, lean: bool = False) -> dict[str, Any]:
    """Describe arguments with only the keywords that every model's API takes.

    Gemini refuses a whole prompt for one `additionalProperties` or null type in any tool. The
    `lean` form leaves the shared arguments to the server's instructions.
    """
    schema = schema_of(kind)
    properties = {name: _not_null(each) for name, each in schema["properties"].items()}
    if lean and issubclass(kind, Arguments):
        properties |= {n: {"type": properties[n]["type"]} for n in Arguments.__struct_fields__}
    required = {"required": schema["required"]} if schema.get("required") else {}
    return {"type": "object", "properties": properties} | required


def _not_null(argument: dict[str, Any]) -> dict[str, Any]:
    """Leaving an argument out means what null does."""
    plain = {
        key: each
        for key, each in argument.items()
        if key != "anyOf" and not (key == "default" and each in (None, "", [], ()))
    }
    choices = [each for each in argument.get("anyOf", ()) if each.get("type") != "null"]
    return plain | ({"anyOf": choices} if len(choices) > 1 else choices[0] if choices else {})
