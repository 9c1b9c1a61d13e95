"""What the index holds about one package. None of it depends on another module's version.

Each fact is filed under a key, so that a question reads only the packages that it concerns:

    has M/1/2       the types that declare a method M with one parameter and two results
    needs M/1/2     the interfaces whose first method of their own is that
    field path.T    the structs that embed T
    part path.T     the interfaces that embed T, and the types that are defined as T or alias it
    alias path.T    the aliases of T and *T
    gives path.T    what has a result or a value of type T or *T
    takes path.T    what has a parameter of type T or *T, or a list of them
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import msgspec

from godocent.base.model.declarations import (
    Decl,
    FuncOf,
    InterfaceOf,
    Kind,
    PointerTo,
    Position,
    SliceOf,
    StructOf,
    TypeExpr,
    TypeName,
    is_exported,
)
from godocent.features.docs.declarations import is_literal, one_line
from godocent.features.docs.lookup import shows_private
from godocent.features.docs.symbols import deprecation_of
from godocent.golang.types.binding import declared_type
from godocent.golang.types.bound import Named, Pointer, actual
from godocent.golang.types.expressions import type_of
from godocent.golang.types.packages import File, Package, PackageName, Predeclared, Symbol

ERROR = "builtin.error"


class TypeFact(msgspec.Struct, frozen=True, array_like=True, gc=False):
    name: str
    pointer: bool = False  # For an alias: True if it stands for a pointer.
    methods: tuple[str, ...] = ()  # For an interface: the keys of its own methods.


class UseFact(msgspec.Struct, frozen=True, array_like=True, gc=False):
    name: str
    kind: Kind
    signature: str
    file: str
    position: Position
    generic: bool
    deprecated: bool
    pointer: bool
    inferred: bool  # True if other packages decide its type, so that it must be looked at again.


Facts = dict[str, list[TypeFact | UseFact]]


def method_key(method: Decl) -> str:
    written = method.type if isinstance(method.type, FuncOf) else FuncOf((), ())
    return f"{method.name}/{len(written.params)}/{len(written.results)}"


def facts_of(package: Package) -> Facts:
    facts: Facts = defaultdict(list)
    for symbol in package.symbols():
        decl = symbol.decl
        if decl.name == "_":
            continue
        if decl.kind == "type":
            _add_type(facts, symbol)
        else:
            owner = _receiver(symbol)
            if owner:
                facts[f"has {method_key(decl)}"].append(TypeFact(owner.decl.name))
            _add_uses(facts, symbol, owner)
    return facts


def _add_type(facts: Facts, symbol: Symbol) -> None:
    decl = symbol.decl
    own = TypeFact(decl.name)
    parts = list(_parts(decl.type))
    methods = [each for each in parts if isinstance(each, Decl)]
    for method in methods:
        facts[f"has {method_key(method)}"].append(own)
        _add_uses(facts, Symbol(method, symbol.scope, owner=symbol), symbol)
    if keys := tuple(map(method_key, methods)):
        facts[f"needs {keys[0]}"].append(TypeFact(decl.name, methods=keys))
    for part in parts:
        if isinstance(part, TypeName) and (meant := _meant(part, symbol.file)):
            facts[f"{'field' if isinstance(decl.type, StructOf) else 'part'} {meant}"].append(own)
            if decl.alias and not isinstance(decl.type, StructOf | InterfaceOf):
                facts[f"alias {meant}"].append(TypeFact(decl.name, part is not decl.type))


def _parts(written: TypeExpr | None) -> Iterator[TypeName | Decl]:
    """Yield the names that a type may get methods from, and an interface's own methods."""
    match written:
        case TypeName():
            yield written
        case PointerTo(elem):
            yield from _parts(elem)
        case StructOf(fields):
            yield from (part for each in fields if each.embedded for part in _parts(each.type))
        case InterfaceOf(methods, embeds):
            yield from methods
            yield from (part for each in embeds for part in _parts(each))


def _receiver(method: Symbol) -> Symbol | None:
    """Return the type that a method belongs to, also if it is declared on an alias."""
    receiver = method.decl.receiver
    owner = method.package.lookup(receiver.type_name) if receiver else None
    named = actual(declared_type(owner, method.scope))
    return named.symbol if isinstance(named, Named) else None


def _add_uses(facts: Facts, symbol: Symbol, owner: Symbol | None) -> None:
    decl = symbol.decl
    if not (shows_private(symbol.package) or all(map(is_exported, symbol.name.split(".")))):
        return
    variables = {each.name for each in decl.type_params}
    if decl.receiver:
        variables.update(decl.receiver.type_params)
    elif owner:
        variables.update(each.name for each in owner.decl.type_params)
    uses: dict[str, tuple[bool, bool]] = {}
    for role, written in _written_uses(decl):
        name = written.elem if isinstance(written, PointerTo) else written
        is_named = isinstance(name, TypeName) and (name.qualifier or name.name not in variables)
        meant = _meant(name, symbol.file) if is_named and isinstance(name, TypeName) else None
        if meant and meant != ERROR:  # Half of all functions give one.
            uses.setdefault(f"{role} {meant}", (name is not written, False))
    if decl.type is None and decl.value and not is_literal(decl.value.text):
        value = actual(type_of(symbol))
        named = actual(value.elem) if isinstance(value, Pointer) else value
        if isinstance(named, Named) and named.symbol.full_name != ERROR:
            is_foreign = named.symbol.package is not symbol.package
            uses[f"gives {named.symbol.full_name}"] = named is not value, is_foreign
    if uses:
        line, deprecated = one_line(symbol), bool(deprecation_of(symbol))
        common = symbol.name, decl.kind, line, symbol.file.name, decl.position, bool(variables)
        for key, flags in uses.items():
            facts[key].append(UseFact(*common, deprecated, *flags))


def _written_uses(decl: Decl) -> Iterator[tuple[str, TypeExpr | None]]:
    if decl.kind in ("const", "var"):
        yield "gives", decl.type
    elif isinstance(decl.type, FuncOf):
        yield from (("gives", each.type) for each in decl.type.results)
        for each in decl.type.params:
            yield "takes", each.type.elem if isinstance(each.type, SliceOf) else each.type


def _meant(name: TypeName, file: File) -> str | None:
    """Return the declaration that a name refers to, without parsing the package that has it."""
    found = file.lookup(name.qualifier or name.name)
    if isinstance(found, PackageName):
        return f"{found.path}.{name.name}" if name.qualifier else None
    if isinstance(found, Predeclared):
        return ERROR if found.name == "error" else None
    return found.full_name if found and not name.qualifier else None
