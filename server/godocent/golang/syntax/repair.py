"""Rewrites half-typed or oversized source into something that parses, keeping its offsets."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from godocent.golang.syntax.lexical import COMMENT, LITERAL, compiled
from godocent.golang.syntax.parser import blank

# A syntax tree takes about 50 times its source, and only tables and generated bodies get this long.
LARGE_SPAN_BYTES = 128 * 1024
LONG_BODY_BYTES = 8192
MAX_FOCUS_DEPTH = 8
MAX_PARSED_BYTES = 2 * 2**20

_TOKEN = compiled(rb"""%s|%s|["'][^\n]*+|`[^`]*+|/\*(?s:.*)|[()\[\]{},]""" % (COMMENT, LITERAL))
_CLOSER = {b"(": b")", b"[": b"]", b"{": b"}"}
_BRACE = compiled(rb"%s|%s|[{}]" % (COMMENT, LITERAL))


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
        for filler in (b" {}", b":", b";; {}", b"; {}", b";_{}"):
            yield b"".join([*closers[:depth], filler, *closers[depth:]])


def without_tables(source: bytes) -> bytes:
    """Empty the long bodies and strings of a large span, keeping line numbers only."""
    if len(source) < LARGE_SPAN_BYTES:
        return source
    parts = []
    reached = 0
    for start, end in _bodies(source, 0, len(source)):
        if end - start > LONG_BODY_BYTES:
            # A string stays too long to be taken for the real value.
            padding = b" " * LONG_BODY_BYTES if source[start - 1] in b'"`' else b""
            parts += [source[reached:start], padding, b"\n" * source.count(b"\n", start, end)]
            reached = end
    return b"".join([*parts, source[reached:]])


def focused(source: bytes, offset: int) -> bytes:
    """Blank the bodies that do not hold an offset: no type at that offset depends on them."""
    result = bytearray(source)
    around: tuple[int, int] | None = 0, len(source)
    for _ in range(MAX_FOCUS_DEPTH):
        if around is None or around[1] - around[0] < LONG_BODY_BYTES:
            break
        bodies, around = _recent_bodies(source, *around), None
        for start, end in bodies:
            if start <= offset <= end:
                around = start, end
            else:
                result[start:end] = blank(source[start:end])
    return bytes(result)


@lru_cache(maxsize=4)
def _recent_bodies(source: bytes, first_byte: int, last_byte: int) -> list[tuple[int, int]]:
    return list(_bodies(source, first_byte, last_byte))


def _bodies(source: bytes, first_byte: int, last_byte: int) -> Iterator[tuple[int, int]]:
    """Yield the insides of the outermost strings, function bodies and literal values."""
    depth = opened = 0
    for token in _BRACE.finditer(source, first_byte, last_byte):
        start, end = token.span()
        first = source[start]
        if first == ord("{"):
            depth += 1
            opened = end if depth == 1 else opened
        elif first == ord("}") and depth:
            depth -= 1
            before = source[max(0, opened - 12) : opened - 1].rstrip()
            if not depth and not before.endswith((b"struct", b"interface")):
                yield opened, start
        elif not depth and first in b'"`':
            yield start + 1, end - 1


def _closers(source: bytes) -> list[bytes]:
    return [_CLOSER[each.bracket] for each in reversed(open_brackets(source))]
