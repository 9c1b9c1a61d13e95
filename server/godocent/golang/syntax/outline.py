"""Cuts a file into spans and lists the names that each may declare, without a parser.

Patterns only pick which span to parse, so they must never miss a name; extra names cost time only.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from godocent.base.model.declarations import ANY_NAME, FileOutline, Header, Import, Span
from godocent.golang.syntax.constraints import header_constraint
from godocent.golang.syntax.lexical import (
    COMMENT,
    GAP,
    LITERAL,
    WORD,
    comment_text,
    compiled,
    decode,
)

SPAN_BYTES = 8192
MAX_NESTING = 8

_NAMES = rb"%s(?:[ \t]*+,\s*+%s)*+" % (WORD, WORD)
_CLAUSE = compiled(rb"(%s)package%s(%s)" % (GAP, GAP, WORD))
_PATH = rb'"[^"\n]*+"|`[^`\n]*+`'
_IMPORTS = compiled(
    rb"(?:%s;?%simport\b%s(?:\((?:%s|%s|\n(?!func |type |var |const )|[^)\n])*+\)?|[^\n;]*+))*+"
    % (GAP, GAP, GAP, COMMENT, _PATH)
)
_IMPORT_SPEC = compiled(rb"%s|\bimport\b|(?:(%s|\.)[ \t]*+)?(%s)" % (COMMENT, WORD, _PATH))
_COMMENTS = compiled(COMMENT)
# A closer in column 0 after an indented line, then a declaration: the shape that gofmt leaves.
_CUT = compiled(rb"\n[})]\r?\n(?=(?:\r?\n|//[^\n]*+\n)*+(?:func|type|var|const) )")
_DECLARATION_START = compiled(rb"\n(?=(?://[^\n]*+\n)*+(?:func|type|var|const)[ (])")
# Stops only at a raw string or block comment that is still open at the end.
_CODE = compiled(rb"""(?:[^`"'/]++|%s|%s|/(?!\*)|["'])*+""" % (COMMENT, LITERAL))
_BODY = compiled(rb"\nfunc .*\{(?<!struct \{)(?<!interface \{)\n((?:\t.*+\n|\n)++)(?=\}\n)")
_NOT_BRACES = bytes(byte for byte in range(256) if byte not in b"{}")
_HEAD = compiled(
    rb"\n([ \t]*+)(?:"
    rb"func\b[ \t]*+(?:\([ \t]*+(?:%s[ \t]++(?![\[)]))?\*?(%s)[^()\n/]*+\)[ \t]*+)?(%s)?"
    rb"|(?:type|var|const)\b[ \t]*+(?:(\()|(%s))?)" % (WORD, WORD, WORD, _NAMES)
)
_ODD_HEAD = compiled(rb";[ \t]*+(?:func[ \t]++\w|func[ \t]*+\([^()\n]*\) *\w+\(|type |var |const )")
_ALIAS = compiled(rb"\btype[ \t]++%s[ \t]*+=[ \t]*+(%s)(?!\.)" % (WORD, WORD))
_GROUPED_ALIAS = compiled(rb"=[ \t]*+(%s)(?!\.)" % WORD)
_AFTER_COMMENT = compiled(rb"\*/[ \t]*+(?:func|type|var|const)\b")
_GROUP_BODY = compiled(
    rb"""([ \t]*+)\w++[ \t]*+\((?:[^`"'/\n]++|%s|%s|\n(?!\1\))|[/"'`])*+""" % (COMMENT, LITERAL)
)
_GROUP_NAMES = compiled(rb"(?:\n|;|\*/)[ \t]*+(%s)" % _NAMES)


def outline(name: str, source: bytes) -> FileOutline:
    return FileOutline(name, *read_clause(source), spans(source))


def read_clause(source: bytes) -> tuple[str, str, bool]:
    """Return a file's package name, its build constraint, and whether it documents the package."""
    clause = _CLAUSE.match(source)
    if clause is None:
        return "", "", False
    constraint = header_constraint(source)
    if b'"C"' in source and any(each.path == "C" for each in _imports(source, clause.end())):
        constraint = f"({constraint}) && cgo" if constraint else "cgo"
    return decode(clause[2]), constraint, _stands_above(clause[1])


def read_header(source: bytes) -> Header:
    clause = _CLAUSE.match(source)
    if clause is None:
        return Header("", tuple(_imports(source, 0)), 0)
    return Header(_last_group(clause[1]), tuple(_imports(source, clause.end())), clause.end())


def spans(source: bytes) -> tuple[Span, ...]:
    found = []
    start = line = 0
    while start < len(source):
        end = _next_cut(source, start, start + SPAN_BYTES, _CUT)
        found.append(Span(start, end, line, _names(b"\n" + source[start:end])))
        line += source.count(b"\n", start, end)
        start = end
    return tuple(found)


def declaration_starts(source: bytes) -> Iterator[int]:
    """Yield 0 and each offset where a declaration seems to start, its doc comment included."""
    start = 0
    while start < len(source):
        yield start
        while source.startswith(b"//", start):
            start = source.find(b"\n", start) + 1 or len(source)
        start = _next_cut(source, start, start, _DECLARATION_START)


def without_bodies(source: bytes) -> bytes:
    """Empty the bodies of functions in gofmt's shape, keeping line numbers only."""
    parts, reached = [], 0
    for found in _BODY.finditer(source):
        start, end = found.span(1)
        if _opened(source, reached, start):
            break  # It is in a template or a comment, and such files are few.
        if _is_balanced(found[1]) and not _opened(source, start, end):
            parts += [source[reached:start], b"\n" * found[1].count(b"\n")]
            reached = end
    return b"".join([*parts, source[reached:]])


def _is_balanced(code: bytes) -> bool:
    braces = code.translate(None, _NOT_BRACES)
    for _ in range(MAX_NESTING):
        braces = braces.replace(b"{}", b"")
    return not braces


def _opened(source: bytes, start: int, end: int) -> bytes:
    """Return the closer of the raw string or block comment that is still open at `end`."""
    if source.find(b"`", start, end) < 0 and source.find(b"/*", start, end) < 0:
        return b""
    code = _CODE.match(source, start, end)
    assert code is not None
    return b"" if code.end() == end else b"`" if source.startswith(b"`", code.end()) else b"*/"


def _next_cut(source: bytes, start: int, earliest: int, pattern: re.Pattern[bytes]) -> int:
    """Return the end of the first match from `earliest` that is outside any literal or comment."""
    while cut := pattern.search(source, earliest):
        earliest = cut.start() + 1
        previous_line = source.rfind(b"\n", 0, cut.start()) + 1
        if pattern is _CUT and source[previous_line : previous_line + 1] not in b"\t \r\n":
            continue
        end = cut.end()
        if not (closer := _opened(source, start, end)):
            return end
        closed = source.find(closer, end)
        if closed < 0:
            return end  # Never closed: keep the damage within this span.
        start = earliest = closed + len(closer)
    return len(source)


def _names(span: bytes) -> str:
    if _ODD_HEAD.search(span) or _AFTER_COMMENT.search(span):
        return ANY_NAME
    names = {b"=" + target for target in _ALIAS.findall(span)}
    grouped = False
    for indent, receiver, function, group, listed in _HEAD.findall(span):
        if function:
            names.add(receiver + b"." + function if receiver else function)
        elif listed:
            names.add(listed)
        elif group:
            grouped = True
        elif not indent:
            return ANY_NAME
    if grouped:
        names.update(_grouped_names(span))
    return f" {' '.join(decode(b' '.join(names)).replace(',', ' ').split())} "


def _grouped_names(span: bytes) -> Iterator[bytes]:
    reached = 0
    for head in _HEAD.finditer(span):
        if head[4]:
            yield from _GROUP_NAMES.findall(b";" + span[head.end() : head.end() + 200])[:1]
            if head.start() >= reached and (body := _GROUP_BODY.match(span, head.start() + 1)):
                reached = body.end()
                yield from _GROUP_NAMES.findall(span, head.end(), reached)
                if b"type" in head[0]:
                    targets = _GROUPED_ALIAS.findall(span, head.end(), reached)
                    yield from (b"=" + target for target in targets)


def _imports(source: bytes, start: int) -> Iterator[Import]:
    block = _IMPORTS.match(source, start)
    assert block is not None
    for spec in _IMPORT_SPEC.finditer(source, start, block.end()):
        if spec[2]:
            yield Import(decode(spec[2][1:-1]), decode(spec[1] or b""), spec.start(), spec.end())


def _stands_above(preamble: bytes) -> bool:
    comments = preamble.rstrip()
    return bool(comments) and preamble.count(b"\n", len(comments)) == 1


def _last_group(preamble: bytes) -> str:
    if not _stands_above(preamble):
        return ""
    group: list[str] = []
    end = 0
    for comment in _COMMENTS.finditer(preamble):
        if preamble.count(b"\n", end, comment.start()) > 1:
            group.clear()
        group.append(decode(comment[0]))
        end = comment.end()
    return comment_text(group)
