"""What values of a type can do: be compared, and stand in for an interface."""

from __future__ import annotations

from typing import NamedTuple

from godocent.base.model.declarations import FuncOf, MapOf, SliceOf, is_exported
from godocent.features.upgrade.matching import Identity
from godocent.features.upgrade.shapes import of_symbol
from godocent.golang.types.binding import bind, type_terms, underlying
from godocent.golang.types.bound import (
    Array,
    Interface,
    Map,
    MaybeType,
    Signature,
    Slice,
    Struct,
    TypeParam,
)
from godocent.golang.types.members import Member, all_members
from godocent.golang.types.packages import Symbol

MAX_DEPTH = 16


class MethodSet(NamedTuple):
    methods: dict[tuple[str, str], Symbol]  # By name and, if it is unexported, package.
    complete: bool


def is_interface(of: MaybeType) -> bool:
    return isinstance(underlying(of), Interface)


def needs_pointer(member: Member) -> bool:
    """Tell whether a method is left out of the method set of the type that it was found on."""
    receiver = member.symbol.decl.receiver
    return receiver is not None and receiver.pointer and not member.indirect


def method_set(of: MaybeType) -> MethodSet:
    members, complete = all_members(of, None)
    methods = (m.symbol for m in members if m.symbol.decl.kind == "method" and not needs_pointer(m))
    return MethodSet(
        {(m.decl.name, "" if is_exported(m.decl.name) else m.package.path): m for m in methods},
        complete,
    )


def shortfall(has: MethodSet, wanted: MethodSet) -> Symbol | None:
    """Return a method of an interface that a type certainly does not provide."""
    for key, method in wanted.methods.items():
        own = has.methods.get(key)
        if has.complete if own is None else not Identity().same(of_symbol(own), of_symbol(method)):
            return method
    return None


def satisfies(has: MethodSet, wanted: MethodSet) -> bool:
    return wanted.methods.keys() <= has.methods.keys() and shortfall(has, wanted) is None


def is_comparable(of: MaybeType, depth: int = 0) -> bool | None:
    """Tell whether == takes values of a type; None if that is not known."""
    shape = underlying(of) if depth < MAX_DEPTH else None
    match shape:
        case None:
            return None
        case Slice() | Map() | Signature():
            return False
        case Array(elem):
            return is_comparable(elem, depth + 1)
        case TypeParam(_, _, constraint):
            terms = [term.type for term in type_terms(constraint)]
            return _all_comparable(terms, depth) if terms else _demands_equality(constraint, depth)
        case Struct(fields, scope):
            if any(isinstance(each.type, SliceOf | MapOf | FuncOf) for each in fields):
                return False  # Without loading the packages of the other fields.
            return _all_comparable([bind(each.type, scope) for each in fields], depth)
    return True


def _all_comparable(types: list[MaybeType], depth: int) -> bool | None:
    outcome: bool | None = True
    for each in types:
        found = is_comparable(each, depth + 1)
        if found is False:
            return False
        outcome = outcome and found
    return outcome


def _demands_equality(constraint: MaybeType, depth: int) -> bool | None:
    shape = underlying(constraint) if depth < MAX_DEPTH else None
    if not isinstance(shape, Interface):
        return None
    return shape.comparable or any(_demands_equality(each, depth + 1) for each in shape.embeds)
