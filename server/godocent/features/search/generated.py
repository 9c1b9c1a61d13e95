"""Reads generated files, which can be hundreds of megabytes of the same few shapes.

Patterns read those shapes ten times faster than the parser, which still gets every other one. A
declaration comes with its name, its text and the start of its docs; types in it are not read.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from godocent.base.model.declarations import (
    Decl,
    Group,
    Initializer,
    Kind,
    Position,
    Receiver,
    SpanDecls,
    StructOf,
)
from godocent.golang.syntax.declarations import read_piece
from godocent.golang.syntax.lexical import compiled, decode
from godocent.golang.syntax.outline import declaration_starts

MAX_DOC_CHARS = 320
MAX_REPEATS = 4  # Of one member with the same docs, on the types of one package.
SAME_METHOD_CHARS = 16  # After its name. Later words only name the type again.

_MARK = re.compile(rb"(?mi)^// (?:code generated|.*\bdo not edit\b)")
_NOWHERE = Position(0, 0, 0)
_DOC = r"((?://.*+\n)*+)"
_FUNCTION = compiled(rf"{_DOC}(func (?:\(((?:\w++ )?(\*?)(\w++))\) )?(\w++)\(.*?) ?\{{(?:\n| |\}})")
_STRUCT = compiled(rf"{_DOC}type (\w++) struct \{{\n")
_CONSTANTS = compiled(rf"{_DOC}const \(\n")
_PRIVATE_VALUE = compiled(rf"{_DOC}(?:const|var) [a-z_]\w*+ ")
_ABOVE = r"\n*+((?:\t//.*+\n\n?)*+)\t"
_AFTER = r"(?: ++// ?(.*+))?\n"
_TYPE = r"((?:[^\s`/{(,]|\{\})++)"
# An embedded field of another package has no name here.
_FIELD = compiled(rf"{_ABOVE}(?:(\w++) ++|(?=\w++\.)){_TYPE}(?: ++(`[^`\n]*+`))?{_AFTER}")
_CONSTANT = compiled(rf"""{_ABOVE}(\w++) ++(?:([\w.]++) ++)?= ("[^"\n]*+"|[-\w]++){_AFTER}""")


def is_generated(source: bytes) -> bool:
    return bool(_MARK.search(source, 0, 1500))


class Skimmer:
    """Reads the files of one package, leaving out the members that every type has."""

    def __init__(self) -> None:
        self._seen: Counter[tuple[str, str]] = Counter()
        self._fields: dict[str, set[str]] = {}

    def read(self, source: bytes) -> SpanDecls:
        groups: list[Group] = []
        for start, end in pairwise(chain(declaration_starts(source), [len(source)])):
            text = decode(source[start:end])
            found = self._function(text)
            if found is None:
                found = self._struct(text) or _constants(text)
            groups += read_piece(source[start:end]).groups if found is None else found
        return SpanDecls(tuple(groups))

    def _function(self, text: str) -> list[Group] | None:
        found = _FUNCTION.match(text)
        if not found or found[2].count("(") != found[2].count(")"):
            return None
        above, signature, written, pointer, owner, name = found.groups()
        if not name[0].isupper() or (owner and self._is_routine(owner, name, above)):
            return []
        receiver = Receiver(owner, bool(pointer), (), written) if owner else None
        kind: Kind = "method" if owner else "func"
        decl = Decl(name, kind, _NOWHERE, signature, _doc(above), receiver=receiver)
        return [Group((decl,))]

    def _is_routine(self, owner: str, name: str, above: str) -> bool:
        if name.startswith(("Get", "Set")) and name[3:] in self._fields.get(owner, ()):
            return True
        return self._repeats(name, above[: len(name) + SAME_METHOD_CHARS])

    def _repeats(self, name: str, doc: str) -> bool:
        self._seen[name, doc] += 1
        return self._seen[name, doc] > MAX_REPEATS

    def _struct(self, text: str) -> list[Group] | None:
        found = _STRUCT.match(text)
        rows = _rows(_FIELD, text, found.end(), "}") if found else None
        if not found or rows is None:
            return None
        self._fields[found[2]] = {row[2] for row in rows}
        fields = tuple(
            Decl(name, "field", _NOWHERE, written, _doc(above), after, tag=tag)
            for above, name, written, tag, after in (row.groups("") for row in rows)
            if name[:1].isupper() and not self._repeats(name, above[:MAX_DOC_CHARS])
        )
        head = f"type {found[2]} struct"
        return [
            Group((Decl(found[2], "type", _NOWHERE, head, _doc(found[1]), "", StructOf(fields)),))
        ]


def _constants(text: str) -> list[Group] | None:
    if _PRIVATE_VALUE.match(text):
        return []
    found = _CONSTANTS.match(text)
    rows = _rows(_CONSTANT, text, found.end(), ")") if found else None
    return [Group(tuple(_values(rows)), _doc(found[1]))] if found and rows is not None else None


def _values(rows: list[re.Match[str]]) -> Iterator[Decl]:
    for row in rows:
        above, name, written, value, after = row.groups("")
        start = Initializer(value, _NOWHERE)
        yield Decl(name, "const", _NOWHERE, written, _doc(above), after, value=start)


def _rows(pattern: re.Pattern[str], text: str, at: int, closer: str) -> list[re.Match[str]] | None:
    """Match each line up to a closing bracket, or return None if one has another shape."""
    rows = []
    while row := pattern.match(text, at):
        rows.append(row)
        at = row.end()
    return rows if text[at : at + 4].lstrip("\n").startswith(closer) else None


def _doc(above: str) -> str:
    """Return the start of a comment, each paragraph on one line, and any notice of deprecation."""
    if not above:
        return ""
    above = above.rstrip("\n").rpartition("\n\n")[2]
    notice = "\n\nDeprecated: yes." if "// Deprecated:" in above else ""
    text = above[:MAX_DOC_CHARS].replace("\t//", "//").replace("\n// ", " ")
    return text.replace("\n//", "\n\n")[2:].strip() + notice
