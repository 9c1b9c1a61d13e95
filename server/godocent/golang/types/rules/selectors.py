"""A field or method that exists, but cannot be selected in this way."""

from __future__ import annotations

from tree_sitter import Node

from godocent.golang.types.members import needs_pointer, select
from godocent.golang.types.packages import PackageName, Symbol
from godocent.golang.types.rules import written
from godocent.golang.types.rules.addresses import addressable
from godocent.golang.types.rules.judge import Judge


def selector(judge: Judge, node: Node) -> None:
    checker = judge.checker
    operand, name = node.child_by_field_name("operand"), node.child_by_field_name("field")
    left = checker.evaluate(operand)
    if operand is None or name is None or isinstance(left.entity, PackageName):
        return
    if left.type is None or not (
        written.is_usable(judge, operand) if left.is_type else judge.value(operand)
    ):
        return
    symbol = checker.evaluate(node).entity
    if not isinstance(symbol, Symbol):
        return
    is_field, receiver = symbol.decl.kind == "field", symbol.decl.receiver
    if left.is_type and is_field:
        message = f"{symbol.name} is a field, which only a value of the type has"
        judge.fault(name, message, "a method", "a field", [symbol])
        checker.invalidate(node)
    elif receiver and receiver.pointer:
        member = select(left.type, symbol.decl.name, checker.viewer).member
        if member is None or not needs_pointer(member):
            return
        if left.is_type or judge.fails(addressable(checker, operand), operand):
            shown, quoted = judge.show(left.type), judge.quote(operand)
            cause = "is not a pointer type" if left.is_type else "has no address"
            message = f"{symbol.name} has a pointer receiver, but {quoted} {cause}"
            judge.fault(name, message, f"*{shown}", shown, [symbol, *judge.sources(operand)])
