"""Reads the Example functions of a test file by the rules of go/doc."""

from __future__ import annotations

import re

from tree_sitter import Node

from godocent.base.model.example import Example
from godocent.golang.syntax.comments import shared_margin
from godocent.golang.syntax.lexical import BOM, COMMENT, LITERAL, comment_text, decode
from godocent.golang.syntax.parser import operands, parse

_TOKEN = re.compile(rb"(%s)|%s" % (COMMENT, LITERAL))
_FIRST_STATEMENT = re.compile(rb"\n([ \t]*+)(?!\w++:(?!=))\S")
_OUTPUT = re.compile(r"(?i)\s*(unordered )?output: *\n?")
_VALUES_AND_TYPES = ("const_declaration", "var_declaration", "type_declaration")

_Range = tuple[int, int]


def read_examples(source: bytes) -> tuple[Example, ...]:
    """Return a file's examples in source order."""
    if b"Example" not in source:
        return ()
    source = source.removeprefix(BOM).replace(b"\r\n", b"\n")
    root = parse(source).root_node
    nodes = root.children
    declarations = 0
    has_tests = False
    found: list[tuple[str, int, Node]] = []
    for index, node in enumerate(nodes):
        if node.type in _VALUES_AND_TYPES:
            declarations += 1
        elif node.type == "function_declaration" and (word := node.child_by_field_name("name")):
            declarations += 1
            name = decode(source[word.start_byte : word.end_byte])
            has_tests |= any(_is_named(name, kind) for kind in ("Test", "Benchmark", "Fuzz"))
            if _is_named(name, "Example") and (body := _runnable_body(node)):
                found.append((name.removeprefix("Example"), index, body))
    whole_file = len(found) == 1 and declarations > 1 and not has_tests and not root.has_error
    examples = []
    for name, index, body in found:
        start, end = body.start_byte + 1, body.end_byte - 1
        comments = _last_comment_group(source, start, end)
        text = _text(source, comments)
        label = _OUTPUT.match(text)
        if whole_file:
            start, end = _code_start(source, nodes), len(source)
        code = source[start:end]
        if label:
            code = source[start : comments[0][0]].rstrip() + source[comments[-1][1] : end]
        examples.append(
            Example(
                name=name,
                doc=_text(source, _comments_above(source, nodes, index)),
                code=decode(code).strip() if whole_file else _dedent(code),
                output=text[label.end() :] if label else "",
                unordered=bool(label and label[1]),
                line=nodes[index].start_point[0],
                whole_file=whole_file,
            )
        )
    return tuple(examples)


def _is_named(name: str, prefix: str) -> bool:
    return name.startswith(prefix) and not name[len(prefix) :][:1].islower()


def _runnable_body(function: Node) -> Node | None:
    result = function.child_by_field_name("result")
    if result and (result.type != "parameter_list" or operands(result)):
        return None
    body = function.child_by_field_name("body")
    if not body or operands(function.child_by_field_name("parameters")):
        return None
    return None if body.children[-1].is_missing else body


def _text(source: bytes, comments: list[_Range]) -> str:
    return comment_text(decode(source[start:end]) for start, end in comments)


def _adjoins(gap: bytes) -> bool:
    return not gap.strip() and gap.count(b"\n") <= 1


def _trails_code(source: bytes, start: int) -> bool:
    while start and source[start - 1] in b" \t":
        start -= 1
    return start > 0 and source[start - 1] != ord("\n")


def _last_comment_group(source: bytes, start: int, end: int) -> list[_Range]:
    group: list[_Range] = []
    trailing = False  # A group that starts after code ends with its line.
    for token in _TOKEN.finditer(source, start, end):
        if not token[1]:
            continue
        gap = source[group[-1][1] : token.start()] if group else b""
        if not group or not _adjoins(gap) or (trailing and b"\n" in gap):
            group = []
            trailing = _trails_code(source, token.start())
        group.append(token.span())
    return group


def _comments_above(source: bytes, nodes: list[Node], index: int) -> list[_Range]:
    comments = []
    while index and (above := nodes[index - 1]).type == "comment":
        if not _adjoins(source[above.end_byte : nodes[index].start_byte]):
            break
        if _trails_code(source, above.start_byte):
            break
        comments.append((above.start_byte, above.end_byte))
        index -= 1
    return comments[::-1]


def _code_start(source: bytes, nodes: list[Node]) -> int:
    """Return where a whole-file example starts: after its licence and build constraint."""
    index = next(index for index, node in enumerate(nodes) if node.type != "comment")
    doc = _comments_above(source, nodes, index)
    if doc and not _text(source, doc).startswith("Copyright"):
        return doc[0][0]
    return nodes[index].start_byte


def _dedent(body: bytes) -> str:
    """Remove the body's indentation, but not from the lines of a raw string."""
    # Go ignores carriage returns, so one can stand for a newline that must not be touched.
    body = _TOKEN.sub(
        lambda token: token[0].replace(b"\n", b"\r") if token[0][:1] == b"`" else token[0],
        body.replace(b"\r", b""),
    )
    beside_brace, *lines = (line.rstrip() for line in body.decode(errors="replace").split("\n"))
    # Labels and comments may stand to the left, so the first statement sets the margin.
    first = _FIRST_STATEMENT.search(_TOKEN.sub(lambda token: b"" if token[1] else b"_", body))
    margin = decode(first[1]) if first else shared_margin(list(filter(None, lines)))
    code = "\n".join([beside_brace.lstrip(), *(line.removeprefix(margin) for line in lines)])
    return code.strip("\n").replace("\r", "\n")
