"""Rewrites half-typed or oversized source into something that parses, keeping its offsets."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from godocent.syntax.lexical import COMMENT, LITERAL, compiled

# A syntax tree takes about 50 times its source, and only tables and generated bodies get this long.
LARGE_SPAN_BYTES = 128 * 1024

_TOKEN = compiled(rb"""%s|%s|["'][^\n]*+|`[^`]*+|/\*(?s:.*)|[()\[\]{},]""" % (COMMENT, LITERAL))
_CLOSER = {b"(": b")", b"[": b"]", b"{": b"}"}
_BODY_START = compiled(rb"(?m)^(?:func |var )[^\n`/]*(?<!struct )(?<!interface )\{\r?\n")
_INDENTED_LINES = compiled(
    rb"""(?:[^`"'/\n]++|%s|%s|\n(?!\})|[/"'])*+(?=\n\})""" % (COMMENT, LITERAL)
)


class OpenBracket(NamedTuple):
    offset: int
    bracket: bytes
    commas: int


def open_brackets(source: bytes) -> list[OpenBracket]:
    """Return the brackets that are still open at the end, outermost first."""
    stack: list[OpenBracket] = []
    for token in _TOKEN.finditer(source):
        text = token[0]
        if text in _CLOSER:
            stack.append(OpenBracket(token.start(), text, 0))
        elif text == b"," and stack:
            stack[-1] = stack[-1]._replace(commas=stack[-1].commas + 1)
        elif text in (b")", b"]", b"}"):
            # A closer also ends whatever was left open inside its bracket.
            while stack and _CLOSER[stack.pop().bracket] != text:
                pass
    return stack


def unfinished_token(source: bytes) -> bytes:
    """Return the comment or literal that the source ends inside, if it does."""
    last = b""
    # The extra byte joins only a token that is still open.
    for token in _TOKEN.finditer(source + b" "):
        last = token[0][:-1] if token.end() > len(source) else b""
    return last


def closed(source: bytes) -> bytes:
    return source.rstrip() + b"".join(_closers(source))


def endings(source: bytes) -> Iterator[bytes]:
    """Yield ways to finish source that stops after an operand, the likeliest first."""
    closers = _closers(source)
    yield b"".join(closers)
    # The operand may be in the header of an if, for, switch or func, or in a case.
    for depth in range(min(len(closers), 8) + 1):
        for filler in (b" {}", b":", b";; {}", b"; {}"):
            yield b"".join([*closers[:depth], filler, *closers[depth:]])


def without_tables(source: bytes) -> bytes:
    """Empty the long bodies of top-level functions and variables, keeping line numbers only."""
    if len(source) < LARGE_SPAN_BYTES:
        return source
    parts = []
    reached = 0
    for head in _BODY_START.finditer(source):
        body = _INDENTED_LINES.match(source, head.end() - 1) if head.start() >= reached else None
        if body and len(body[0]) > LARGE_SPAN_BYTES // 16:
            parts += [source[reached : body.start()], b"\n" * body[0].count(b"\n")]
            reached = body.end()
    return b"".join([*parts, source[reached:]])


def _closers(source: bytes) -> list[bytes]:
    return [_CLOSER[each.bracket] for each in reversed(open_brackets(source))]
