"""The places in a file that select a name from a package or a type."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Language, Node, Query, QueryCursor

from godocent.golang.syntax.cursor import fragment_around
from godocent.golang.syntax.declarations import FUNCTIONS
from godocent.golang.syntax.fragment import Fragment
from godocent.golang.syntax.parser import parse
from godocent.golang.syntax.repair import without_tables
from godocent.golang.types.expressions import SELECTORS, Checker
from godocent.golang.types.packages import File

# A syntax tree takes about 50 times its source.
MAX_SPAN_BYTES = 512 * 1024
# Finding a node's parent takes time in proportion to its depth.
MAX_DEPTH = 5000
SMALL_SUBTREE = 100  # Nodes.

_SELECTED = """
(selector_expression field: (field_identifier) @name)
(qualified_type name: (type_identifier) @name)
(keyed_element key: (literal_element (identifier) @name))
"""
_ANY_NAME = "[(identifier) (type_identifier)] @name"
_GENERAL = ("var_declaration", "const_declaration", "type_declaration")
_INDENT = re.compile(rb"[ \t]*")


class Use(NamedTuple):
    checker: Checker
    name: Node
    operand: Node | None  # What stands before the dot, if there is one.
    whole: bool  # False if the code around it is half-typed, so that it may mean anything.


def uses(file: File, remark: Callable[[int, str], None]) -> Iterator[Use]:
    """Yield selectors and literal keys, the inner ones first. `remark` hears of skipped lines."""
    source = file.source
    dotted = any(spec.alias == "." for spec in file.header.imports)
    query = _query(_SELECTED + _ANY_NAME * dotted)
    for span in file.outline.spans:
        if span.end - span.start > MAX_SPAN_BYTES:
            remark(span.line + 1, "the long tables and bodies from here on were not checked")
            short = without_tables(source[span.start : span.end])
            fragment = Fragment(short, span.start, span.line)
        else:
            fragment = fragment_around(source, span, None)
        if _is_too_deep(fragment.root):
            remark(span.line + 1, f"code nested over {MAX_DEPTH:,} deep was not checked")
            continue
        checker, broken = Checker(fragment, file), _broken_ranges(fragment.root)
        if fragment.root.has_error:
            row = _first_error(fragment.root).start_point[0]
            remark(span.line + row + 1, "a syntax error keeps some names from being checked")
        names = set(QueryCursor(query).captures(fragment.root).get("name", ()))
        for name in sorted(names, key=lambda node: node.start_byte):
            operand = operand_of(name)
            whole = not any(name.start_byte in each for each in broken)
            yield Use(checker, name, operand, whole and not _dangles(fragment, operand, name))


def operand_of(name: Node) -> Node | None:
    parent = name.parent
    if parent is None or parent.type not in SELECTORS:
        return None
    operand = parent.child_by_field_name(SELECTORS[parent.type][0])
    return None if operand == name else operand


def nodes(root: Node, pattern: str) -> list[Node]:
    """Return what a query captures as @name, in the order of the source."""
    found = QueryCursor(_query(pattern)).captures(root).get("name", ())
    return sorted(found, key=lambda node: node.start_byte)


@cache
def _query(pattern: str) -> Query:
    language: Language = parse(b"").language
    return Query(language, pattern)


def _is_too_deep(root: Node) -> bool:
    """Only large subtrees are followed: a small one cannot add much depth."""
    level = [root]
    for _ in range(MAX_DEPTH):
        level = [c for node in level for c in node.children if c.descendant_count > SMALL_SUBTREE]
        if not level:
            return False
    return True


def _broken_ranges(root: Node) -> list[range]:
    """Return where scopes cannot be trusted: in each declaration, from its first error on."""
    if not root.has_error:
        return []
    if root.is_error:
        return [range(root.end_byte + 1)]
    ranges = []
    for top in root.named_children:
        # What a broken function leaves behind has lost its parameters and locals.
        if top.type not in FUNCTIONS and (top.type not in _GENERAL or top.start_point[1]):
            ranges.append(range(top.start_byte, top.end_byte))
        elif top.has_error:
            error = _first_error(top)
            ranges.append(range(error.start_byte - error.start_point[1], top.end_byte))
    return ranges


def _first_error(node: Node) -> Node:
    while not node.is_error and (inner := next((c for c in node.children if c.has_error), None)):
        node = inner
    return node


def _dangles(fragment: Fragment, operand: Node | None, name: Node) -> bool:
    """Tell a line that stops at a dot from a chain of calls, whose later lines are indented."""
    if operand is None or operand.end_point[0] == name.start_point[0]:
        return False
    indent = _INDENT.match(fragment.source, operand.start_byte - operand.start_point[1])
    return name.start_point[1] <= len(indent[0] if indent else b"")
