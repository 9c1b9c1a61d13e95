"""Fields and methods, by Go's rules for embedding. Hover, docs, diff and review all look here."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from godocent.base.model.declarations import is_exported
from godocent.golang.types.binding import (
    MAX_CHAIN,
    ParamScope,
    bind,
    definition,
    underlying,
    with_type_params,
)
from godocent.golang.types.bound import (
    Interface,
    MaybeType,
    Named,
    Pointer,
    Struct,
    Type,
    TypeParam,
    actual,
)
from godocent.golang.types.packages import Symbol


class Member(NamedTuple):
    symbol: Symbol
    depth: int  # 0 for a type's own; each embedded struct field adds one.
    indirect: bool  # True if the way to it goes through a pointer.


class Members(NamedTuple):
    found: list[Member]
    complete: bool  # False if some embedded type is unknown, so that there may be more.


class Selection(NamedTuple):
    """The outcome of looking one name up."""

    member: Member | None
    certain: bool  # With no member: False if some embedded type is unknown and may have it.
    rivals: tuple[Symbol, ...] = ()  # Those that have the name at one depth, so that none wins.


class MethodSet(NamedTuple):
    methods: dict[tuple[str, str], Symbol]  # By name and, if it is unexported, package.
    complete: bool


def select(of: MaybeType, name: str, viewer: str = "") -> Selection:
    """Look up `x.name` as the package `viewer` sees it."""
    found = actual(of)
    pointer = isinstance(found, Pointer)
    memo = memo_of(actual(found.elem) if isinstance(found, Pointer) else found)
    key = name, pointer, "" if is_exported(name) else viewer
    selection: Selection | None = memo.get(key) if memo else None
    if selection is None:
        search = _Search(name, viewer)
        members, complete = search.run(found)
        selection = Selection(members[0] if members else None, complete, search.rivals)
        if memo is not None and complete:
            memo[key] = selection
    return selection


def find_member(of: MaybeType, name: str, viewer: str = "") -> Symbol | None:
    """Return what `x.name` selects in the package `viewer`, or None if absent or uncertain."""
    member = select(of, name, viewer).member
    return member.symbol if member else None


def lacks_member(of: MaybeType, name: str, viewer: str = "") -> bool:
    """Tell whether `x.name` certainly selects nothing."""
    selection = select(of, name, viewer)
    return selection.certain and selection.member is None


def needs_pointer(member: Member) -> bool:
    """Tell whether a method is left out of the method set of the type that it was found on."""
    receiver = member.symbol.decl.receiver
    return receiver is not None and receiver.pointer and not member.indirect


def method_set(of: MaybeType) -> MethodSet:
    """Return the methods that a value has wherever it is, unexported ones too."""
    memo = memo_of(actual(of))
    found: MethodSet | None = memo.get(MethodSet) if memo else None
    if found is None:
        members, complete = all_members(of, None)
        methods = (m for m in members if m.symbol.decl.kind == "method" and not needs_pointer(m))
        found = MethodSet({_key(each.symbol): each.symbol for each in methods}, complete)
        if memo is not None and complete:
            memo[MethodSet] = found
    return found


def method_signature(method: Symbol) -> MaybeType:
    if method.decl.type_params:
        return bind(method.decl.type, with_type_params(method.scope, method.decl.type_params, ()))
    if method.type is None:
        method.type = bind(method.decl.type, method.scope)
    return method.type


def memo_of(found: Type | None) -> dict[object, Any] | None:
    """Return where to keep what is worked out about a named type that has no type arguments."""
    if not isinstance(found, Named) or found.args:
        return None
    if found.symbol.memo is None:
        found.symbol.memo = {}
    return found.symbol.memo


def named_parts(of: MaybeType) -> Iterator[Named]:
    """Yield the named types that a type's members may come from, the outermost first."""
    level, seen = [of], set()
    for _ in range(MAX_CHAIN):
        below: list[MaybeType] = []
        for found in map(actual, level):
            if isinstance(found, Named) and id(found.symbol.decl) not in seen:
                seen.add(id(found.symbol.decl))
                yield found
                below.append(definition(found))
            elif isinstance(found, Pointer):
                below.append(found.elem)
            elif isinstance(found, TypeParam):
                below.append(found.constraint)
            else:
                below += embedded_types(found)
        if not (level := below):
            return


def embedded_types(shape: Type | None) -> list[MaybeType]:
    """Return what a struct or an interface embeds."""
    if isinstance(shape, Struct):
        return [bind(each.type, shape.scope) for each in shape.fields if each.embedded]
    return list(shape.embeds) if isinstance(shape, Interface) else []


def all_members(of: MaybeType, viewer: str | None = "") -> Members:
    """Return what `viewer` can select, shallowest first; with None, unexported members too."""
    return _Search(None, viewer).run(of)


def struct_fields(of: MaybeType) -> list[Symbol]:
    """Return a struct's own fields, which are the keys of its literals."""
    memo = memo_of(actual(of))
    fields: list[Symbol] | None = memo.get(Struct) if memo else None
    if fields is None:
        owner, shape = _declaring(actual(of))
        if not isinstance(shape, Struct):
            return []
        fields = [Symbol(decl, shape.scope, owner=owner) for decl in shape.fields]
        if memo is not None:
            memo[Struct] = fields
    return fields[:]


def _declaring(found: Type | None) -> tuple[Symbol | None, Type | None]:
    """Return a type's underlying type, and the named type in whose declaration that is written."""
    owner = None
    for _ in range(MAX_CHAIN):
        if not isinstance(found, Named):
            return owner, found
        owner, found = found.symbol, actual(definition(found))
    return None, None


class _Search:
    def __init__(self, name: str | None, viewer: str | None) -> None:
        self.name = name
        self.viewer = viewer
        self.complete = True
        self.rivals: tuple[Symbol, ...] = ()

    def run(self, of: MaybeType) -> Members:
        start = actual(of)
        if isinstance(start, Named) and isinstance(shape := underlying(start), Pointer):
            # A named pointer type has the fields of what it points to, but not the methods.
            found, complete = self.run(shape)
            return Members([each for each in found if each.symbol.decl.kind == "field"], complete)
        if isinstance(start, Pointer) and isinstance(underlying(start.elem), Interface | TypeParam):
            return Members([], True)
        level: list[tuple[MaybeType, bool]] = [(start, False)]
        chosen: list[Member] = []
        hidden: set[tuple[str, str]] = set()
        visited: set[int] = set()
        for depth in range(MAX_CHAIN):
            members, level = self._level(level, depth, visited)
            keys = [_key(member.symbol) for member in members]
            counts = Counter(keys)
            chosen += [
                member
                for member, key in zip(members, keys, strict=True)
                if counts[key] == 1 and key not in hidden
            ]
            hidden.update(keys)
            if self.name and len(members) > 1:
                self.rivals = tuple(member.symbol for member in members)
            # An unknown type on this level might hide anything deeper.
            if not level or (self.name and (members or not self.complete)):
                break
        return Members(chosen, self.complete)

    def _level(
        self, level: list[tuple[MaybeType, bool]], depth: int, visited: set[int]
    ) -> tuple[list[Member], list[tuple[MaybeType, bool]]]:
        members: list[Member] = []
        below: list[tuple[MaybeType, bool]] = []
        seen_here: Counter[int] = Counter()
        for each, indirect in level:
            found = actual(each)
            if isinstance(found, Pointer):
                found, indirect = actual(found.elem), True
            if isinstance(found, Named):
                identity = id(found.symbol.decl)
                # A second route makes the members ambiguous; more routes add nothing.
                if identity in visited or seen_here[identity] > 1:
                    continue
                seen_here[identity] += 1
            members += [
                Member(symbol, depth, indirect) for symbol in self._own(found, below, indirect)
            ]
        visited.update(seen_here)
        return members, below

    def _own(
        self, found: Type | None, below: list[tuple[MaybeType, bool]], indirect: bool
    ) -> Iterator[Symbol]:
        owner, shape = _declaring(found)
        if isinstance(shape, TypeParam):
            yield from self._interface_methods(shape.constraint)
            return
        if isinstance(shape, Interface):
            yield from self._interface_methods(found)
            return
        if shape is None:
            self.complete = False
        if isinstance(shape, Struct):
            below += ((each, indirect) for each in embedded_types(shape))
            for decl in shape.fields:
                if self._wanted(decl.name, shape.scope.file.package.path):
                    yield Symbol(decl, shape.scope, owner=owner)
                    if self.name:
                        return
        if isinstance(found, Named) and not found.symbol.local:
            yield from self._declared_methods(found)

    def _declared_methods(self, named: Named) -> Iterator[Symbol]:
        package, decl = named.symbol.package, named.symbol.decl
        if self.name is None:
            methods = package.methods(decl.name)
        else:
            methods = list(filter(None, [package.method(decl.name, self.name)]))
        args: list[MaybeType] = []
        if methods and decl.type_params:
            own = with_type_params(named.symbol.scope, decl.type_params, named.args)
            args = list(own.types.values()) if isinstance(own, ParamScope) else []
        # Code that is being edited may repeat a method; that is no ambiguity.
        for method in {each.decl.name: each for each in methods}.values():
            receiver = method.decl.receiver
            if receiver and self._wanted(method.decl.name, package.path):
                types = dict(zip(receiver.type_params, args, strict=False))
                scope = ParamScope(method.file, types) if types else method.file
                yield Symbol(method.decl, scope, owner=named.symbol)

    def _interface_methods(self, of: MaybeType) -> Iterator[Symbol]:
        methods: dict[tuple[str, str], Symbol] = {}
        visited: set[int] = set()
        pending = [of]
        while pending and not (self.name and methods):
            owner, shape = _declaring(actual(pending.pop()))
            if shape is None:
                self.complete = False
            if not isinstance(shape, Interface) or (owner and id(owner.decl) in visited):
                continue
            if owner:
                visited.add(id(owner.decl))
            for decl in shape.methods:
                if shape.scope and self._wanted(decl.name, shape.scope.file.package.path):
                    method = Symbol(decl, shape.scope, owner=owner)
                    methods.setdefault(_key(method), method)
            pending += reversed(shape.embeds)
        yield from methods.values()

    def _wanted(self, name: str, package: str) -> bool:
        if name == "_" or (self.name is not None and name != self.name):
            return False
        return self.viewer is None or package == self.viewer or is_exported(name)


def _key(symbol: Symbol) -> tuple[str, str]:
    name = symbol.decl.name
    return name, "" if is_exported(name) else symbol.package.path
