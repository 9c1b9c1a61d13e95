"""Unary and binary operators."""

from __future__ import annotations

from tree_sitter import Node

from godocent.golang.types import basics
from godocent.golang.types.answers import known, some
from godocent.golang.types.basics import basic_name
from godocent.golang.types.bound import Basic, Chan, Pointer, common_type, default_type, is_untyped
from godocent.golang.types.constants import is_constant, value_of
from godocent.golang.types.expressions import unwrapped
from godocent.golang.types.identity import identical
from godocent.golang.types.relations import assignable, comparable, is_interface, takes_nil
from godocent.golang.types.rules.addresses import addressable
from godocent.golang.types.rules.judge import GIVEN, WANTED, Judge
from godocent.golang.types.rules.values import Value, constant_fits, is_whole_number
from godocent.golang.types.type_sets import all_shapes, is_among

_NUMBERS = basics.NUMBERS, "numbers"
_INTEGERS = basics.INTEGERS, "integers"
_BOOLEANS = basics.BOOLEANS, "booleans"
_BINARY = {
    "+": (basics.NUMBERS | basics.STRINGS, "numbers or strings"),
    **dict.fromkeys(("-", "*", "/"), _NUMBERS),
    **dict.fromkeys(("%", "&", "|", "^", "&^"), _INTEGERS),
    **dict.fromkeys(("&&", "||"), _BOOLEANS),
    **dict.fromkeys(("<", "<=", ">", ">="), (basics.ORDERED, "ordered values")),
}
_UNARY = {"+": _NUMBERS, "-": _NUMBERS, "^": _INTEGERS, "!": _BOOLEANS}


def unary(judge: Judge, node: Node) -> None:
    sign, operand = node.children[0].type, node.child_by_field_name("operand")
    if operand is None or (sign == "*" and judge.checker.evaluate(operand).is_type):
        return
    faults = len(judge.faults)
    given = judge.value(operand)
    if given is None:
        pass
    elif sign == "&":
        is_literal = unwrapped(operand).type == "composite_literal"
        if not is_literal and judge.fails(addressable(judge.checker, operand), operand):
            judge.refuse(operand, "has no address to take", "a variable", judge.show(given))
    elif sign == "*":
        if judge.fails(all_shapes(given, lambda shape: isinstance(shape, Pointer)), operand):
            judge.unfit(operand, given, "The operator * takes", "a pointer")
    elif sign == "<-":
        answer = all_shapes(given, lambda s: isinstance(s, Chan) and s.direction != "send")
        if judge.fails(answer, operand):
            judge.unfit(operand, given, "The operator <- takes", "a channel that can receive")
    elif sign in _UNARY:
        family, wanted = _UNARY[sign]
        if judge.fails(is_among(given, family), operand):
            judge.unfit(operand, given, f"The operator {sign} takes", wanted)
        elif not is_untyped(given):
            constant_fits(judge, node, given)
    if len(judge.faults) > faults:
        judge.checker.invalidate(node)


def binary(judge: Judge, node: Node) -> None:
    field = node.child_by_field_name
    left, sign, right = field("left"), field("operator"), field("right")
    if left is None or sign is None or right is None:
        return
    faults = len(judge.faults)
    one, other = Value(left, judge.value(left)), Value(right, judge.value(right))
    if operated(judge, node, sign.type, one, other) and sign.type not in basics.COMPARISONS:
        result = judge.checker.type_of(node)
        if not is_untyped(result) and value_of(judge.checker, node) is not None:
            constant_fits(judge, node, result)
    if len(judge.faults) > faults:
        judge.checker.invalidate(node)


def operated(judge: Judge, node: Node, sign: str, left: Value, right: Value) -> bool:
    """Judge `left sign right`, and tell whether it is known to be sound."""
    if left.type is None or right.type is None:
        return False
    if sign in ("<<", ">>"):
        return _shift(judge, sign, left, right)
    if sign in ("==", "!="):
        return equated(judge, node, f"The operator {sign}", left, right)
    if sign not in _BINARY or not matched(judge, node, f"The operator {sign}", left, right):
        return False
    family, wanted = _BINARY[sign]
    shared = common_type([left.type, right.type])
    if judge.fails(is_among(shared, family), node):
        culprit = left if shared is left.type else right
        judge.unfit(culprit.node, shared, f"The operator {sign} takes", wanted)
        return False
    if sign in ("/", "%") and value_of(judge.checker, right.node) == 0:
        is_whole = is_among(shared, basics.INTEGERS)
        if is_whole or is_constant(judge.checker, left.node):
            judge.fault(right.node, "This is a division by zero")
            return False
    return True


def matched(judge: Judge, node: Node, subject: str, left: Value, right: Value) -> bool:
    """Judge two operands that must have one type."""
    loose, firm = (left, right) if is_untyped(left.type) else (right, left)
    if not is_untyped(loose.type):
        answer = identical(left.type, right.type)
    elif is_untyped(firm.type):
        answer = known(basics.same_family(basic_name(left.type), basic_name(right.type)))
    else:
        answer = assignable(loose.type, firm.type)
    if judge.fails(answer, node):
        _differ(judge, subject, left, right)
        return False
    if is_untyped(loose.type) and not is_untyped(firm.type):
        return constant_fits(judge, loose.node, firm.type) and bool(answer)
    return bool(answer)


def equated(judge: Judge, node: Node, subject: str, left: Value, right: Value) -> bool:
    """Judge a comparison for equality."""
    loose, firm = (left, right) if is_untyped(left.type) else (right, left)
    if "nil" in (basic_name(left.type), basic_name(right.type)):
        other = right if basic_name(left.type) == "nil" else left
        if judge.fails(takes_nil(other.type), node):
            judge.unfit(other.node, other.type, "A comparison with nil takes", "what can be nil")
            return False
        return True
    if is_untyped(loose.type):
        if is_interface(firm.type):
            left, right = firm, loose._replace(type=default_type(loose.type))
            constant_fits(judge, loose.node, right.type)
        elif not matched(judge, node, subject, left, right):
            return False
    if not is_untyped(left.type) and not is_untyped(right.type):
        ways = (assignable(a.type, b.type) for a, b in ((left, right), (right, left)))
        if judge.fails(some(ways), node):
            _differ(judge, subject, *((right, left) if is_interface(right.type) else (left, right)))
            return False
    for each in (left, right):
        if not isinstance(each.type, Basic) and judge.fails(comparable(each.type), each.node):
            judge.unfit(each.node, each.type, f"{subject} takes", "comparable values")
            return False
    return True


def _differ(judge: Judge, subject: str, left: Value, right: Value) -> None:
    message = (
        f"{subject} takes values of one type, but {judge.quote(left.node)} is {WANTED} "
        f"and {judge.quote(right.node)} is {GIVEN}"
    )
    first = min(left.node, right.node, key=lambda node: node.start_byte)
    at = right.node if subject[:12] != "The operator" else first
    suspects = [*judge.sources(left.node), *judge.sources(right.node)]
    judge.mismatch(at, message, left.type, right.type, suspects)


def _shift(judge: Judge, sign: str, left: Value, right: Value) -> bool:
    for node, given, _ in (left, right):
        if given is None:
            return False
        if judge.fails(is_whole_number(judge, node, given), node):
            judge.unfit(node, given, f"The operator {sign} takes", "integers")
            return False
    count = value_of(judge.checker, right.node)
    if count is not None and not isinstance(count, bytes) and count < 0:
        judge.refuse(right.node, "is negative, which a shift count cannot be", "0 or more")
        return False
    return True
