"""The links between pages. An editor hands a godocent: link back to the server as it is."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote, unquote

from godocent.base.model.docs import Location

PREFIX = "godocent:/"


def to_page(kind: str, *parts: str) -> str:
    """Return the link to a page, such as ("doc", target) or ("guide", source, slug)."""
    return PREFIX + "/".join([kind, *(quote(part, safe="@") for part in parts)])


def parse(target: str) -> tuple[str, list[str]]:
    """Undo `to_page`. Any other text is the target of a doc page."""
    if not target.startswith(PREFIX):
        return "doc", [target]
    kind, *parts = target.removeprefix(PREFIX).partition("#")[0].lstrip("/").split("/")
    return kind, [unquote(part) for part in parts] or [""]


def to_source(location: Location) -> str:
    return f"{Path(location.path).as_uri()}#L{location.position.line + 1}"


def anchor_meant(fragment: str, anchors: Collection[str]) -> str | None:
    """Find the anchor that a link names. Sites differ in case and punctuation."""
    if fragment in anchors:
        return fragment
    letters = _letters(fragment)
    return next((each for each in anchors if letters and _letters(each) == letters), None)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
