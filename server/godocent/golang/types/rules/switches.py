"""Switches and type assertions."""

from __future__ import annotations

from tree_sitter import Node

from godocent.golang.syntax.parser import operands
from godocent.golang.types.answers import NO, UNKNOWN, YES
from godocent.golang.types.basics import basic_name
from godocent.golang.types.binding import underlying
from godocent.golang.types.bound import BOOL, Interface, Type, TypeParam, default_type, is_untyped
from godocent.golang.types.constants import value_of
from godocent.golang.types.identity import identical
from godocent.golang.types.packages import Predeclared
from godocent.golang.types.relations import implements, is_interface
from godocent.golang.types.rules import written
from godocent.golang.types.rules.judge import GIVEN, WANTED, Judge
from godocent.golang.types.rules.operators import equated
from godocent.golang.types.rules.values import Value, put_anywhere

MAX_COMPARED_CASES = 200


def on_value(judge: Judge, switch: Node) -> None:
    tag = switch.child_by_field_name("value")
    of = judge.value(tag) if tag else BOOL
    if of is None:
        return
    if tag and is_untyped(of):
        put_anywhere(judge, Value(tag, of))
        if judge.checker.is_invalid(tag):
            return
    subject = Value(tag or switch.children[0], default_type(of))
    seen: set[object] = set()
    for case in operands(switch):
        listed = case.child_by_field_name("value") if case.type == "expression_case" else None
        for each in operands(listed) if subject.type else ():
            given = judge.value(each)
            if given is None or not equated(judge, each, "A case", subject, Value(each, given)):
                continue
            constant = value_of(judge.checker, each) if tag and not is_interface(of) else None
            if constant is not None and not isinstance(constant, bool):
                if constant in seen:
                    judge.refuse(each, "is a case that the switch has already")
                seen.add(constant)


def on_type(judge: Judge, switch: Node) -> None:
    source = switch.child_by_field_name("value")
    of = _interface(judge, source, "A type switch takes")
    seen: list[Type] = []
    for case in operands(switch):
        for each in case.children_by_field_name("type") if case.type == "type_case" else ():
            if not each.is_named or judge.checker.evaluate(each).entity == Predeclared("nil"):
                continue
            found = judge.denoted(each) if written.is_usable(judge, each) else None
            if found is None or of is None or source is None:
                continue
            if any(identical(found, other) for other in seen[-MAX_COMPARED_CASES:]):
                judge.fault(each, f"{judge.quote(each)} is a case that the switch has already")
            else:
                _possible(judge, source, of, each, found)
            seen.append(found)


def assertion(judge: Judge, node: Node) -> None:
    source, target = node.child_by_field_name("operand"), node.child_by_field_name("type")
    faults = len(judge.faults)
    of, found = _interface(judge, source, "A type assertion takes"), judge.denoted(target)
    if source and target and of and found:
        _possible(judge, source, of, target, found)
    if of is None and len(judge.faults) > faults:
        judge.checker.invalidate(node)


def _interface(judge: Judge, source: Node | None, need: str) -> Type | None:
    of = judge.value(source)
    if source is None or of is None:
        return None
    shape = underlying(of)
    answer = UNKNOWN if shape is None else YES if isinstance(shape, Interface) else NO
    if judge.fails(answer, source):
        judge.unfit(source, of, need, "an interface")
    return of if answer else None


def _possible(judge: Judge, source: Node, interface: Type, node: Node, found: Type) -> None:
    if isinstance(underlying(found), Interface | TypeParam | None) or basic_name(found) == "nil":
        return
    if judge.fails(implements(found, interface), node):
        message = f"{judge.quote(source)} is {WANTED}, so it cannot hold {GIVEN}"
        judge.mismatch(node, message, interface, found)
