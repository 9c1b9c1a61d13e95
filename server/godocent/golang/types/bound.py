"""Types with their names bound. None stands for a type that is not known."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import msgspec

from godocent.base.model.declarations import Decl, Direction

if TYPE_CHECKING:
    from godocent.golang.types.packages import Scope, Symbol


class _Bound(msgspec.Struct, eq=False):
    pass


class Basic(_Bound, eq=False):
    name: str
    untyped: bool = False  # Then `name` is the default type, or "nil".


class Named(_Bound, eq=False):
    symbol: Symbol
    args: tuple[MaybeType, ...] = ()


class Pointer(_Bound, eq=False):
    elem: MaybeType


class Slice(_Bound, eq=False):
    elem: MaybeType


class Array(_Bound, eq=False):
    elem: MaybeType
    length: str
    scope: Scope  # Where the names in `length` are declared.


class Map(_Bound, eq=False):
    key: MaybeType
    elem: MaybeType


class Chan(_Bound, eq=False):
    elem: MaybeType
    direction: Direction


class Variable(_Bound, eq=False):
    name: str
    type: MaybeType


class Signature(_Bound, eq=False):
    params: tuple[Variable, ...]
    results: tuple[Variable, ...]
    variadic: bool = False  # Then the last parameter's type is that of one element.
    generic: Symbol | None = None  # The function, while it has type arguments left to infer.
    given: tuple[MaybeType, ...] = ()  # The type arguments that are written out.


class Struct(_Bound, eq=False):
    fields: tuple[Decl, ...]
    scope: Scope


class Interface(_Bound, eq=False):
    methods: tuple[Decl, ...] = ()
    embeds: tuple[MaybeType, ...] = ()
    scope: Scope | None = None  # None only if there are no methods.
    comparable: bool = False


class Term(_Bound, eq=False):
    type: MaybeType
    tilde: bool


class Union(_Bound, eq=False):
    terms: tuple[Term, ...]


class TypeParam(_Bound, eq=False):
    name: str
    index: int
    constraint: MaybeType


class Tuple(_Bound, eq=False):
    """The results of a call that does not have exactly one."""

    types: tuple[MaybeType, ...]


class Lazy:
    """A type that is worked out on first use, which may load a package. A cycle gives None."""

    __slots__ = ("_compute", "_type")

    def __init__(self, compute: Callable[[], MaybeType]) -> None:
        self._compute: Callable[[], MaybeType] | None = compute
        self._type: Type | None = None

    def force(self) -> Type | None:
        if compute := self._compute:
            self._compute = None
            try:
                self._type = actual(compute())
            except BaseException:
                self._compute = compute  # An interrupted computation is no answer.
                raise
        return self._type


Type = (
    Basic
    | Named
    | Pointer
    | Slice
    | Array
    | Map
    | Chan
    | Signature
    | Struct
    | Interface
    | Union
    | TypeParam
    | Tuple
)
MaybeType = Type | Lazy | None

ANY = Interface()
BOOL = Basic("bool")
BYTE = Basic("byte")
INT = Basic("int")
RUNE = Basic("rune")
STRING = Basic("string")
UNTYPED_BOOL = Basic("bool", untyped=True)
UNTYPED_RANKS = ("int", "rune", "float64", "complex128")


def actual(of: MaybeType) -> Type | None:
    """Return the type itself, past laziness and aliases."""
    return of.force() if isinstance(of, Lazy) else of


def is_untyped(of: MaybeType) -> bool:
    found = actual(of)
    return isinstance(found, Basic) and found.untyped


def default_type(of: MaybeType) -> Type | None:
    """Return the type that a variable gets from a value of this type."""
    found = actual(of)
    if isinstance(found, Basic) and found.untyped:
        return None if found.name == "nil" else Basic(found.name)
    return found


def common_type(operands: list[MaybeType]) -> Type | None:
    """Return the type that operands share: that of a typed one, else the widest untyped one."""
    untyped = []
    for operand in operands:
        found = actual(operand)
        if isinstance(found, Basic) and found.untyped:
            untyped.append(found)
        elif found is not None:
            return found
    if not untyped or len(untyped) < len(operands):
        return None
    return max(untyped, key=lambda t: UNTYPED_RANKS.index(t.name) if t.name in UNTYPED_RANKS else 0)
