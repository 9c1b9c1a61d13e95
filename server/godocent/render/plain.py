"""Markdown and messages as plain text, for the parts of an editor that show no markup."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from godocent.base.errors import GodocentError
from godocent.render.escape import printable

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# Go's rule for a doc link. A bracket that touches a word is code, such as `map[K]V`.
_DOC_LINK = re.compile(
    r"(?<![\w\])*])\[(\*?(?:[\w.~/-]+\.)?[A-Z]\w*(?:\.\w+)?|[a-z][\w.~/-]+)\](?![\w(\[])"
)


def sentence(error: GodocentError) -> str:
    """Return an error without its code, which is there for programs."""
    return str(error).removeprefix(f"{error.code}: ")


def message(text: str) -> str:
    """Return a message that quotes a doc comment, without control characters or link brackets."""
    return _DOC_LINK.sub(r"\1", printable(text))


def plain_text(markdown: str) -> str:
    """Return what a reader of the Markdown sees. A link that stands alone keeps its address."""
    blocks, marker = [], ""
    for token in _parser().parse(markdown):
        if token.type == "list_item_open":
            marker = f"{token.info}{token.markup} "
        elif token.type == "inline":
            blocks.append(marker + "".join(_words(token.children or [])))
            marker = ""
        elif token.content:
            blocks.append(token.content.rstrip("\n"))
    return "\n\n".join(blocks)


def _words(tokens: list[Token]) -> Iterator[str]:
    address = ""
    for token in tokens:
        if token.type == "link_open":
            address = str(token.attrs["href"])
        elif token.type == "link_close":
            address = ""
        elif token.type.endswith("break"):
            yield "\n"
        else:
            yield address if f"//{token.content}/" in address else token.content


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False})
