"""The values of constant expressions. Whatever depends on the platform has none."""

from __future__ import annotations

import codecs
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from tree_sitter import Node

from godocent.golang.syntax.parser import operands
from godocent.golang.types.binding import bind, underlying
from godocent.golang.types.bound import Basic, MaybeType
from godocent.golang.types.expressions import Checker, initializer, parse_expression
from godocent.golang.types.packages import Predeclared, Scope, Symbol

Value = bool | int | Fraction | bytes

MAX_BITS = 4096
MAX_STEPS = 2000
_UNSIGNED_BITS = {"byte": 8, "uint8": 8, "uint16": 16, "uint32": 32, "uint64": 64}
_ESCAPE = re.compile(rb"\\(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|x[0-9a-fA-F]{2}|[0-7]{3}|.)")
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
    "/": lambda a, b: int(Fraction(a, b)) if type(a) is type(b) is int else a / b,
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


def constant_value(symbol: Symbol) -> Value | None:
    return _Evaluator().guarded(lambda evaluator: evaluator.symbol(symbol))


def expression_value(text: str, scope: Scope) -> Value | None:
    """Return the value of an expression such as an array's length."""
    parsed = parse_expression(text, scope)
    return _Evaluator().guarded(lambda evaluator: evaluator.node(*parsed, 0)) if parsed else None


class _NotConstant(Exception):
    pass


class _Evaluator:
    def __init__(self) -> None:
        self.steps = 0

    def guarded(self, evaluate: Callable[[_Evaluator], Value]) -> Value | None:
        try:
            return evaluate(self)
        except (_NotConstant, ArithmeticError, TypeError, ValueError, RecursionError):
            return None

    def symbol(self, symbol: Symbol) -> Value:
        decl = symbol.decl
        parsed = initializer(symbol) if decl.kind == "const" else None
        if parsed is None or decl.value is None:
            raise _NotConstant
        value = self.node(*parsed, decl.value.iota)
        return _converted(value, bind(decl.type, symbol.scope)) if decl.type else value

    def node(self, checker: Checker, node: Node | None, iota: int) -> Value:
        self.steps += 1
        if node is None or self.steps > MAX_STEPS:
            raise _NotConstant
        field = node.child_by_field_name
        match node.type:
            case "parenthesized_expression":
                return self.node(checker, next(iter(operands(node)), None), iota)
            case "unary_expression":
                value = self.node(checker, field("operand"), iota)
                return _unary(node.children[0].type, value, checker.type_of(node))
            case "binary_expression" if sign := field("operator"):
                left, right = (self.node(checker, field(side), iota) for side in ("left", "right"))
                if sign.type == "*" and bytes in (type(left), type(right)):
                    raise _NotConstant
                return _converted(_OPERATORS[sign.type](left, right), checker.type_of(node))
            case "call_expression" if len(args := operands(field("arguments"))) == 1:
                callee, value = (
                    checker.evaluate(field("function")),
                    self.node(checker, args[0], iota),
                )
                if callee.entity == Predeclared("len") and isinstance(value, bytes):
                    return len(value)
                if callee.is_type:
                    return _converted(value, callee.type)
            case kind if kind.endswith("_literal"):
                return _literal(kind, checker.fragment.text(node))
            case _:
                entity = checker.evaluate(node).entity
                if isinstance(entity, Symbol):
                    return self.symbol(entity)
                if isinstance(entity, Predeclared) and entity.name in ("iota", "true", "false"):
                    return iota if entity.name == "iota" else entity.name == "true"
        raise _NotConstant


def _literal(kind: str, text: str) -> Value:
    digits = text.replace("_", "").lower()
    if kind == "int_literal":
        return int(digits, 8 if re.fullmatch(r"0\d+", digits) else 0)
    if kind == "float_literal" and not re.search(r"e[+-]?\d{4}", digits):
        return Fraction(float.fromhex(digits) if digits.startswith("0x") else digits)
    if kind == "raw_string_literal":
        return text[1:-1].encode()
    if kind == "interpreted_string_literal":
        return _ESCAPE.sub(_unescaped, text[1:-1].encode())
    if kind == "rune_literal":
        return ord(codecs.decode(text[1:-1], "unicode_escape") if text[1] == "\\" else text[1:-1])
    raise _NotConstant


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return (
        escape[0].decode("unicode_escape").encode("utf-8" if escape[0][1] in b"uU" else "latin-1")
    )


def _unary(sign: str, value: Any, of: MaybeType) -> Value:
    result: Value
    if sign == "^":
        shape = underlying(of)
        name = shape.name if isinstance(shape, Basic) else "uint"
        if name in ("uint", "uintptr"):
            raise _NotConstant
        result = value ^ (1 << _UNSIGNED_BITS[name]) - 1 if name in _UNSIGNED_BITS else ~value
    elif sign in ("+", "-", "!"):
        result = -value if sign == "-" else not value if sign == "!" else value
    else:
        raise _NotConstant
    return result


def _converted(value: Value | None, to: MaybeType) -> Value:
    shape = underlying(to)
    if value is None or not isinstance(shape, Basic):
        raise _NotConstant
    if isinstance(value, bytes):
        if len(value) > MAX_BITS * 16:
            raise _NotConstant
        return value
    if isinstance(value, bool):
        return value
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > MAX_BITS:
        raise _NotConstant
    if shape.name == "string":
        return chr(int(value)).encode()
    return Fraction(value) if shape.name.startswith(("float", "complex")) else int(value)
