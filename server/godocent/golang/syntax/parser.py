"""Parses Go with tree-sitter, including syntax that is newer than its grammar."""

from __future__ import annotations

import threading

import tree_sitter_go
from tree_sitter import Language, Node, Parser, Tree

from godocent.golang.syntax.lexical import WORD, compiled

_LANGUAGE = Language(tree_sitter_go.language())
_local = threading.local()

_BRACKETS = rb"\[(?:[^\[\]]++|\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\])*+\]"
_GENERIC_METHOD = compiled(
    rb"(?m)^([ \t]*+func[ \t]*+\([^()]*+\)[ \t]*+%s)(%s)(?=\()" % (WORD, _BRACKETS)
)
# The grammar wants a type after these, but they may be shadowed, and new takes a value too.
_ALLOCATION = compiled(rb"\b(?:new|make)\(")
_TO_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def parse(source: bytes) -> Tree:
    """Parse a file or a run of declarations.

    Some tokens are disguised for the grammar, keeping every offset: read text from `source`,
    never from a node.
    """
    if not source.endswith(b"\n"):
        source += b"\n"
    tree = _parse(source)
    if not tree.root_node.has_error:
        return tree
    plain = _GENERIC_METHOD.sub(lambda found: found[1] + blank(found[2]), source)
    if plain != source:
        tree = _parse(plain)
    root = tree.root_node
    disguised = _ALLOCATION.sub(
        lambda call: b"_" + call[0][1:] if _call_fails(root, call.start()) else call[0], plain
    )
    return tree if disguised == plain else _parse(disguised)


def blank(text: bytes) -> bytes:
    """Return spaces in the place of text, keeping its lines."""
    return text.translate(_TO_SPACES)


def operands(node: Node | None) -> list[Node]:
    """Return a node's named children, without comments and stray errors."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def _parse(source: bytes) -> Tree:
    parser: Parser | None = getattr(_local, "parser", None)
    if parser is None:
        parser = _local.parser = Parser(_LANGUAGE)
    return parser.parse(source)


def _call_fails(root: Node, offset: int) -> bool:
    name = root.descendant_for_byte_range(offset, offset + 1)
    call = name.parent if name and name.type == "identifier" else None
    return call is not None and (call.has_error or call.type != "call_expression")
