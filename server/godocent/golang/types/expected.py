"""The type that a place in the code wants a value to have."""

from __future__ import annotations

from tree_sitter import Node

from godocent.golang.syntax.declarations import FUNCTIONS
from godocent.golang.syntax.parser import operands
from godocent.golang.types.binding import bind_signature, core
from godocent.golang.types.bound import (
    BOOL,
    INT,
    Array,
    Chan,
    Map,
    MaybeType,
    Signature,
    Slice,
    is_untyped,
)
from godocent.golang.types.expressions import Checker, type_of
from godocent.golang.types.generics import instantiate, parameter_types
from godocent.golang.types.packages import Predeclared

__all__ = ["enclosing_function", "expected_type", "parameter_types"]

_CONDITIONS = ("if_statement", "for_clause")


def expected_type(checker: Checker, node: Node) -> MaybeType:
    """Return the type that an expression must be assignable to, if its place has one."""
    parent = checker.fragment.parent(node)
    if parent is None:
        return None
    field = parent.child_by_field_name
    match parent.type:
        case "parenthesized_expression":
            return expected_type(checker, parent)
        case "argument_list":
            return _argument(checker, parent, node)
        case "type_conversion_expression" if field("operand") == node:
            callee = checker.evaluate(field("type"))  # It may be the call f[T](x).
            if not callee.is_type and isinstance(signature := core(callee.type), Signature):
                return _nth(parameter_types(signature, 1), 0)
        case "expression_list":
            return _listed(checker, parent, node)
        case "literal_element":
            return _element(checker, parent)
        case "binary_expression" if operator := field("operator"):
            if operator.type in ("&&", "||"):
                return BOOL
            other = checker.type_of(field("left" if field("right") == node else "right"))
            return None if operator.type in ("<<", ">>") or is_untyped(other) else other
        case "unary_expression" if parent.children[0].type == "!":
            return BOOL
        case "index_expression" if field("index") == node:
            shape = core(checker.type_of(field("operand")))
            return shape.key if isinstance(shape, Map) else INT if shape else None
        case "slice_expression" if field("operand") != node:
            return INT
        case "send_statement" if field("value") == node:
            channel = core(checker.type_of(field("channel")))
            return channel.elem if isinstance(channel, Chan) else None
        case kind if kind == "for_statement" or (
            kind in _CONDITIONS and field("condition") == node
        ):
            return BOOL
    return None


def enclosing_function(checker: Checker, node: Node) -> tuple[Node, Signature] | None:
    """Return the innermost function or literal around a node, as its own body sees it."""
    function = checker.fragment.parent(node)
    while function and function.type not in (*FUNCTIONS, "func_literal"):
        function = checker.fragment.parent(function)
    listed = function.child_by_field_name("parameters") if function else None
    if function is None or listed is None:
        return None
    return function, bind_signature(checker.fragment.signature(function), checker.scope_at(listed))


def _nth(types: list[MaybeType], index: int) -> MaybeType:
    return types[index] if index < len(types) else None


def _argument(checker: Checker, listed: Node, node: Node) -> MaybeType:
    call, arguments = checker.fragment.parent(listed), operands(listed)
    if call is None or node not in arguments:
        return None
    index, callee = arguments.index(node), checker.evaluate(call.child_by_field_name("function"))
    if isinstance(callee.entity, Predeclared) and index:
        first = core(checker.type_of(arguments[0]))
        if callee.entity.name == "append" and isinstance(first, Slice):
            return first.elem
        if callee.entity.name == "delete" and isinstance(first, Map):
            return first.key
        return INT if callee.entity.name == "make" else None
    signature = core(callee.type)
    if callee.is_type or not isinstance(signature, Signature):
        return None
    if signature.generic:
        others = [None if each == node else checker.type_of(each) for each in arguments]
        signature = instantiate(signature, others, False)
    return _nth(parameter_types(signature, len(arguments)), index)


def _listed(checker: Checker, listed: Node, node: Node) -> MaybeType:
    holder, values = checker.fragment.parent(listed), operands(listed)
    if holder is None or node not in values:
        return None
    index, field = values.index(node), holder.child_by_field_name
    match holder.type:
        case "assignment_statement" if field("right") == listed:
            return _nth([checker.type_of(each) for each in operands(field("left"))], index)
        case "var_spec" | "const_spec":
            return checker.written_type(field("type"))
        case "return_statement" if around := enclosing_function(checker, holder):
            return _nth([each.type for each in around[1].results], index)
        case "expression_case" if switch := checker.fragment.parent(holder):
            tag = switch.child_by_field_name("value")
            return checker.type_of(tag) if tag else BOOL
    return None


def _element(checker: Checker, element: Node) -> MaybeType:
    body, key = checker.fragment.parent(element), None
    if body and body.type == "keyed_element":
        key, body = body.child_by_field_name("key"), checker.fragment.parent(body)
    shape = core(checker.literal_type(body)) if body else None
    if body is None or shape is None:
        return None
    if key == element:
        return shape.key if isinstance(shape, Map) else None
    if isinstance(shape, Slice | Array | Map):
        return shape.elem
    fields = checker.literal_fields(body) or []
    if key:
        fields = [each for each in fields if each.decl.name == checker.fragment.text(key)]
    else:
        fields = fields[operands(body).index(element) :]
    return type_of(fields[0]) if fields else None
