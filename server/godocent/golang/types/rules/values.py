"""Whether a value can be put in a place."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tree_sitter import Node

from godocent.golang.syntax.parser import operands
from godocent.golang.types import basics
from godocent.golang.types.answers import NO, UNKNOWN, YES, Answer
from godocent.golang.types.basics import basic_name
from godocent.golang.types.binding import bind, with_type_params
from godocent.golang.types.bound import (
    Basic,
    MaybeType,
    Signature,
    Tuple,
    Type,
    actual,
    default_type,
    is_untyped,
)
from godocent.golang.types.constants import fits, is_constant, value_of
from godocent.golang.types.expressions import unwrapped
from godocent.golang.types.generics import Inference
from godocent.golang.types.packages import Symbol
from godocent.golang.types.relations import assignable, is_interface, satisfies
from godocent.golang.types.rules.judge import GIVEN, WANTED, Judge
from godocent.golang.types.type_sets import is_among, shapes
from godocent.golang.types.unification import Unsolved


class Value(NamedTuple):
    node: Node
    type: Type | None
    result: int = 0  # Counts from 1 among the several that its node gives.


class Place(NamedTuple):
    type: MaybeType
    name: Callable[[], str]  # As a sentence's subject, such as "Argument 2 of f".
    symbol: Symbol | None = None


def values_of(judge: Judge, nodes: Sequence[Node]) -> list[Value] | None:
    """Return the values of a list, which may be one call with several; None if that is unknown."""
    if len(nodes) == 1:
        found = actual(judge.checker.type_of(nodes[0]))
        if isinstance(found, Tuple) and found.types:
            return [Value(nodes[0], actual(each), n) for n, each in enumerate(found.types, 1)]
    values = [Value(each, judge.value(each, may_be_generic=True)) for each in nodes]
    is_open = len(nodes) == 1 and values[0].type is None and _may_be_call(nodes[0])
    return None if is_open else values


def put_node(judge: Judge, node: Node, place: Place) -> None:
    put(judge, Value(node, judge.value(node, may_be_generic=True)), place)


def put(judge: Judge, value: Value, place: Place) -> None:
    node, given, _ = value
    if given is None:
        return
    if isinstance(given, Signature) and given.generic:
        inference = Inference()
        opened = inference.open(given)
        inference.solve([(place.type, opened)])
        if inference.clash is None and not is_solved(judge, inference, node):
            return
        is_wrong = inference.clash is not None or judge.fails(assignable(opened, place.type), node)
    else:
        is_wrong = judge.fails(assignable(given, place.type), node)
    if is_wrong:
        misplaced(judge, value, place)
    elif isinstance(given, Basic) and given.untyped:
        constant_fits(judge, node, default_type(given) if is_interface(place.type) else place.type)


def put_anywhere(judge: Judge, value: Value) -> None:
    """Judge a value that a new variable takes its type from."""
    node, given, _ = value
    if isinstance(given, Signature) and given.generic:
        inference = Inference()
        inference.open(given)
        inference.solve(())
        is_solved(judge, inference, node)
    elif basic_name(given) == "nil":
        judge.refuse(node, "has no type to give a variable", "a typed value", "nil")
    elif is_untyped(given):
        constant_fits(judge, node, default_type(given))


def misplaced(judge: Judge, value: Value, place: Place) -> None:
    quoted = judge.quote(value.node)
    source = f"result {value.result} of {quoted}" if value.result else quoted
    found = "is given nil" if basic_name(value.type) == "nil" else f"{source} is {GIVEN}"
    message = f"{place.name()} must be {WANTED}, but {found}"
    judge.mismatch(value.node, message, place.type, value.type, [place.symbol])


def constant_fits(judge: Judge, node: Node, target: MaybeType) -> bool:
    """Judge the value of a number whose kind suits a type."""
    if basic_name(actual(judge.checker.type_of(node))) in ("string", "bool", "nil"):
        return True
    value = value_of(judge.checker, node)
    names = [basic_name(each) for each in shapes(target) or ()]
    if value is None:
        return all(_shifts_fit(judge, node, name) for name in names)
    if all(fits(value, name) for name in names):
        return True
    shown, quoted = judge.show(target), judge.quote(node)
    worth = f" ({value})" if isinstance(value, int) and 1 < len(str(value)) < 40 else ""
    message = f"{shown} cannot hold {quoted}{'' if quoted == str(value) else worth}"
    judge.fault(node, message, shown, quoted, judge.sources(node))
    judge.checker.invalidate(node)
    return False


def is_whole_number(judge: Judge, node: Node, given: Type) -> Answer:
    if not (isinstance(given, Basic) and given.untyped and given.name in basics.NUMBERS):
        return is_among(given, basics.INTEGERS)
    value = value_of(judge.checker, node)
    return YES if value is None or isinstance(value, bytes) or value.denominator == 1 else NO


def index_value(judge: Judge, node: Node | None, what: str, limit: int | None = None) -> int | None:
    """Judge an index or a size, which must be below `limit`, and return it if it is constant."""
    given = judge.value(node)
    if node is None or given is None:
        return None
    if judge.fails(is_whole_number(judge, node, given), node):
        judge.unfit(node, given, f"{what} must be", "an integer")
        return None
    value = value_of(judge.checker, node)
    if value is None or isinstance(value, bytes):
        return None
    if value < 0:
        judge.refuse(node, f"is negative, which {what.lower()} cannot be", "0 or more", str(value))
    elif limit is not None and value >= limit:
        wanted = f"below {limit}"
        judge.refuse(node, f"is out of range: it must be {wanted}", wanted, str(value))
    elif not is_untyped(given) or constant_fits(judge, node, Basic("int")):
        return int(value)
    return None


def is_solved(judge: Judge, inference: Inference, node: Node) -> bool:
    """Judge the type arguments that an inference has found."""
    for function, args, _ in inference.functions:
        if not constraints_hold(judge, function, args, [node] * len(args)):
            return False
    for function, args, _ in inference.functions:
        unsolved = [each for each in args if isinstance(each, Unsolved) and actual(each) is None]
        if unsolved and judge.fails(NO if inference.is_certain else UNKNOWN, node):
            name = unsolved[0].name
            message = f"The type parameter {name} of {function.name} cannot be inferred here"
            judge.fault(node, message, f"a type argument for {name}", "", [function])
        if unsolved:
            return False
    return True


def constraints_hold(
    judge: Judge, generic: Symbol, args: Sequence[MaybeType], nodes: Sequence[Node]
) -> bool:
    params = generic.decl.type_params
    scope = with_type_params(generic.scope, params, [*args, *[None] * (len(params) - len(args))])
    for param, arg, node in zip(params, args, nodes, strict=False):
        constraint = bind(param.type, scope)
        if actual(arg) is not None and judge.fails(satisfies(arg, constraint), node):
            message = (
                f"The type parameter {param.name} of {generic.name} must satisfy {WANTED}, "
                f"and {GIVEN} does not"
            )
            judge.mismatch(node, message, constraint, arg, [generic])
            return False
    return True


def _may_be_call(node: Node) -> bool:
    return unwrapped(node).type in ("call_expression", "type_conversion_expression")


def _shifts_fit(judge: Judge, node: Node, name: str) -> bool:
    """In `1 << n`, the constant takes the type that the whole expression is given."""
    pending = [node]
    while pending and name in basics.NUMBERS:
        inner = unwrapped(pending.pop())
        sign, left = inner.child_by_field_name("operator"), inner.child_by_field_name("left")
        if sign is None or not is_untyped(judge.checker.type_of(inner)):
            continue
        if left is None or sign.type not in ("<<", ">>"):
            pending += operands(inner) if sign.type not in basics.COMPARISONS else ()
        elif is_constant(judge.checker, inner) is NO:
            if name not in basics.INTEGERS:
                message = f"{judge.quote(left)} would be {name} here, which cannot be shifted"
                judge.fault(left, message, "an integer", name)
                return False
            if not constant_fits(judge, left, Basic(name)):
                return False
    return True
