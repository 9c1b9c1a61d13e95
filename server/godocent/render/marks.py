"""What Markdown cannot say: links within code, and names for places on a page.

They are marked in the text while a page is put together, and taken out of it at the end.
`printable` lets none of the marks by, so a module's text cannot hold one.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

_MARK = re.compile("\1([^\2]*)\2([^\3]*)\3")

Span = tuple[int, int, str]  # Start, end and link.


class CodeLink(msgspec.Struct, frozen=True):
    """A link within code. Lines and columns count from 0, and columns count code points."""

    line: int
    start: int
    end: int
    link: str


class Unmarked(NamedTuple):
    markdown: str
    code_links: tuple[CodeLink, ...]
    anchors: dict[str, int]  # The line of each.


def linked(markdown: str, code: str, spans: Iterable[Span]) -> str:
    """Link parts of the code that a finished fence or code span holds."""
    offset = markdown.rfind(code)
    if offset < 0:  # Escaping changed the code, so the spans no longer fit.
        return markdown
    for start, end, link in sorted(spans, reverse=True):
        start, end = start + offset, end + offset
        if "\n" not in markdown[start:end]:
            markdown = f"{markdown[:start]}\1{link}\2{markdown[start:end]}\3{markdown[end:]}"
    return markdown


def anchor(name: str) -> str:
    """Return a mark that gives its line a name."""
    return f"\1{name}\2\3"


def unmarked(markdown: str) -> Unmarked:
    lines, links = markdown.split("\n"), []
    anchors: dict[str, int] = {}
    for number, line in enumerate(lines):
        if "\1" not in line:
            continue
        removed = 0
        for mark in _MARK.finditer(line):
            start, target, text = mark.start() - removed, mark[1], mark[2]
            removed += len(mark[0]) - len(text)
            if text:
                links.append(CodeLink(number, start, start + len(text), target))
            else:
                anchors.setdefault(target, number)
        lines[number] = _MARK.sub(r"\2", line)
    return Unmarked("\n".join(lines), tuple(links), anchors)
