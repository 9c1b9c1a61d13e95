"""Gives written types their meaning in a scope, and looks beneath named types."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from godocent.base.model import declarations as written
from godocent.base.model.declarations import Decl, Param, Position, TypeExpr
from godocent.golang.types.bound import (
    ANY,
    Array,
    Basic,
    Chan,
    Interface,
    Lazy,
    Map,
    MaybeType,
    Named,
    Pointer,
    Signature,
    Slice,
    Struct,
    Term,
    Type,
    TypeParam,
    Union,
    Variable,
    actual,
)
from godocent.golang.types.packages import (
    BASIC_TYPES,
    Entity,
    PackageName,
    Predeclared,
    Scope,
    Symbol,
)

# Longer chains of definitions or embedded interfaces are taken for cycles.
MAX_CHAIN = 50
_NOWHERE = Position(0, 0, 0)


class ParamScope:
    """Binds type parameters to types."""

    def __init__(self, parent: Scope, types: dict[str, MaybeType]) -> None:
        self.parent = parent
        self.file = parent.file
        self.types = types

    def lookup(self, name: str) -> Entity | None:
        if name not in self.types:
            return self.parent.lookup(name)
        return Symbol(Decl(name, "typeparam", _NOWHERE), self, local=True, type=self.types[name])


class WrittenName(Lazy):
    """A type's name, which can be looked at without loading the package that declares it."""

    __slots__ = ("name", "scope")

    def __init__(self, name: written.TypeName, scope: Scope) -> None:
        super().__init__(partial(_named, name, scope))
        self.name = name
        self.scope = scope


def with_type_params(parent: Scope, params: Sequence[Param], args: Sequence[MaybeType]) -> Scope:
    """Return a scope where each parameter is its argument, or stands for itself without one."""
    if not params:
        return parent
    scope = ParamScope(parent, {})
    for index, param in enumerate(params):
        if index < len(args):
            scope.types[param.name] = args[index]
        else:
            scope.types[param.name] = TypeParam(param.name, index, bind(param.type, scope))
    return scope


def bind(expr: TypeExpr | None, scope: Scope) -> MaybeType:
    match expr:
        case written.TypeName():
            if isinstance(scope, ParamScope) and not expr.qualifier and expr.name in scope.types:
                return scope.types[expr.name]  # Not wrapped: inference may yet change what it is.
            return WrittenName(expr, scope)
        case written.PointerTo(elem):
            return Pointer(bind(elem, scope))
        case written.SliceOf(elem):
            return Slice(bind(elem, scope))
        case written.ArrayOf(elem, length):
            return Array(bind(elem, scope), length, scope)
        case written.MapOf(key, elem):
            return Map(bind(key, scope), bind(elem, scope))
        case written.ChanOf(elem, direction):
            return Chan(bind(elem, scope), direction)
        case written.FuncOf():
            return bind_signature(expr, scope)
        case written.StructOf(fields):
            return Struct(fields, scope)
        case written.InterfaceOf(methods, embeds):
            return Interface(methods, tuple(bind(each, scope) for each in embeds), scope)
        case written.UnionOf(terms):
            return Union(tuple(_term(term, scope) for term in terms))
        case written.Tilde():
            return Union((_term(expr, scope),))
    return None


def bind_signature(expr: written.FuncOf, scope: Scope) -> Signature:
    params = tuple(Variable(each.name, bind(each.type, scope)) for each in expr.params)
    results = tuple(Variable(each.name, bind(each.type, scope)) for each in expr.results)
    return Signature(params, results, expr.variadic)


def lookup_written(name: written.TypeName, scope: Scope) -> Entity | None:
    """Return the declaration that a written type name refers to, alias or not."""
    if not name.qualifier:
        return scope.lookup(name.name)
    qualifier = scope.lookup(name.qualifier)
    if isinstance(qualifier, PackageName) and qualifier.package:
        return qualifier.package.lookup(name.name)
    return None


def declared_type(entity: Entity | None, scope: Scope, args: Sequence[MaybeType] = ()) -> MaybeType:
    """Return the type that a name stands for, if it names one."""
    if isinstance(entity, Predeclared):
        return _predeclared(entity.name, scope)
    if not isinstance(entity, Symbol):
        return None
    decl = entity.decl
    if decl.kind == "typeparam":
        return entity.type
    if decl.kind != "type":
        return None
    if decl.name in BASIC_TYPES and entity.package.path == "builtin":
        return Basic(decl.name)  # That package only pretends to declare them.
    if not decl.alias:
        return Named(entity, tuple(args))
    if args:
        return bind(decl.type, with_type_params(entity.scope, decl.type_params, args))
    if entity.type is None:  # Kept, so that a cycle of aliases meets the same Lazy again.
        entity.type = bind(decl.type, with_type_params(entity.scope, decl.type_params, ()))
    return entity.type


def definition(named: Named) -> MaybeType:
    """Return the type on the right of a named type's declaration, with its arguments applied."""
    symbol = named.symbol
    if named.args:
        scope = with_type_params(symbol.scope, symbol.decl.type_params, named.args)
        return bind(symbol.decl.type, scope)
    if symbol.underlying is None:
        scope = with_type_params(symbol.scope, symbol.decl.type_params, ())
        symbol.underlying = bind(symbol.decl.type, scope)
    return symbol.underlying


def underlying(of: MaybeType) -> Type | None:
    found = actual(of)
    for _ in range(MAX_CHAIN):
        if not isinstance(found, Named):
            return found
        if found.symbol.package.path == "unsafe":
            return Basic(found.symbol.full_name)
        found = actual(definition(found))
    return None


def core(of: MaybeType) -> Type | None:
    """Return the structure that indexing, ranging and calling see, also for a type parameter."""
    found = underlying(of)
    if not isinstance(found, TypeParam):
        return found
    from godocent.golang.types.type_sets import common_shape  # It builds on this module.

    return common_shape(found)


def type_terms(constraint: MaybeType, depth: int = 0) -> Iterator[Term]:
    """Yield the specific types that a constraint lists."""
    from godocent.golang.types.type_sets import type_set

    if found := type_set(constraint, depth):
        yield from found.terms or ()


def same_declaration(one: Symbol, other: Symbol) -> bool:
    return one is other or (
        one.package.path == other.package.path
        and one.name == other.name
        and one.local == other.local
        and (
            not one.local
            or (one.file.name, one.decl.position) == (other.file.name, other.decl.position)
        )
    )


def _term(expr: TypeExpr, scope: Scope) -> Term:
    if isinstance(expr, written.Tilde):
        return Term(bind(expr.elem, scope), tilde=True)
    return Term(bind(expr, scope), tilde=False)


def _named(name: written.TypeName, scope: Scope) -> MaybeType:
    if name.name == "_":  # As in the receiver (l *List[_]).
        return TypeParam("_", 0, None)
    args = [bind(arg, scope) for arg in name.args]
    return declared_type(lookup_written(name, scope), scope, args)


def _predeclared(name: str, scope: Scope) -> MaybeType:
    if name in BASIC_TYPES:
        return Basic(name)
    if name == "any":
        return ANY
    if name == "comparable":
        return Interface(comparable=True)
    symbol = builtin_symbol(name, scope) if name == "error" else None
    return Named(symbol) if symbol else None


def builtin_symbol(name: str, scope: Scope) -> Symbol | None:
    """Return the declaration that documents a predeclared name."""
    package = scope.file.package
    builtin = package.importer.imported(package, "builtin")
    return builtin.lookup(name) if builtin else None
