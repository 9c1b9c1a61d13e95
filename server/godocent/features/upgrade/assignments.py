"""The places where a value is handed to something that has a type of its own."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from godocent.golang.syntax.declarations import FUNCTIONS
from godocent.golang.syntax.parser import operands
from godocent.golang.types.binding import bind_signature, core
from godocent.golang.types.bound import Array, Chan, Map, MaybeType, Signature, Slice, Tuple, actual
from godocent.golang.types.expressions import Checker
from godocent.golang.types.expressions import type_of as type_of_symbol
from godocent.golang.types.packages import Predeclared

HOLDERS = frozenset(
    "call_expression type_conversion_expression assignment_statement var_spec return_statement "  # noqa: SIM905
    "literal_value send_statement type_assertion_expression type_case".split()
)


class Slot(NamedTuple):
    wanted: MaybeType
    node: Node
    result: int = -1  # Which value of a call that gives several.

    def given(self, checker: Checker) -> MaybeType:
        if self.result < 0:
            return checker.type_of(self.node)
        return checker.result_type(self.node, self.result)


def slots_of(checker: Checker, node: Node) -> list[Slot]:
    """Return the slots of a node whose type is one of HOLDERS."""
    field = node.child_by_field_name
    match node.type:
        case "call_expression":
            return _arguments(checker, field("function"), operands(field("arguments")))
        case "type_conversion_expression" if operand := field("operand"):
            return _arguments(checker, field("type"), [operand])
        case "assignment_statement":
            targets = [checker.type_of(each) for each in operands(field("left"))]
            return _paired(targets, operands(field("right")))
        case "var_spec" if written := field("type"):
            count = len(node.children_by_field_name("name"))
            return _paired([checker.written_type(written)] * count, operands(field("value")))
        case "return_statement" if values := operands(node):
            return _paired(_results(checker, node), operands(values[0]))
        case "literal_value":
            return list(_elements(checker, node))
        case "send_statement" if value := field("value"):
            channel = core(checker.type_of(field("channel")))
            return [Slot(channel.elem, value)] if isinstance(channel, Chan) else []
        case "type_assertion_expression" if asserted := field("type"):
            return [Slot(checker.type_of(field("operand")), asserted)]
        case "type_case" if switch := node.parent:
            switched = checker.type_of(switch.child_by_field_name("value"))
            return [Slot(switched, t) for t in node.children_by_field_name("type") if t.is_named]
    return []


def parameter_types(signature: Signature, count: int) -> list[MaybeType]:
    """Return the type that each of a call's arguments is given as; fewer if there are too many."""
    types = [each.type for each in signature.params]
    return types + types[-1:] * (count - len(types)) if signature.variadic else types


def _paired(targets: list[MaybeType], values: list[Node]) -> list[Slot]:
    if len(values) == 1 and len(targets) > 1:
        return [Slot(target, values[0], index) for index, target in enumerate(targets)]
    return [Slot(*pair) for pair in zip(targets, values, strict=False)]


def _arguments(checker: Checker, function: Node | None, arguments: list[Node]) -> list[Slot]:
    if not arguments:
        return []
    callee = checker.evaluate(function)
    if callee.is_type:
        return [Slot(callee.type, arguments[0])]
    arguments = [each for each in arguments if each.type != "variadic_argument"]
    if callee.entity == Predeclared("append") and arguments:
        grown = core(checker.type_of(arguments[0]))
        return [Slot(grown.elem, a) for a in arguments[1:]] if isinstance(grown, Slice) else []
    signature = core(callee.type)
    if not isinstance(signature, Signature):
        return []
    targets = parameter_types(signature, len(arguments))
    is_spread = len(arguments) == 1 and isinstance(actual(checker.type_of(arguments[0])), Tuple)
    return _paired(targets if is_spread else targets[: len(arguments)], arguments)


def _results(checker: Checker, statement: Node) -> list[MaybeType]:
    function = statement.parent
    while function and function.type not in (*FUNCTIONS, "func_literal"):
        function = function.parent
    if function is None:
        return []
    signature = bind_signature(checker.fragment.signature(function), checker.scope_at(statement))
    return [each.type for each in signature.results]


def _elements(checker: Checker, body: Node) -> Iterator[Slot]:
    shape = core(checker.literal_type(body))
    fields = checker.literal_fields(body) or []
    for index, element in enumerate(operands(body)):
        key, value = None, element
        if element.type == "keyed_element":
            key, value = operands(element)[0], operands(element)[-1]
        inner = next(iter(operands(value)), value)
        if isinstance(shape, Map) and key:
            yield Slot(shape.key, next(iter(operands(key)), key))
        if isinstance(shape, Slice | Array | Map):
            yield Slot(shape.elem, inner)
        elif key:
            name = checker.fragment.text(key)
            yield from (Slot(type_of_symbol(f), inner) for f in fields if f.decl.name == name)
        elif index < len(fields):
            yield Slot(type_of_symbol(fields[index]), inner)
