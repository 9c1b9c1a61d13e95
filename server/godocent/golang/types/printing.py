"""Writes a type as Go."""

from __future__ import annotations

from collections.abc import Iterable

from godocent.golang.types.binding import bind
from godocent.golang.types.bound import (
    Array,
    Basic,
    Chan,
    Interface,
    Map,
    MaybeType,
    Named,
    Pointer,
    Signature,
    Slice,
    Struct,
    Tuple,
    TypeParam,
    Union,
    Variable,
    actual,
)
from godocent.golang.types.unification import Unsolved

MAX_NODES = 400
_CHANNELS = {"both": "chan ", "send": "chan<- ", "receive": "<-chan "}


class _Unknown(Exception):
    pass


def type_text(of: MaybeType, viewer: str, *, paths: bool = False, gap: str = "") -> str | None:
    """Return the type as the package `viewer` would write it, or with whole import `paths`.

    An unknown part is shown as `gap`; without one, the answer is None.
    """
    try:
        return _Printer(viewer, paths, gap).text(of)
    except _Unknown:
        return None


class _Printer:
    def __init__(self, viewer: str, paths: bool, gap: str) -> None:
        self.viewer = viewer
        self.paths = paths
        self.gap = gap
        self.nodes = 0

    def text(self, of: MaybeType) -> str:
        self.nodes += 1
        found = actual(of) if self.nodes < MAX_NODES else None
        match found:
            case Basic(name) | TypeParam(name):
                return name
            case Named(symbol, args):
                package = symbol.package
                own = package.path in (self.viewer, "builtin")
                qualifier = package.path if self.paths else package.name
                name = symbol.name if own else f"{qualifier}.{symbol.name}"
                return f"{name}[{self.listed(args)}]" if args else name
            case Pointer(elem):
                return "*" + self.text(elem)
            case Slice(elem):
                return "[]" + self.text(elem)
            case Array(elem, length):
                return f"[{length}]{self.text(elem)}"
            case Map(key, elem):
                return f"map[{self.text(key)}]{self.text(elem)}"
            case Chan(elem, direction):
                return _CHANNELS[direction] + self.text(elem)
            case Signature():
                return "func" + self.signature(found)
            case Struct(fields, scope):
                parts = [
                    ("" if each.embedded else f"{each.name} ") + self.text(bind(each.type, scope))
                    for each in fields
                ]
                return f"struct{{{'; '.join(parts)}}}"
            case Interface():
                return self.interface(found)
            case Union(terms):
                return " | ".join("~" * term.tilde + self.text(term.type) for term in terms)
            case Tuple(types):
                return f"({self.listed(types)})"
        if not self.gap:
            raise _Unknown
        return of.name if isinstance(of, Unsolved) else self.gap

    def listed(self, types: Iterable[MaybeType]) -> str:
        return ", ".join(map(self.text, types))

    def signature(self, signature: Signature) -> str:
        params, results = signature.params, signature.results
        last = len(params) - 1 if signature.variadic else -1
        text = f"({', '.join(self.variable(each, i == last) for i, each in enumerate(params))})"
        if len(results) == 1 and not results[0].name:
            return f"{text} {self.text(results[0].type)}"
        return f"{text} ({', '.join(map(self.variable, results))})" if results else text

    def variable(self, variable: Variable, variadic: bool = False) -> str:
        return f"{variable.name} {'...' * variadic}{self.text(variable.type)}".lstrip()

    def interface(self, found: Interface) -> str:
        parts = [self.text(each) for each in found.embeds]
        if scope := found.scope:
            parts += [
                m.name + self.text(bind(m.type, scope)).removeprefix("func") for m in found.methods
            ]
        if parts:
            return f"interface{{ {'; '.join(parts)} }}"
        return "comparable" if found.comparable else "any"
