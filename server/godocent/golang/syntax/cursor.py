"""Parses just enough of a file to understand one position in it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

from tree_sitter import Node

from godocent.base.model.declarations import Span
from godocent.golang.syntax.fragment import Fragment
from godocent.golang.syntax.lexical import WORD
from godocent.golang.syntax.outline import declaration_starts
from godocent.golang.syntax.parser import blank
from godocent.golang.syntax.repair import (
    LARGE_SPAN_BYTES,
    MAX_PARSED_BYTES,
    closed,
    endings,
    focused,
    open_brackets,
)

MAX_DROPPED_LINES = 3
_REST_OF_NAME = re.compile(rb"(?:%s)?([ \t]*:(?!=))?" % WORD)
_KEY_VALUE = b" _"
_DANGLING_DOT = re.compile(rb"\.(?=[ \t]*\r?\n[ \t]*%s(?:, *%s)* *:=)" % (WORD, WORD))


def span_at(spans: Sequence[Span], offset: int) -> Span:
    if not spans:
        return Span(0, 0, 0, "")
    return spans[max(0, bisect_right(spans, offset, key=lambda span: span.start) - 1)]


def fragment_around(source: bytes, span: Span, offset: int | None) -> Fragment:
    """Parse a span. Around an offset, whatever is half-typed is finished or dropped."""
    text = source[span.start : span.end]
    if len(text) > LARGE_SPAN_BYTES:
        text = text if offset is None else focused(text, offset - span.start)
        return _parsed(b"" if _is_too_large(text) else text, span.start, span.line)
    whole = _parsed(_DANGLING_DOT.sub(b" ", text), span.start, span.line)
    if offset is None or not _broken_at(whole, offset):
        return whole
    start, end, line = _declaration(source, span, offset)
    name = _REST_OF_NAME.match(source, offset)
    assert name is not None
    line_end = source.find(b"\n", offset) % (len(source) + 1)
    alone = Fragment(closed(source[start:end]), start, line)
    if not alone.root.has_error:
        return alone
    for prefix in (
        source[start:line_end].rstrip(),
        source[start : name.end()] + (_KEY_VALUE if name[1] else b""),
    ):
        finished = _finish(prefix, start, line)
        if not finished.root.has_error:
            return finished
    return whole


def fragment_before(source: bytes, span: Span, offset: int, filler: bytes) -> Fragment:
    """Parse the declaration up to an offset, as if `filler` and the needed closers came next."""
    start, _, line = _declaration(source, span, offset)
    if offset - span.start > MAX_PARSED_BYTES:
        return Fragment(b"", offset, line)
    finished = _finish(source[start:offset] + filler, start, line)
    if start > span.start and not _declares(finished.root):
        # The cut fell on an unindented local declaration.
        return _finish(source[span.start : offset] + filler, span.start, span.line)
    return finished


def node_at(fragment: Fragment, offset: int) -> Node | None:
    """Return the smallest node that covers the byte at a file offset."""
    local = offset - fragment.offset
    if not 0 <= local < len(fragment.source):
        return None
    return fragment.root.descendant_for_byte_range(local, local + 1)


@lru_cache(maxsize=2)
def _parsed(source: bytes, offset: int, line: int) -> Fragment:
    return Fragment(source, offset, line)


def _is_too_large(text: bytes) -> bool:
    return len(text.translate(None, b" \t\r\n")) > MAX_PARSED_BYTES


def _declares(root: Node) -> bool:
    return all(each.is_extra or each.type.endswith("_declaration") for each in root.named_children)


def _broken_at(fragment: Fragment, offset: int) -> bool:
    if not fragment.root.has_error:
        return False
    top = fragment.root.first_child_for_byte(offset - fragment.offset)
    return fragment.root.is_error or top is None or top.has_error or not _is_top_level(top)


def _is_top_level(node: Node) -> bool:
    return node.type.endswith(("_declaration", "_clause", "comment")) and node.start_point[1] == 0


def _declaration(source: bytes, span: Span, offset: int) -> tuple[int, int, int]:
    """Return the start, end and line of the top-level declaration around an offset."""
    starts = [span.start + each for each in declaration_starts(source[span.start : span.end])]
    index = max(1, bisect_right(starts, offset))
    start = starts[index - 1] if starts else span.start
    end = starts[index] if index < len(starts) else span.end
    return start, end, span.line + source.count(b"\n", span.start, start)


def _finish(prefix: bytes, offset: int, line: int) -> Fragment:
    prefix = _DANGLING_DOT.sub(b" ", prefix)
    first: Fragment | None = None
    for _ in range(MAX_DROPPED_LINES + 1):
        plain: Fragment | None = None
        for ending in endings(prefix):
            attempt = Fragment(prefix + ending, offset, line)
            if not attempt.root.has_error:
                return attempt
            plain = plain or attempt
            if _first_error(attempt.root) < prefix.rfind(b"\n") and not attempt.root.is_error:
                plain = attempt
                break
        assert plain is not None
        first = first or plain
        shorter = _without_line(prefix, _first_error(plain.root))
        if shorter == prefix:
            break
        prefix = shorter
    assert first is not None
    return first


def _first_error(node: Node) -> int:
    """Return where the first error is; for one that swallows whole statements, where it ends."""
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node.start_byte if node.start_point[0] == node.end_point[0] else node.end_byte


def _without_line(source: bytes, offset: int) -> bytes:
    """Blank an earlier line, unless it opens or closes a block."""
    start, end = source.rfind(b"\n", 0, offset) + 1, source.find(b"\n", offset)
    text = source[start:end]
    opens_block = any(each.bracket == b"{" for each in open_brackets(text))
    if end < 0 or opens_block or text.lstrip().startswith(b"}"):
        return source
    return source[:start] + blank(text) + source[end:]
