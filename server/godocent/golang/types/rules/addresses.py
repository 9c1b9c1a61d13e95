"""Which expressions stand for a place in memory."""

from __future__ import annotations

from tree_sitter import Node

from godocent.golang.syntax.parser import operands
from godocent.golang.types.answers import NO, UNKNOWN, YES, Answer, every, known
from godocent.golang.types.bound import Array, Map, Pointer, Slice
from godocent.golang.types.expressions import NAMES, Checker, unwrapped
from godocent.golang.types.members import select
from godocent.golang.types.packages import Symbol
from godocent.golang.types.type_sets import all_shapes, shapes


def addressable(checker: Checker, node: Node) -> Answer:
    node = unwrapped(node)
    kind, operand = node.type, node.child_by_field_name("operand")
    if kind in NAMES or kind == "selector_expression":
        entity = checker.evaluate(node).entity
        if not isinstance(entity, Symbol):
            return UNKNOWN if entity is None else NO
        if entity.decl.kind != "field" or operand is None:
            return known(entity.decl.kind == "var")
        member = select(checker.type_of(operand), entity.decl.name, checker.viewer).member
        return YES if member and member.indirect else addressable(checker, operand)
    if kind == "index_expression" and operand:
        found = shapes(checker.type_of(operand))
        if found is None:
            return UNKNOWN
        return every(
            addressable(checker, operand)
            if isinstance(shape, Array)
            else known(isinstance(shape, Slice | Pointer))
            for shape in found
        )
    if kind == "type_conversion_expression":  # The grammar reads *f[T](x) so.
        return known(operands(node)[0].type == "pointer_type")
    if kind.endswith("_type") or kind == "type_instantiation_expression":
        return UNKNOWN
    return known(kind == "unary_expression" and node.children[0].type == "*")


def settable(checker: Checker, node: Node) -> Answer:
    inner = unwrapped(node)
    if inner.type == "index_expression":
        of = checker.type_of(inner.child_by_field_name("operand"))
        if all_shapes(of, lambda shape: isinstance(shape, Map)):
            return YES
    return addressable(checker, inner)
