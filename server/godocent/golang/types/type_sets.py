"""The types that a constraint admits, and what holds for all of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from godocent.golang.types import identity
from godocent.golang.types.answers import NO, UNKNOWN, YES, Answer, every, known, some
from godocent.golang.types.basics import basic_name
from godocent.golang.types.binding import underlying
from godocent.golang.types.bound import (
    Chan,
    Interface,
    MaybeType,
    Term,
    Type,
    TypeParam,
    Union,
    actual,
)

MAX_DEPTH = 10


class TypeSet(NamedTuple):
    """What an interface asks of a type besides its methods."""

    terms: tuple[Term, ...] | None = None  # None admits every type, and no terms admit none.
    comparable: bool = False


EVERYTHING = TypeSet()


def type_set(constraint: MaybeType, depth: int = 0) -> TypeSet | None:
    """Return None if some part of the constraint is unknown."""
    shape = underlying(constraint) if depth <= MAX_DEPTH else None
    if isinstance(shape, Interface):
        found: TypeSet | None = TypeSet(None, True) if shape.comparable else EVERYTHING
        for embedded in shape.embeds:
            inner = type_set(embedded, depth + 1)
            found = _intersection(found, inner) if found and inner else None
        return found
    if isinstance(shape, Union):
        return _union(shape, depth)
    return None if shape is None else TypeSet((Term(constraint, tilde=False),))


def admits(terms: tuple[Term, ...], term: Term) -> Answer:
    """Tell whether every type of a term is among those of the terms."""
    return some(_covers(each, term) for each in terms)


def shapes(of: MaybeType) -> list[Type] | None:
    """Return a type's underlying type, or those of a type parameter's types; None if unknown.

    A parameter that lists no types gives itself, which no operation takes.
    """
    shape = underlying(of)
    if not isinstance(shape, TypeParam):
        return None if shape is None else [shape]
    found = type_set(shape.constraint)
    if found is None or found.terms == ():
        return None
    listed = [shape] if found.terms is None else [underlying(term.type) for term in found.terms]
    return None if None in listed else [each for each in listed if each is not None]


def all_shapes(of: MaybeType, test: Callable[[Type], object]) -> Answer:
    found = shapes(of)
    return UNKNOWN if found is None else known(all(map(test, found)))


def is_among(of: MaybeType, family: frozenset[str]) -> Answer:
    """Tell whether a type is built on one of some basic types, such as `basics.INTEGERS`."""
    return all_shapes(of, lambda shape: basic_name(shape) in family)


def common_shape(param: TypeParam) -> Type | None:
    """Return the underlying type that all of a parameter's types share, if they do."""
    found = shapes(param)
    if not found or isinstance(found[0], TypeParam):
        return None
    channels = [each for each in found if isinstance(each, Chan)]
    if len(channels) == len(found):
        directed = [each for each in channels if each.direction != "both"] or channels
        same = every(identity.identical(each.elem, directed[0].elem) for each in channels)
        return directed[0] if same and len({each.direction for each in directed}) == 1 else None
    return found[0] if every(identity.identical(found[0], each) for each in found[1:]) else None


def _covers(wide: Term, narrow: Term) -> Answer:
    if wide.tilde:
        return identity.identical(underlying(wide.type), underlying(narrow.type))
    return NO if narrow.tilde else identity.identical(wide.type, narrow.type)


def _union(union: Union, depth: int) -> TypeSet | None:
    terms: list[Term] = []
    for term in union.terms:
        inner = TypeSet((term,)) if term.tilde else type_set(term.type, depth + 1)
        if inner is None or actual(term.type) is None:
            return None
        if inner.terms is None:
            return EVERYTHING
        terms += inner.terms
    return TypeSet(tuple(terms))


def _intersection(one: TypeSet, other: TypeSet) -> TypeSet | None:
    comparable = one.comparable or other.comparable
    if one.terms is None or other.terms is None:
        return TypeSet(other.terms if one.terms is None else one.terms, comparable)
    terms = []
    for left in one.terms:
        for right in other.terms:
            answers = _covers(left, right), _covers(right, left)
            if UNKNOWN in answers:
                return None
            if YES in answers:
                terms.append(right if answers[0] else left)
    return TypeSet(tuple(terms), comparable)
