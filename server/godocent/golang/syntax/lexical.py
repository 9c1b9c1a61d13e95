"""Go's comments and literals as patterns, for scans that need no parser."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable
from typing import AnyStr

BOM = b"\xef\xbb\xbf"

WORD = rb"[\w\x80-\xff]++"
COMMENT = rb"//[^\n]*+|/\*(?s:.*?)\*/"
LITERAL = rb""""(?:[^"\\\n]++|\\.)*+"|`[^`]*+`|'(?:[^'\\\n]++|\\.)*+'"""
GAP = rb"(?:\s++|%s)*+" % COMMENT

_DIRECTIVE = re.compile(r"line |extern |export |[a-z0-9]+:[a-z0-9]")
_QUALIFIER = re.compile(rb"(?<![\w.])(%s)\.\s*\Z" % WORD)
_BLANK_RUN = re.compile(r"\n{3,}")


def compiled(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Compile a pattern that repeats a group possessively.

    Before Python 3.11.5, a failed last round of such a group keeps what it consumed, unless the
    group's last alternative fails at once.
    """
    if sys.version_info >= (3, 11, 5):
        return re.compile(pattern, flags)
    group_end, mended = r"(?<!\\)\)(?=[*+?]\+)", "|(?!))"
    if isinstance(pattern, str):
        return re.compile(re.sub(group_end, mended, pattern), flags)
    return re.compile(re.sub(group_end.encode(), mended.encode(), pattern), flags)


def decode(source: bytes) -> str:
    return source.decode("utf-8", "replace").replace("\r", "")


def qualifier_before(source: bytes, offset: int) -> re.Match[bytes] | None:
    """Match the lone name, and its dot, that what starts at an offset is selected from."""
    return _QUALIFIER.search(source, max(0, offset - 200), offset)


def comment_text(comments: Iterable[str]) -> str:
    """Join a comment group as go/ast does: no markers, directives or runs of blank lines."""
    lines: list[str] = []
    for comment in comments:
        if comment.startswith("/*"):
            lines += comment[2:-2].split("\n")
        elif comment.startswith("// "):
            lines.append(comment[3:])
        elif not _DIRECTIVE.match(comment, 2):
            lines.append(comment[2:])
    text = "\n".join([line.rstrip(" \t") for line in lines]).strip("\n")
    return _BLANK_RUN.sub("\n\n", text) if "\n\n\n" in text else text
