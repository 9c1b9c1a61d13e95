"""The lines on which a file asks not to hear of deprecations, in staticcheck's and golangci-lint's
words.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from tree_sitter import Node

from godocent.golang.syntax.fragment import Fragment
from godocent.golang.syntax.lexical import GAP
from godocent.golang.types.uses import nodes

DEPRECATION_CHECK = "sa1019"
_LINTERS = frozenset({"all", "staticcheck", "megacheck", "godocent", DEPRECATION_CHECK})
_EVERY_LINE = range(1, 2**31)
_PREAMBLE = re.compile(GAP)
_GENERATED = re.compile(rb"(?m)^// Code generated .* DO NOT EDIT\.\r?$")
_LINT_IGNORE = re.compile(r"//\s*lint:(file-)?ignore\s+(\S+)")
_NOLINT = re.compile(r"//[/\s]*nolint(?::\s*([\w-]+(?:\s*,\s*[\w-]+)*)|(?=\s|$))")


def ignored_lines(source: bytes) -> list[range]:
    preamble = _PREAMBLE.match(source)
    if preamble and _GENERATED.search(preamble[0]):
        return [_EVERY_LINE]
    if b"nolint" not in source and b"lint:" not in source:
        return []
    return list(_directives(Fragment(source)))


def _directives(fragment: Fragment) -> Iterator[range]:
    for comment in nodes(fragment.root, "(comment) @name"):
        text = fragment.text(comment).lower()
        if found := _LINT_IGNORE.match(text):
            if any(fnmatchcase(DEPRECATION_CHECK, each) for each in found[2].split(",")):
                yield _EVERY_LINE if found[1] else _governed(fragment, comment)[:1]
        elif (found := _NOLINT.match(text)) and (
            not found[1] or _LINTERS & set(re.split(r"[\s,]+", found[1]))
        ):
            yield _governed(fragment, comment)


def _governed(fragment: Fragment, comment: Node) -> range:
    """Return the line of a comment after code, else the lines of what starts below it."""
    row, column = comment.start_point
    if fragment.source[comment.start_byte - column : comment.start_byte].strip():
        return range(row + 1, row + 2)
    gap = _PREAMBLE.match(fragment.source, comment.end_byte)
    start = gap.end() if gap else comment.end_byte
    node = fragment.root.descendant_for_byte_range(start, start + 1)
    if node is None or node == fragment.root:
        return range(0)
    while (parent := node.parent) and parent.start_byte == start and parent != fragment.root:
        if parent.type.endswith("_list"):
            break
        node = parent
    if node.type == "package_clause":
        return _EVERY_LINE
    return range(node.start_point[0] + 1, node.end_point[0] + 2)
