"""Cuts a file into its top-level declarations, fast enough for all the code of a build."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

from godocent.golang.syntax.lexical import COMMENT, LITERAL, WORD, compiled

_NOISE = compiled(rb"(?=[/\"'`])(?:%s|%s)" % (COMMENT, LITERAL))
_TOP = re.compile(rb"[\n;](?=[ \t]*+(?:func|type|var|const)\b)")
_LINE = re.compile(rb"[\n;]")
_KEYWORD = re.compile(rb"\s*+(func|type|var|const)\b\s*+")
_FUNCTION = re.compile(rb"(?:\(([^\[)]*+)[^{}]*?\)\s*+)?(%s)\s*+[(\[]" % WORD)
_NAMES = compiled(rb"%s(?:\s*+,\s*+%s)*+" % (WORD, WORD))
_TYPED_OR_LITERAL = re.compile(rb"[^=,]*?[^=,\s]\s++[^=,\s][^=]*+|[^=,]++=\s*+&?[\w.\[\]*]++(?=\{)")
_OPENS_TYPE = re.compile(rb"\b(?:struct|interface)\s*+$")
_METHOD_SET = re.compile(rb"interface\s*+\{(?!\})")
_TYPE_PARAMETERS = re.compile(rb"\[\s*+%s(?:\s*+,\s*+%s)*+\s*+[\w~*\[]" % (WORD, WORD))
_CALLED = re.compile(rb"(%s)\)?\(" % WORD)
_UNFINISHED = b"=,+-*/%&|^<>."


def _all_but(kept: bytes) -> bytes:
    return bytes(byte for byte in range(256) if byte not in kept)


_NOT_BRACKETS, _CLOSERS = _all_but(b"([{}])"), b")]}"
_TO_WORDS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte == ord("_") else ord(" ")
    for byte in range(256)
)


class Unit(NamedTuple):
    """A function, a method or one spec. Its texts have no comments, and a hash for each literal."""

    kind: bytes  # "func", "type", "var" or "const".
    names: tuple[bytes, ...]  # For a method, its receiver's type.
    method: bytes
    face: bytes  # The part that other declarations depend on.
    code: bytes
    rows: range  # From 0; for a spec, those of its whole group.

    @property
    def key(self) -> tuple[tuple[bytes, ...], bytes]:
        return self.names, self.method

    @property
    def is_defined_type(self) -> bool:
        return self.kind == b"type" and b"=" not in self.face.partition(b"{")[0]


class Digest:
    def __init__(self, source: bytes) -> None:
        self.code = _NOISE.sub(_quiet, source)

    @cached_property
    def units(self) -> list[Unit]:
        found: list[Unit] = []
        row = 0
        for text in _statements(self.code, _TOP):
            end = row + text.count(b"\n")
            if keyword := _KEYWORD.match(text):
                body = text[keyword.end() :].rstrip()
                first = row + text.count(b"\n", 0, keyword.start(1))
                rows = range(first, end - text.count(b"\n", len(text.rstrip())) + 1)
                found += _units(keyword[1], body, rows)
            row = end
        return found


def words(code: bytes) -> set[bytes]:
    return set(code.translate(_TO_WORDS).split())


def inferred_methods(source: bytes) -> list[bytes]:
    """Return the methods of a file's generic interfaces: a call may use them unnamed."""
    if not (_METHOD_SET.search(source) and _TYPE_PARAMETERS.search(source)):
        return []
    faces = (unit.face for unit in Digest(source).units if _METHOD_SET.search(unit.face))
    return [name for face in faces if _TYPE_PARAMETERS.search(face) for name in called(face)]


def called(code: bytes) -> list[bytes]:
    return _CALLED.findall(code)


def same_code(one: bytes, other: bytes) -> bool:
    return one == other or one.split() == other.split()


def lines_of(code: bytes) -> list[bytes]:
    """Split the inside of a group, a struct or an interface into its members."""
    return [line for each in _statements(code, _LINE) if (line := each.strip(b"; \t\r\n"))]


def _quiet(found: re.Match[bytes]) -> bytes:
    text = found[0]
    if text.startswith(b"//"):
        return b""
    if text.startswith(b"/*"):
        return b" " + b"\n" * text.count(b"\n")
    breaks = text.count(b"\n")
    literal = b'"%d"' % crc32(text)
    return b"(%s%s)" % (literal, b"\n" * breaks) if breaks else literal


def _depth(code: bytes) -> int:
    brackets = code.translate(None, _NOT_BRACKETS)
    return 2 * len(brackets.translate(None, _CLOSERS)) - len(brackets)


def _statements(code: bytes, boundary: re.Pattern[bytes]) -> Iterator[bytes]:
    """Cut after each boundary that lies outside all brackets. The pieces add up to the code."""
    start = reached = depth = 0
    last = b";"
    for cut in boundary.finditer(code):
        piece, reached = code[reached : cut.end()], cut.end()
        depth += _depth(piece)
        last = piece.rstrip()[-1:] or last
        if depth <= 0 and last not in _UNFINISHED:
            yield code[start:reached]
            start, depth = reached, 0
    yield code[start:]


def _units(kind: bytes, body: bytes, rows: range) -> Iterator[Unit]:
    if kind == b"func":
        head = _FUNCTION.match(body)
        receiver = head[1].translate(_TO_WORDS).split()[-1:] if head and head[1] else []
        name = head[2] if head else b"_"
        names, method = (tuple(receiver), name) if receiver else ((name,), b"")
        yield Unit(kind, names, method, _signature(body), body, rows)
        return
    body = body.rstrip(b";")
    repeated = b""
    for index, spec in enumerate(lines_of(body[1:-1]) if body.startswith(b"(") else [body]):
        listed = _NAMES.match(spec)
        if listed is None:
            continue
        face = spec
        if kind == b"const":
            repeated = spec[listed.end() :] or repeated
            face = listed[0] + repeated + b" %d" % index * (b"iota" in repeated)
        elif kind == b"var" and b"[...]" not in spec and (short := _TYPED_OR_LITERAL.match(spec)):
            face = short[0] if b"=" not in short[0] or spec.endswith(b"}") else spec
        names = tuple(listed[0].translate(_TO_WORDS).split())
        yield Unit(kind, names, b"", face, face if kind == b"const" else spec, rows)


def _signature(function: bytes) -> bytes:
    at = function.find(b"{")
    while at >= 0:
        head = function[:at]
        if not _depth(head) and not _OPENS_TYPE.search(head[-24:]):
            return head
        at = function.find(b"{", at + 1)
    return function
