"""Go's relations between types. Each answers yes, no or unknown.

A method that is out of sight, behind a syntax error or a build tag, counts as absent here. Whoever
reports a NO asks `missing_method` for the cause, and makes sure of it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from godocent.base.model.declarations import FuncOf, MapOf, SliceOf
from godocent.golang.types import basics
from godocent.golang.types.answers import NO, UNKNOWN, YES, Answer, every, known, some
from godocent.golang.types.basics import basic_name
from godocent.golang.types.binding import bind, core, underlying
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
    Term,
    Tuple,
    Type,
    TypeParam,
    actual,
    default_type,
)
from godocent.golang.types.identity import Identity, identical
from godocent.golang.types.members import (
    memo_of,
    method_set,
    method_signature,
    needs_pointer,
    select,
)
from godocent.golang.types.packages import Symbol
from godocent.golang.types.type_sets import admits, all_shapes, type_set

__all__ = [
    "NO",
    "UNKNOWN",
    "YES",
    "Answer",
    "Shortfall",
    "assignable",
    "comparable",
    "convertible",
    "identical",
    "implements",
    "is_interface",
    "missing_method",
    "satisfies",
    "takes_nil",
]

MAX_DEPTH = 16


class Shortfall(NamedTuple):
    """Why a type does not have an interface's method."""

    wanted: Symbol
    cause: Literal["missing", "signature", "pointer", "field"]
    found: Symbol | None = None


def is_interface(of: MaybeType) -> bool:
    return isinstance(underlying(of), Interface)


def takes_nil(of: MaybeType) -> Answer:
    return all_shapes(
        of,
        lambda shape: (
            isinstance(shape, Pointer | Slice | Map | Chan | Signature | Interface)
            or basic_name(shape) == basics.UNSAFE_POINTER
        ),
    )


def assignable(value: MaybeType, target: MaybeType) -> Answer:
    """An untyped constant is judged by its kind here; `constants.fits` looks at its value."""
    given, wanted = actual(value), actual(target)
    if given is None or wanted is None:
        return UNKNOWN
    if isinstance(given, Basic) and given.untyped:
        return _untyped_assignable(given, wanted)
    if isinstance(given, Tuple):
        return NO
    if isinstance(given, Signature) and given.generic:  # It takes inference to tell.
        return UNKNOWN if isinstance(core(wanted), Signature | None) else NO
    if (same := identical(given, wanted)) is YES:
        return YES
    return some((same, _assignable_otherwise(given, wanted)))


def convertible(value: MaybeType, target: MaybeType) -> Answer:
    given, wanted = actual(value), actual(target)
    if (direct := assignable(given, wanted)) is YES or given is None or wanted is None:
        return direct
    if isinstance(given, TypeParam):
        return some((direct, _each_term(given, lambda each: convertible(each, wanted))))
    if isinstance(wanted, TypeParam):
        return some((direct, _each_term(wanted, lambda each: convertible(given, each))))
    return some((direct, _convertible_otherwise(given, wanted)))


def implements(of: MaybeType, interface: MaybeType) -> Answer:
    """Tell whether a type has an interface's methods and is in its type set."""
    return _implements(of, interface, strictly=True)


def satisfies(of: MaybeType, constraint: MaybeType) -> Answer:
    """As `implements`, but `comparable` also takes types whose comparison may panic."""
    return _implements(of, constraint, strictly=False)


def missing_method(of: MaybeType, interface: MaybeType) -> Shortfall | None:
    """Return the first method of an interface that a type certainly does not provide."""
    for wanted in method_set(interface).methods.values():
        if isinstance(outcome := _provides(of, wanted), Shortfall):
            return outcome
    return None


def comparable(of: MaybeType, *, strictly: bool = False, depth: int = 0) -> Answer:
    """Tell whether == takes values of a type; `strictly`, without any chance of a panic."""
    shape = underlying(of) if depth < MAX_DEPTH else None
    parts: list[MaybeType] = []
    match shape:
        case None:
            return UNKNOWN
        case Slice() | Map() | Signature():
            return NO
        case Interface():
            return known(not strictly)
        case Array(elem):
            parts = [elem]
        case Struct(fields, scope):
            if any(isinstance(each.type, SliceOf | MapOf | FuncOf) for each in fields):
                return NO  # Without loading the packages of the other fields.
            parts = [bind(each.type, scope) for each in fields]
        case TypeParam(_, _, constraint):
            found = type_set(constraint)
            if found is None or found.comparable or found.terms is None:
                return UNKNOWN if found is None else known(found.comparable)
            parts, strictly = [term.type for term in found.terms], True
    return every(comparable(each, strictly=strictly, depth=depth + 1) for each in parts)


def _has_name(of: Type) -> bool:
    return isinstance(of, Named | Basic | TypeParam)


def _each_term(param: TypeParam, test: Callable[[MaybeType], Answer]) -> Answer:
    found = type_set(param.constraint)
    if found is None or found.terms == ():
        return UNKNOWN
    return NO if found.terms is None else every(test(term.type) for term in found.terms)


def _untyped_assignable(given: Basic, wanted: Type) -> Answer:
    if given.name == "nil":
        return takes_nil(wanted)
    if is_interface(wanted):
        return implements(default_type(given), wanted)
    return all_shapes(wanted, lambda shape: basics.same_family(given.name, basic_name(shape)))


def _assignable_otherwise(given: Type, wanted: Type) -> Answer:
    shape = underlying(wanted)
    if shape is None:
        return UNKNOWN
    if isinstance(shape, Interface):
        return implements(given, wanted)
    if _has_name(given) and _has_name(wanted):
        return NO
    if isinstance(wanted, TypeParam):
        return _each_term(wanted, lambda each: assignable(given, each))
    if isinstance(given, TypeParam):
        return _each_term(given, lambda each: assignable(each, wanted))
    own = underlying(given)
    if isinstance(own, Chan) and isinstance(shape, Chan) and own.direction == "both":
        return identical(own.elem, shape.elem)
    return identical(own, shape)


def _convertible_otherwise(given: Type, wanted: Type) -> Answer:
    own, shape = underlying(given), underlying(wanted)
    if own is None or shape is None:
        return UNKNOWN
    names = basic_name(own), basic_name(shape)
    if any(names[0] in each and names[1] in each for each in (basics.REALS, basics.COMPLEXES)):
        return YES
    if names[1] == "string" and (names[0] in basics.INTEGERS or isinstance(own, Slice)):
        return _holds_text(own) if isinstance(own, Slice) else YES
    if names[0] == "string" and isinstance(shape, Slice):
        return _holds_text(shape)
    if basics.UNSAFE_POINTER in names:
        other = shape if names[0] == basics.UNSAFE_POINTER else own
        return known(
            isinstance(other, Pointer) or basic_name(other) in ("uintptr", basics.UNSAFE_POINTER)
        )
    if isinstance(own, Slice) and isinstance(shape, Array | Pointer):
        array = underlying(shape.elem) if isinstance(shape, Pointer) else shape
        if isinstance(array, Array):
            return identical(own.elem, array.elem)
        return UNKNOWN if array is None else NO
    untagged = Identity(tags=False)
    if isinstance(given, Pointer) and isinstance(wanted, Pointer):
        return untagged.compare(underlying(given.elem), underlying(wanted.elem))
    return untagged.compare(own, shape)


def _holds_text(shape: Slice) -> Answer:
    elem = underlying(shape.elem)
    return UNKNOWN if elem is None else known(basic_name(elem) in basics.BYTES | basics.RUNES)


def _implements(of: MaybeType, interface: MaybeType, strictly: bool) -> Answer:
    given, wanted = actual(of), actual(interface)
    if given is None or wanted is None:
        return UNKNOWN
    pointer = isinstance(given, Pointer)
    base = actual(given.elem) if isinstance(given, Pointer) else given
    memo = memo_of(base) if isinstance(wanted, Named) and not wanted.args else None
    if memo is None or not isinstance(wanted, Named):
        return _judge(given, wanted, strictly)
    key = wanted.symbol, pointer, strictly
    if key not in memo:
        memo[key] = _judge(given, wanted, strictly)
    answer: Answer = memo[key]
    return answer


def _judge(given: Type, wanted: Type, strictly: bool) -> Answer:
    outcome = YES
    if is_interface(wanted):
        methods = method_set(wanted)
        provided = (_provides(given, each) for each in methods.methods.values())
        outcome = every(NO if isinstance(each, Shortfall) else each for each in provided)
        if outcome is YES and not methods.complete:
            outcome = UNKNOWN
    return NO if outcome is NO else every((outcome, _in_type_set(given, wanted, strictly)))


def _in_type_set(given: Type, wanted: Type, strictly: bool) -> Answer:
    allowed = type_set(wanted)
    if allowed is None:
        return UNKNOWN
    equality = comparable(given, strictly=strictly) if allowed.comparable else YES
    if allowed.terms is None:
        return equality
    own = type_set(given.constraint if isinstance(given, TypeParam) else given)
    if own is None:
        return UNKNOWN
    terms: tuple[Term, ...] = allowed.terms
    within = NO if own.terms is None else every(admits(terms, term) for term in own.terms)
    return every((within, equality))


def _provides(of: MaybeType, wanted: Symbol) -> Answer | Shortfall:
    member, certain, _ = select(of, wanted.decl.name, wanted.package.path)
    if member is None:
        return Shortfall(wanted, "missing") if certain else UNKNOWN
    found = member.symbol
    if found.decl.kind != "method":
        return Shortfall(wanted, "field", found)
    if found.decl.damaged or wanted.decl.damaged:
        return UNKNOWN
    same = identical(method_signature(found), method_signature(wanted))
    if same is NO or found.decl.type_params:
        return Shortfall(wanted, "signature", found)
    return Shortfall(wanted, "pointer", found) if needs_pointer(member) else same
