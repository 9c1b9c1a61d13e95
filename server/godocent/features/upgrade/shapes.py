"""Types without their spelling. A name stays as written until a comparison needs to look past it.

So a type of a dependency that both versions name alike costs no download, and one that cannot be
had is still compared.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from godocent.base.model import declarations as written
from godocent.base.model.declarations import Decl, TypeExpr, TypeName
from godocent.golang.types import bound
from godocent.golang.types.binding import MAX_CHAIN, bind, lookup_written, with_type_params
from godocent.golang.types.constants import expression_value
from godocent.golang.types.expressions import type_of
from godocent.golang.types.members import all_members
from godocent.golang.types.packages import (
    Entity,
    PackageName,
    Predeclared,
    Scope,
    Symbol,
    likely_names,
)

MAX_DEPTH = 24
_SYNONYMS = {"byte": "uint8", "rune": "int32"}


class Literal(NamedTuple):
    """Two are the same type if their kinds and labels are equal and their parts are the same."""

    kind: str
    label: Any = None
    parts: tuple[Shape, ...] = ()


class Name(NamedTuple):
    package: str
    name: str
    args: tuple[Shape, ...]
    find: Callable[[], Entity | None]

    @property
    def symbol(self) -> Symbol | None:
        found = self.find()
        return found if isinstance(found, Symbol) and found.decl.kind == "type" else None


Shape = Literal | Name
Arguments = Mapping[str, Shape]

UNKNOWN = Literal("unknown")
ANY = Literal("interface", ())
_NO_ARGUMENTS: Arguments = {}


def name_of(symbol: Symbol, args: tuple[Shape, ...] = ()) -> Name:
    return Name(symbol.package.path, symbol.decl.name, args, lambda: symbol)


def past_aliases(shape: Shape) -> Shape:
    """Return a literal, the name of a defined type, or a name that cannot be resolved."""
    for _ in range(MAX_CHAIN):
        symbol = shape.symbol if isinstance(shape, Name) else None
        if symbol is None or not isinstance(shape, Name):
            return shape
        decl = symbol.decl
        if not decl.alias:
            return name_of(symbol, shape.args)
        given = dict(zip((each.name for each in decl.type_params), shape.args, strict=False))
        shape = of_written(decl.type, scope_of(symbol), given)
    return UNKNOWN


def scope_of(symbol: Symbol) -> Scope:
    return with_type_params(symbol.scope, symbol.decl.type_params, ())


def of_symbol(symbol: Symbol, depth: int = 0) -> Shape:
    """Return the type of a function, method, field, variable or constant."""
    if symbol.decl.type is None:
        return of_bound(type_of(symbol), depth)
    return of_written(symbol.decl.type, scope_of(symbol), depth=depth)


def of_written(
    expr: TypeExpr | None, scope: Scope, given: Arguments = _NO_ARGUMENTS, depth: int = 0
) -> Shape:
    def parts(*inner: TypeExpr | None) -> tuple[Shape, ...]:
        return tuple([of_written(each, scope, given, depth + 1) for each in inner])

    if depth > MAX_DEPTH:
        return UNKNOWN
    match expr:
        case TypeName(name, qualifier, args):
            if name in given and not qualifier:
                return given[name]
            return _named(expr, parts(*args), scope, depth)
        case written.PointerTo(elem):
            return Literal("pointer", None, parts(elem))
        case written.FuncOf(params, results, variadic):
            types = [each.type for each in params + results]
            return Literal("func", (len(params), variadic), parts(*types))
        case written.SliceOf(elem):
            return Literal("slice", None, parts(elem))
        case written.ArrayOf(elem, length):
            return Literal("array", None, (_length(length, scope), *parts(elem)))
        case written.MapOf(key, elem):
            return Literal("map", None, parts(key, elem))
        case written.ChanOf(elem, direction):
            return Literal("chan", direction, parts(elem))
        case written.StructOf(fields):
            return Literal("struct", _labels(fields), parts(*(each.type for each in fields)))
        case written.InterfaceOf():
            return _interface(bind(expr, scope), depth)
    return UNKNOWN


def of_bound(of: bound.MaybeType, depth: int = 0) -> Shape:
    def parts(*inner: bound.MaybeType) -> tuple[Shape, ...]:
        return tuple([of_bound(each, depth + 1) for each in inner])

    found = bound.actual(of) if depth <= MAX_DEPTH else None
    match found:
        case bound.Basic(name, untyped):
            return Literal("untyped" if untyped else "basic", _SYNONYMS.get(name, name))
        case bound.Named(symbol, args):
            if symbol.package.path == "builtin":
                return Literal("basic", symbol.name)
            return name_of(symbol, parts(*args))
        case bound.TypeParam(_, index):
            return Literal("parameter", index)
        case bound.Pointer(elem):
            return Literal("pointer", None, parts(elem))
        case bound.Signature(params, results, variadic):
            types = [each.type for each in params + results]
            return Literal("func", (len(params), variadic), parts(*types))
        case bound.Slice(elem):
            return Literal("slice", None, parts(elem))
        case bound.Array(elem, length, scope):
            return Literal("array", None, (_length(length, scope), *parts(elem)))
        case bound.Map(key, elem):
            return Literal("map", None, parts(key, elem))
        case bound.Chan(elem, direction):
            return Literal("chan", direction, parts(elem))
        case bound.Struct(fields, scope):
            return of_written(written.StructOf(fields), scope, depth=depth)
        case bound.Interface():
            return _interface(found, depth)
    return UNKNOWN


def _named(expr: TypeName, args: tuple[Shape, ...], scope: Scope, depth: int) -> Shape:
    if expr.qualifier:
        path = _import_path(expr.qualifier, scope)
        return Name(path, expr.name, args, partial(lookup_written, expr, scope))
    entity = scope.lookup(expr.name)
    if isinstance(entity, Predeclared):
        return ANY if expr.name == "any" else Literal("basic", _SYNONYMS.get(expr.name, expr.name))
    if not isinstance(entity, Symbol):
        return Name("", expr.name, args, lambda: None)
    if entity.decl.kind == "typeparam":
        return of_bound(entity.type, depth + 1)
    return name_of(entity, args)


def _import_path(qualifier: str, scope: Scope) -> str:
    likely = [
        spec.path
        for spec in scope.file.header.imports
        if spec.alias == qualifier
        or (not spec.alias and qualifier in spec.path and qualifier in likely_names(spec.path))
    ]
    if len(likely) == 1:
        return likely[0]
    found = scope.lookup(qualifier)
    return found.path if isinstance(found, PackageName) else qualifier


def _length(text: str, scope: Scope) -> Shape:
    value = int(text) if text.isdecimal() and text[0] != "0" else expression_value(text, scope)
    return UNKNOWN if value is None else Literal("length", value)


def _labels(fields: Iterable[Decl]) -> tuple[tuple[str, bool, str], ...]:
    return tuple((each.name, each.embedded, each.tag) for each in fields)


def _interface(of: bound.MaybeType, depth: int) -> Shape:
    members, complete = all_members(of, None)
    if not complete:
        return UNKNOWN
    methods = sorted((each.symbol for each in members), key=lambda each: each.decl.name)
    names = tuple(each.decl.name for each in methods)
    return Literal("interface", names, tuple(of_symbol(each, depth + 4) for each in methods))
