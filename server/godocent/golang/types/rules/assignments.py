"""Assignments, declarations with values, and returns."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from godocent.golang.syntax.fragment import names_of
from godocent.golang.syntax.parser import operands
from godocent.golang.types import basics
from godocent.golang.types.answers import NO
from godocent.golang.types.binding import underlying
from godocent.golang.types.bound import UNTYPED_BOOL, Basic, Map, Tuple, actual
from godocent.golang.types.constants import is_constant
from godocent.golang.types.expected import enclosing_function
from godocent.golang.types.expressions import unwrapped
from godocent.golang.types.packages import Symbol
from godocent.golang.types.rules.addresses import settable
from godocent.golang.types.rules.judge import Judge, counted
from godocent.golang.types.rules.operators import operated
from godocent.golang.types.rules.values import (
    Place,
    Value,
    put,
    put_anywhere,
    values_of,
)
from godocent.golang.types.targets import entity_of
from godocent.golang.types.type_sets import all_shapes, is_among

_OTHER_KINDS = {"method": "a method", "func": "a function", "const": "a constant"}


def assignment(judge: Judge, node: Node) -> None:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is None or right is None:
        return
    targets = operands(left)
    sources = operands(right) if right.type == "expression_list" else [right]
    sign = next(each.type for each in node.children if not each.is_named)
    if sign == ":=":
        _assign(judge, targets, [_declared(judge, each) for each in targets], sources)
    elif sign == "=":
        _assign(judge, targets, [place_of(judge, each) for each in targets], sources)
    elif len(targets) != 1 or len(sources) != 1:
        judge.fault(node, f"The operator {sign} takes one value on each side")
    elif place := place_of(judge, targets[0]):
        one = Value(targets[0], actual(place.type))
        operated(judge, node, sign[:-1], one, Value(sources[0], judge.value(sources[0])))


def step(judge: Judge, node: Node) -> None:
    target = operands(node)[0]
    place = place_of(judge, target)
    if place and place.type and judge.fails(is_among(place.type, basics.NUMBERS), target):
        judge.unfit(target, place.type, f"The operator {node.children[-1].type} takes", "a number")


def variable(judge: Judge, spec: Node) -> None:
    names, written = names_of(spec), spec.child_by_field_name("type")
    if sources := operands(spec.child_by_field_name("value")):
        of = judge.denoted(written)
        places = [Place(of, partial(judge.quote, each)) if written else None for each in names]
        _assign(judge, names, places, sources)


def constant(judge: Judge, spec: Node) -> None:
    names, written = names_of(spec), spec.child_by_field_name("type")
    sources = operands(spec.child_by_field_name("value"))
    of = judge.denoted(written)
    if written and not isinstance(underlying(of), Basic | None):
        judge.refuse(written, "is no type for a constant", "a number, a string or a boolean")
        return
    if sources and len(sources) != len(names):
        _miscounted(judge, names, sources, len(sources))
    for name, source in zip(names, sources, strict=False):
        given = judge.value(source)
        if given is not None and is_constant(judge.checker, source) is NO:
            judge.refuse(source, "is not constant", "a constant", judge.show(given))
        elif written:
            put(judge, Value(source, given), Place(of, partial(judge.quote, name)))


def returned(judge: Judge, node: Node) -> None:
    around = enclosing_function(judge.checker, node)
    if around is None or not _is_trusted(judge, around[0]):
        return
    function, results = around[0], around[1].results
    sources = operands(next(iter(operands(node)), None))
    if not sources and (not results or results[0].name):
        return
    values = values_of(judge, sources)
    if values is None and (results or not sources):
        return
    if values is not None and len(values) == len(results):
        for index, (value, result) in enumerate(zip(values, results, strict=True), 1):
            subject = f"Result {index}" if len(results) > 1 else "The result"
            put(judge, value, Place(result.type, partial(str, subject)))
        return
    values = values or []
    wanted = judge.show(Tuple(tuple(each.type for each in results)))
    given = judge.show(Tuple(tuple(each.type for each in values)))
    message = (
        f"The function has {counted(len(results), 'result')}, but this returns "
        f"{len(values) or len(sources) or 'none'}: wanted {wanted}, given {given}"
    )
    where = (sources or [node])[min(len(results), len(sources) - 1)]
    name = function.child_by_field_name("name")
    own = entity_of(judge.checker, name) if name else None
    suspects = [*judge.sources(where), own if isinstance(own, Symbol) else None]
    judge.fault(where, message, wanted, given, suspects)


def place_of(judge: Judge, target: Node) -> Place | None:
    """Judge the target of an assignment. Return None for _, which takes any value."""
    if judge.fragment.raw(unwrapped(target)) == b"_":
        return None
    of, entity = judge.value(target), judge.checker.evaluate(target).entity
    symbol = entity if isinstance(entity, Symbol) else None
    if of is not None and judge.fails(settable(judge.checker, target), target):
        kind = _OTHER_KINDS.get(symbol.decl.kind if symbol else "", "a value with no address")
        judge.refuse(target, f"cannot be assigned to: it is {kind}", "a variable", kind)
        of = None
    return Place(of, partial(judge.quote, target), symbol)


def _declared(judge: Judge, name: Node) -> Place | None:
    """In `a, err := f()`, a name that the block has already is assigned to."""
    if name.child_count:
        judge.refuse(name, "is not a name, so := cannot declare it", "a name")
        return Place(None, str)
    return None if judge.checker.scope_at(name).declared_here() else place_of(judge, name)


def _assign(
    judge: Judge, targets: list[Node], places: Sequence[Place | None], sources: list[Node]
) -> None:
    if len(sources) == 1 and len(targets) == 2 and (pair := _with_ok(judge, sources[0])):
        values: list[Value] | None = pair
    else:
        values = values_of(judge, sources)
    if values is None or (len(values) == 1 < len(targets) and values[0].type is None):
        return
    if len(values) != len(targets):
        _miscounted(judge, targets, sources, len(values))
        return
    for value, place in zip(values, places, strict=True):
        if place:
            put(judge, value, place)
        else:
            put_anywhere(judge, value)


def _with_ok(judge: Judge, source: Node) -> list[Value] | None:
    """Return the two values of a map's element, a type assertion or a receive."""
    inner = unwrapped(source)
    if inner.type in ("index_expression", "type_instantiation_expression"):  # As m[a.b][c.d].
        base = judge.checker.type_of(operands(inner)[0])
        has_ok = all_shapes(base, lambda shape: isinstance(shape, Map)) is not NO
    else:
        is_receive = inner.type == "unary_expression" and inner.children[0].type == "<-"
        has_ok = is_receive or inner.type == "type_assertion_expression"
    if not has_ok:
        return None
    return [Value(source, judge.value(source), 1), Value(source, UNTYPED_BOOL, 2)]


def _miscounted(judge: Judge, targets: list[Node], sources: list[Node], count: int) -> None:
    wanted, given = counted(len(targets), "value"), counted(count, "value")
    found, suspects = f"there {'is' if count == 1 else 'are'} {given}", []
    if len(sources) == 1:
        of = judge.checker.type_of(sources[0])
        shown = judge.show(of)
        given = shown if isinstance(actual(of), Tuple) else f"({shown})"
        found = f"{judge.quote(sources[0])} gives {count}: {given}"
        suspects = judge.sources(sources[0])
    judge.fault(targets[0], f"The left side takes {wanted}, but {found}", wanted, given, suspects)
    for each in sources:
        judge.checker.invalidate(each)


def _is_trusted(judge: Judge, function: Node) -> bool:
    """A missing brace gives a literal the returns of the function around it."""
    top = judge.fragment.root.child_with_descendant(function)
    if function.type == "func_literal":
        return top is not None and not top.has_error
    name = function.child_by_field_name("name")
    return not (judge.sight.is_excerpt and name and judge.fragment.raw(name) == b"_")
