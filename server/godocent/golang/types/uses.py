"""A file's code, parsed part by part, and the places that select from a package or a type."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from tree_sitter import Language, Node, Query, QueryCursor

from godocent.golang.syntax.cursor import fragment_around
from godocent.golang.syntax.declarations import FUNCTIONS
from godocent.golang.syntax.fragment import Fragment
from godocent.golang.syntax.parser import parse
from godocent.golang.syntax.repair import without_tables
from godocent.golang.types.expressions import SELECTORS, Checker
from godocent.golang.types.packages import File, Symbol
from godocent.golang.types.targets import literal_of_key

# A syntax tree takes about 50 times its source.
MAX_SPAN_BYTES = 512 * 1024
# Finding a node's parent takes time in proportion to its depth.
MAX_DEPTH = 5000
SMALL_SUBTREE = 100  # Nodes.

BARE_NAMES = ("identifier", "type_identifier")
_GENERAL = ("var_declaration", "const_declaration", "type_declaration")
_HEADER = ("package_clause", "import_declaration", "comment")
# Each goes on in the next line if a line stops before its last part.
_CONTINUED = frozenset(
    {"assignment_statement", "binary_expression", "const_spec", "defer_statement"}
    | {"expression_list", "go_statement", "send_statement", "short_var_declaration"}
    | {"unary_expression", "var_spec", *SELECTORS}
)
_HOLDERS = ("statement_list", "source_file", "var_spec_list", "const_declaration")
_INDENT = re.compile(rb"[ \t]*")


class Use(NamedTuple):
    checker: Checker
    name: Node
    operand: Node | None  # What stands before the dot, if there is one.
    whole: bool  # False if the code around it is half-typed, so that it may mean anything.


class Declaration(NamedTuple):
    checker: Checker
    nodes: list[Node]  # Each after those inside it.
    broken: list[range]  # The bytes that are half-typed.

    def is_whole(self, node: Node) -> bool:
        return not self.broken or not any(node.start_byte in each for each in self.broken)

    def use(self, node: Node) -> Use:
        """Describe a selector or a bare name."""
        operand, name = map(node.child_by_field_name, SELECTORS.get(node.type, ("", "")))
        return Use(self.checker, name or node, operand, self.is_whole(name or node))


def declarations(
    file: File,
    remark: Callable[[int, str], None],
    doubts: Callable[[Symbol], bool] | None = None,
    rows: Sequence[range] | None = None,
) -> Iterator[Declaration]:
    """Parse a file's declarations, or those that meet `rows`. `remark` hears of skipped lines."""
    source, spans = file.source, file.outline.spans
    for span, end in zip(spans, [*(each.line for each in spans[1:]), len(source)], strict=False):
        if not _meets(rows, span.line, end):
            continue
        if span.end - span.start > MAX_SPAN_BYTES:
            remark(span.line + 1, "the long tables and bodies from here on were not checked")
            short = without_tables(source[span.start : span.end])
            fragment = Fragment(short, span.start, span.line)
        else:
            fragment = fragment_around(source, span, None)
        root = fragment.root
        if _is_too_deep(root):
            remark(span.line + 1, f"code nested over {MAX_DEPTH:,} deep was not checked")
            continue
        checker, broken = Checker(fragment, file, doubts), _broken_ranges(root)
        if root.has_error and (broken or _first_error(root).is_error):
            row = _first_error(root).start_point[0]
            remark(span.line + row + 1, "a syntax error keeps some names from being checked")
        for top in root.named_children:
            first, last = span.line + top.start_point[0], span.line + top.end_point[0]
            if top.type in _HEADER or not _meets(rows, first, last):
                continue
            walked = fragment.walk(top)
            dangling = [*_dangling(fragment, walked)]
            for each in dangling:
                remark(span.line + each.start_point[0] + 1, "an unfinished line was not checked")
            ranges = [range(each.start_byte, each.end_byte) for each in dangling]
            yield Declaration(checker, walked, broken + ranges)


def uses(file: File, remark: Callable[[int, str], None]) -> Iterator[Use]:
    """Yield selectors and literal keys, the inner ones first. `remark` hears of skipped lines."""
    dotted = any(spec.alias == "." for spec in file.header.imports)
    for found in declarations(file, remark):
        for node in found.nodes:
            if node.type in SELECTORS or (
                node.type in BARE_NAMES and (dotted or literal_of_key(node, found.checker.fragment))
            ):
                yield found.use(node)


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


def _meets(rows: Sequence[range] | None, first: int, last: int) -> bool:
    return rows is None or any(each.start <= last and first < each.stop for each in rows)


def _dangling(fragment: Fragment, walked: list[Node]) -> Iterator[Node]:
    """Yield the statements that stop at an operator or a dot, and so swallow the next one.

    Lines that really go on are indented further than their statement.
    """
    for node in walked:
        if node.type not in _CONTINUED or node.start_point[0] == node.end_point[0]:
            continue
        *before, last = (each for each in node.children if each.type != "comment")
        if not before or before[-1].end_point[0] == last.start_point[0]:
            continue
        statement = node
        while (holder := fragment.parent(statement)) and holder.type not in _HOLDERS:
            statement = holder
        indent = _INDENT.match(fragment.source, statement.start_byte - statement.start_point[1])
        if last.start_point[1] <= len(indent[0] if indent else b""):
            yield statement
