"""How likely a candidate is to be the one that is meant."""

from __future__ import annotations

import re
from collections import Counter
from math import log2

from godocent.base.model.declarations import FuncOf
from godocent.features.editor.places import Place
from godocent.golang.types.binding import core, underlying
from godocent.golang.types.bound import (
    Interface,
    MaybeType,
    Pointer,
    Signature,
    Type,
    TypeParam,
    actual,
    is_untyped,
)
from godocent.golang.types.expressions import type_of
from godocent.golang.types.packages import BASIC_TYPES, Entity, PackageName, Predeclared, Symbol
from godocent.golang.types.relations import Answer, assignable

# Points. The first three outweigh all that follow them.
TYPED_IN_FULL = 1000.0
BEGINS_WITH = 100.0
FITS = 20.0
SAME_CASE = 3.0
DEPRECATED = -10.0
OUT_OF_PLACE = -6.0
# By where a name comes from.
LOCAL = 3.0
KEY = 30.0  # Of a struct literal.
IMPORTED = 1.5
COMMON_BUILTIN = 2.0
RARE_BUILTIN = -2.0
COMMON_KEYWORD = 9.0
RARE_KEYWORD = 4.5
UNIMPORTED = -5.0

COMMON_BUILTINS = frozenset(
    "append len make nil true false string int bool error byte any".split()  # noqa: SIM905
)
_COMMON_KEYWORDS = ("if", "return", "for", "case", "range")
_STATEMENT_BUILTINS = ("clear", "close", "copy", "delete", "panic", "recover")
NEARBY_BYTES = 32 * 1024
_LAST_TOKENS = re.compile(rb"(?:\w+|[^\w\s]{1,2})?[ .(]?\Z")
_NULLABLE = ("Pointer", "Slice", "Map", "Chan", "Signature", "Interface")


def match(typed: str, name: str) -> float | None:
    """Score how a name goes with what is typed; None unless it has those letters in order."""
    if name.startswith(typed):
        return TYPED_IN_FULL if name == typed else BEGINS_WITH + SAME_CASE
    typed, folded = typed.lower(), name.lower()
    if folded.startswith(typed):
        return BEGINS_WITH
    letters = iter(folded)
    return 0.0 if all(letter in letters for letter in typed) else None


def builtin(name: str, place: Place) -> float:
    if place.role == "statement":
        return 0.0 if name in _STATEMENT_BUILTINS else OUT_OF_PLACE
    return COMMON_BUILTIN if name in COMMON_BUILTINS else RARE_BUILTIN


def keyword(word: str, place: Place, wanted: Wanted) -> float:
    if word in _COMMON_KEYWORDS:
        return COMMON_KEYWORD
    if place.role == "statement" and word != "func":
        return RARE_KEYWORD
    return FITS * (word == "func" and wanted.is_function)


def usefulness(entity: Entity | None, place: Place) -> float:
    """Count against a call that gives no value, and against what cannot begin a statement."""
    if not isinstance(entity, Symbol):
        return 0.0
    decl = entity.decl
    if place.role == "statement":
        return OUT_OF_PLACE * (decl.kind in ("const", "type"))
    is_void = decl.kind in ("func", "method") and isinstance(decl.type, FuncOf)
    return OUT_OF_PLACE * (is_void and not getattr(decl.type, "results", ()))


class Habits:
    """What the file says around the cursor: people repeat names, and repeat them in phrases."""

    def __init__(self, source: bytes, declaration: int, start: int, end: int) -> None:
        first = max(0, start - NEARBY_BYTES)
        around = source[first:start] + b"\0" + source[end : end + NEARBY_BYTES]
        self._own = source[max(declaration, first) : start]
        letter = source[start : min(end, start + 1)]
        word = rb"[%s%s]\w*" % (letter.lower(), letter.upper()) if letter.isalpha() else rb"\w+"
        is_member = source.endswith(b".", 0, start)
        before = rb"\." if is_member else rb"[^\w.]"
        self._uses = Counter(re.findall(rb"%s(%s)" % (before, word), around))
        lead = _LAST_TOKENS.search(source, max(0, start - 40), start)
        phrase = lead[0] if lead else b""
        found = re.findall(rb"%s(%s)" % (re.escape(phrase), word), around) if phrase.strip() else ()
        self._phrases = Counter(found)

    def score(self, name: str) -> float:
        key = name.encode()
        if not (uses := self._uses[key]):
            return 0.0
        points = 0.5 + 0.4 * log2(uses) + min(3.0, 1.0 * log2(1 + self._phrases[key]))
        last = max(
            (m.start() for m in re.finditer(rb"%s\b" % re.escape(key), self._own)), default=-1
        )
        if last >= 0:
            points += 3.0 / (1 + self._own.count(b"\n", last) / 6)
        return points


class Wanted:
    """The type that the place takes, if it takes only some."""

    def __init__(self, expected: MaybeType) -> None:
        shape = underlying(expected)
        takes_all = isinstance(shape, Interface) and not shape.methods and not shape.embeds
        self.type: Type | None = None if takes_all or shape is None else actual(expected)
        self.is_function = isinstance(shape, Signature)
        self._shape = shape

    def fit(self, entity: Entity | None) -> float:
        """Score a value of the type highest, then what gives or may give one."""
        if self.type is None or isinstance(self._shape, TypeParam):
            return 0.0
        if isinstance(entity, Predeclared):
            return (FITS - 4 * (entity.name in BASIC_TYPES)) * self._takes_builtin(entity.name)
        if isinstance(entity, PackageName):  # Few packages have nothing that would do.
            return (FITS - 3) * (entity.package is not None)
        if not isinstance(entity, Symbol):
            return 0.0
        own = type_of(entity)
        if self.takes(own):
            return FITS - 2 * (is_untyped(own) or entity.decl.kind == "type")
        if entity.decl.kind == "type":
            return (FITS - 2) * self.takes(Pointer(own))
        return (FITS - 1) * self.takes_result(own)

    def takes(self, value: MaybeType) -> bool:
        return self.type is not None and assignable(value, self.type) is Answer.YES

    def takes_result(self, function: MaybeType) -> bool:
        called = core(function)
        results = called.results if isinstance(called, Signature) else ()
        return len(results) == 1 and self.takes(results[0].type)

    def _takes_builtin(self, name: str) -> bool:
        kind, basic = type(self._shape).__name__, getattr(self._shape, "name", "")
        return {
            "nil": kind in _NULLABLE,
            "true": basic == "bool",
            "false": basic == "bool",
            "len": basic == "int",
            "append": kind == "Slice",
            "make": kind in ("Slice", "Map", "Chan"),
            "new": kind == "Pointer",
        }.get(name, name == basic)
