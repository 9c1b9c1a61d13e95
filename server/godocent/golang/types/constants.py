"""The values of constant expressions. Whatever depends on the platform has none."""

from __future__ import annotations

import operator
import struct
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from tree_sitter import Node

from godocent.golang.syntax.literals import Value, literal_value
from godocent.golang.syntax.parser import operands
from godocent.golang.types import basics
from godocent.golang.types.answers import NO, UNKNOWN, YES, Answer, every
from godocent.golang.types.basics import SIGNED_BITS, UNSIGNED_BITS, basic_name
from godocent.golang.types.binding import bind, underlying
from godocent.golang.types.bound import Array, Basic, MaybeType, TypeParam, actual
from godocent.golang.types.expressions import (
    NAMES,
    SELECTORS,
    UNTYPED_LITERALS,
    Checker,
    builtin_name,
    initializer,
    parse_expression,
)
from godocent.golang.types.identity import array_length
from godocent.golang.types.operations import past_array_pointer
from godocent.golang.types.packages import Predeclared, Scope, Symbol

__all__ = ["Value", "constant_value", "expression_value", "fits", "is_constant", "value_of"]

MAX_BITS = 4096
MAX_STEPS = 2000  # Operands of one expression.
_MAX_FLOAT32 = 2**128 - 2**104
_FLOAT_FORMATS = {"float32": "<f", "complex64": "<f", "float64": "<d", "complex128": "<d"}
_FOLDED = ("min", "max", "real", "imag", "complex")
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "&^": lambda a, b: a & ~b,
    "<<": lambda a, b: int(a) << int(b) if b < MAX_BITS else None,
    ">>": lambda a, b: int(a) >> int(b),
    "/": Fraction,
    "%": lambda a, b: a - b * int(Fraction(a, b)),
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "&&": operator.and_,
    "||": operator.or_,
}
_FAILURES = (ArithmeticError, TypeError, ValueError, RecursionError)


def constant_value(symbol: Symbol) -> Value | None:
    decl = symbol.decl
    if decl.kind != "const" or decl.value is None:
        return None
    if symbol.memo is None:
        symbol.memo = {}  # A cycle meets it empty.
        try:
            if parsed := initializer(symbol):
                value = value_of(*parsed, decl.value.iota)
                of = bind(decl.type, symbol.scope) if decl.type else parsed[0].type_of(parsed[1])
                symbol.memo["value"] = converted(value, of)
        except BaseException:
            symbol.memo = None
            raise
    found: Value | None = symbol.memo.get("value")
    return found


def expression_value(text: str, scope: Scope) -> Value | None:
    """Return the value of an expression such as an array's length."""
    parsed = parse_expression(text, scope)
    return value_of(*parsed) if parsed else None


def value_of(checker: Checker, node: Node | None, iota: int | None = None) -> Value | None:
    """`iota` is needed only where the node is not within its own declaration."""
    if node is None:
        return None
    kind = node.type
    if kind in UNTYPED_LITERALS:
        return literal_value(kind, checker.fragment.text(node))
    if checker.is_invalid(node):
        return None
    if node.id not in checker.values:
        try:
            checker.values[node.id] = _value(checker, node, iota)
        except _FAILURES:
            checker.values[node.id] = None
    return checker.values[node.id]


def is_constant(checker: Checker, node: Node) -> Answer:
    kind, field = node.type, node.child_by_field_name
    if kind in UNTYPED_LITERALS or value_of(checker, node) is not None:
        return YES
    operand = checker.evaluate(node)
    if actual(operand.type) is None:
        return UNKNOWN
    if not isinstance(underlying(operand.type), Basic | None):
        return NO
    if kind in NAMES or kind in SELECTORS:
        entity = operand.entity
        is_declared = isinstance(entity, Symbol) and entity.decl.kind == "const"
        return YES if is_declared or entity == Predeclared("iota") else NO
    parts = operands(node)
    if kind == "call_expression":
        callee, parts = checker.callee(node), operands(field("arguments"))
        name = builtin_name(callee.entity)
        if name.startswith("unsafe.") or (name in ("len", "cap") and _has_array(checker, parts)):
            return UNKNOWN
        if not (callee.is_type or name == "len" or name in _FOLDED):
            return NO
    elif kind not in ("parenthesized_expression", "unary_expression", "binary_expression"):
        return UNKNOWN if kind == "type_conversion_expression" else NO
    if node.descendant_count > MAX_STEPS:
        return UNKNOWN
    return every(is_constant(checker, each) for each in parts)


def fits(value: Value, name: str) -> bool:
    """Tell whether a basic type of the constant's family can hold its value."""
    if isinstance(value, bool | bytes):
        return True
    if name in _FLOAT_FORMATS:
        return _rounded(value, name) is not None
    if value.denominator != 1:
        return name not in basics.INTEGERS
    if bits := SIGNED_BITS.get(name):
        return -(1 << bits - 1) <= value < 1 << bits - 1
    return name not in UNSIGNED_BITS or 0 <= value < 1 << UNSIGNED_BITS[name]


def converted(value: Value | None, to: MaybeType) -> Value | None:
    """Return the value as a constant of a type, which may be too small for it."""
    shape = underlying(to)
    if value is None or not isinstance(shape, Basic):
        return None
    if isinstance(value, bytes):
        return value if shape.name == "string" and len(value) <= MAX_BITS * 16 else None
    if isinstance(value, bool):
        return value if shape.name == "bool" else None
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > MAX_BITS:
        return None
    if shape.name == "string":
        is_rune = 0 <= value < 0x110000 and not 0xD800 <= value < 0xE000
        return chr(int(value) if is_rune else 0xFFFD).encode()
    if shape.name in _FLOAT_FORMATS:
        return Fraction(value) if shape.untyped else _rounded(value, shape.name)
    return int(value) if shape.name in basics.INTEGERS else None


def _value(checker: Checker, node: Node, iota: int | None) -> Value | None:
    kind, field = node.type, node.child_by_field_name
    if kind == "binary_expression":
        return _binary(checker, node, iota)
    if kind in NAMES or kind in SELECTORS:
        entity, of = checker.evaluate(node).entity, checker.type_of(node)
        if isinstance(entity, Symbol):
            return None if of is None else constant_value(entity)
        if entity == Predeclared("iota"):
            return _iota(checker, node) if iota is None else iota
        is_boolean = isinstance(entity, Predeclared) and entity.name in ("true", "false")
        return entity == Predeclared("true") if is_boolean else None
    if kind == "parenthesized_expression":
        return value_of(checker, next(iter(operands(node)), None), iota)
    if kind == "unary_expression":
        value = value_of(checker, field("operand"), iota)
        return None if value is None else _unary(node.children[0].type, value, checker, node)
    if kind == "call_expression":
        return _called(checker, node, iota)
    return None


def _binary(checker: Checker, node: Node, iota: int | None) -> Value | None:
    sign = node.child_by_field_name("operator")
    left = value_of(checker, node.child_by_field_name("left"), iota)
    if sign is None or left is None:
        return None
    right = value_of(checker, node.child_by_field_name("right"), iota)
    if right is None or (sign.type == "*" and bytes in (type(left), type(right))):
        return None
    of = checker.type_of(node)
    if sign.type in basics.COMPARISONS:  # An untyped side is rounded as the other is.
        sides = [checker.type_of(node.child_by_field_name(each)) for each in ("left", "right")]
        for side in sides:
            if basic_name(underlying(side)) in _FLOAT_FORMATS:
                left, right = converted(left, side), converted(right, side)
    elif basic_name(underlying(of)) in basics.INTEGERS and sign.type not in ("<<", ">>"):
        left, right = converted(left, of), converted(right, of)
    if left is None or right is None:
        return None
    return converted(_OPERATORS[sign.type](left, right), of)


def _called(checker: Checker, call: Node, iota: int | None) -> Value | None:
    callee, arguments = checker.callee(call), operands(call.child_by_field_name("arguments"))
    name = builtin_name(callee.entity)
    if not arguments or not (callee.is_type or name in ("len", "cap", "min", "max")):
        return None
    if name in ("len", "cap") and arguments[0].type in ("identifier", "selector_expression"):
        of = checker.type_of(arguments[0])
        array = None if isinstance(actual(of), TypeParam) else past_array_pointer(of)
        if isinstance(array, Array) and b"(" not in checker.fragment.raw(arguments[0]):
            return array_length(array)
    values: list[Any] = [value_of(checker, each, iota) for each in arguments]
    if None in values:
        return None
    if name in ("min", "max"):
        return converted((min if name == "min" else max)(values), checker.type_of(call))
    return converted(values[0], callee.type) if callee.is_type else len(values[0])


def _has_array(checker: Checker, arguments: list[Node]) -> bool:
    shapes = (past_array_pointer(checker.type_of(each)) for each in arguments)
    return any(isinstance(shape, Array | None) for shape in shapes)


def _iota(checker: Checker, node: Node) -> int | None:
    spec: Node | None = node
    while spec and spec.type != "const_spec":
        spec = checker.fragment.parent(spec)
    group = checker.fragment.parent(spec) if spec else None
    if spec is None or group is None:
        return None
    if spec.id not in checker.values:
        checker.values.update((each.id, index) for index, each in enumerate(operands(group)))
    found = checker.values.get(spec.id)
    return found if isinstance(found, int) else None


def _unary(sign: str, value: Any, checker: Checker, node: Node) -> Value | None:
    result: Value | None = None
    if sign == "^":
        name = basic_name(underlying(checker.type_of(node)))
        if name not in ("", "uint", "uintptr"):
            result = value ^ (1 << UNSIGNED_BITS[name]) - 1 if name in UNSIGNED_BITS else ~value
    elif sign in ("+", "-", "!"):
        result = -value if sign == "-" else not value if sign == "!" else value
    return result


def _rounded(value: int | Fraction, name: str) -> Fraction | None:
    layout = _FLOAT_FORMATS[name]
    if layout == "<f" and _MAX_FLOAT32 < max(value, -value) < _MAX_FLOAT32 + 2**103:
        value = _MAX_FLOAT32 if value > 0 else -_MAX_FLOAT32  # Rounding twice would overflow.
    try:
        return Fraction(struct.unpack(layout, struct.pack(layout, float(value)))[0])
    except OverflowError:
        return None
