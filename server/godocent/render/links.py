"""The links between pages. An editor hands a godocent: link back to the server as it is."""

from __future__ import annotations

from pathlib import PurePath
from urllib.parse import quote, unquote

from godocent.base.model.docs import Location

PREFIX = "godocent:/"


def to_page(kind: str, *parts: str) -> str:
    """Return the link to a page: ("doc", target), ("guide", source, slug) or ("diff", module)."""
    return PREFIX + "/".join([kind, *(quote(part, safe="@") for part in parts)])


def parse(target: str) -> tuple[str, list[str]]:
    """Undo `to_page`. Any other text is the target of a doc page."""
    if not target.startswith(PREFIX):
        return "doc", [target]
    kind, *parts = target.removeprefix(PREFIX).partition("#")[0].lstrip("/").split("/")
    return kind, [unquote(part) for part in parts] or [""]


def to_source(location: Location) -> str:
    return f"{PurePath(location.path).as_uri()}#L{location.position.line + 1}"
