"""Indexing, slicing, and giving type arguments."""

from __future__ import annotations

from itertools import pairwise

from tree_sitter import Node

from godocent.golang.syntax.parser import operands
from godocent.golang.types.basics import basic_name
from godocent.golang.types.binding import core, underlying
from godocent.golang.types.bound import Array, Map, Named, Pointer, Signature, Slice, Type, actual
from godocent.golang.types.constants import value_of
from godocent.golang.types.identity import array_length
from godocent.golang.types.operations import past_array_pointer
from godocent.golang.types.packages import Symbol
from godocent.golang.types.rules import written
from godocent.golang.types.rules.addresses import addressable
from godocent.golang.types.rules.judge import Judge, counted
from godocent.golang.types.rules.values import Place, constraints_hold, index_value, put_node
from godocent.golang.types.type_sets import all_shapes


def index(judge: Judge, node: Node) -> None:
    base, key = node.child_by_field_name("operand"), node.child_by_field_name("index")
    if base and key:
        indexed(judge, node, base, [key])


def instance(judge: Judge, node: Node) -> None:
    base, *rest = operands(node)
    keys = operands(rest[0]) if node.type == "generic_type" and rest else rest
    if judge.checker.evaluate(base).is_type or not written.is_type_place(judge, node):
        indexed(judge, node, base, keys)
        if node.type == "generic_type":
            written.name(judge, node)
    else:
        judge.denoted(base)


def indexed(judge: Judge, node: Node, base: Node, keys: list[Node]) -> None:
    faults, operand = len(judge.faults), judge.checker.evaluate(base)
    found = actual(operand.type)
    if operand.is_type:
        is_bad_alias = (
            isinstance(found, Named)
            and found.symbol is not operand.entity
            and len(found.args) < len(found.symbol.decl.type_params)
        )
        if found is not None and not is_bad_alias:
            generic = operand.entity if isinstance(operand.entity, Symbol) else None
            _type_arguments(judge, base, generic, keys, all_needed=True)
    elif isinstance(found, Signature) and found.generic and not found.given:
        _type_arguments(judge, base, found.generic, keys, all_needed=False)
    elif of := judge.value(base):
        _element(judge, base, of, keys)
    if len(judge.faults) > faults:
        judge.checker.invalidate(node)


def sliced(judge: Judge, node: Node) -> None:
    field = node.child_by_field_name
    base = field("operand")
    if base is None or (of := judge.value(base)) is None:
        return
    shape = core(of)
    if judge.fails(all_shapes(of, _is_sequence), base):
        judge.unfit(base, of, "Slicing takes", "a string, a slice or an array")
    elif isinstance(shape, Array) and judge.fails(addressable(judge.checker, base), base):
        judge.refuse(base, "is an array with no address, so it cannot be sliced", "a variable")
    elif basic_name(shape) == "string" and field("capacity"):
        judge.fault(node, "A string has no capacity to slice to")
    else:
        length = _length(judge, base, of)
        limit = None if length is None else length + 1
        parts = filter(None, map(field, ("start", "end", "capacity")))
        bounds = [(each, index_value(judge, each, "An index", limit)) for each in parts]
        fixed = [(each, value) for each, value in bounds if value is not None]
        for (_, low), (later, high) in pairwise(fixed):
            if high < low:
                judge.fault(later, f"The index {high} is below the one before it, {low}")
        return
    judge.checker.invalidate(node)


def _type_arguments(
    judge: Judge, base: Node, generic: Symbol | None, keys: list[Node], all_needed: bool
) -> None:
    count = len(generic.decl.type_params) if generic else 0
    if generic is None or len(keys) > count or (all_needed and len(keys) < count):
        wanted = counted(count, "type argument")
        message = f"{judge.quote(base)} takes {wanted}, but is given {len(keys)}"
        where = keys[count] if len(keys) > count > 0 else base
        judge.fault(where, message, wanted, counted(len(keys), "type argument"), [generic])
        return
    args = [judge.denoted(each) if written.is_usable(judge, each) else None for each in keys]
    if len(keys) == count:
        constraints_hold(judge, generic, args, keys)


def _element(judge: Judge, base: Node, of: Type, keys: list[Node]) -> None:
    def is_indexable(shape: Type) -> bool:
        return isinstance(shape, Map) or _is_sequence(shape)

    if judge.fails(all_shapes(of, is_indexable), base):
        judge.unfit(base, of, "Indexing takes", "a string, a slice, an array or a map")
    elif len(keys) != 1:
        judge.fault(keys[-1] if keys else base, f"{judge.quote(base)} takes exactly one index")
    elif isinstance(shape := core(of), Map):
        place = Place(shape.key, lambda: f"A key of {judge.quote(base)}")
        put_node(judge, keys[0], place)
    elif all_shapes(of, _is_sequence):
        is_fixed = value_of(judge.checker, keys[0]) is not None
        index_value(judge, keys[0], "An index", _length(judge, base, of) if is_fixed else None)


def _is_sequence(shape: Type) -> bool:
    if isinstance(shape, Pointer):
        return isinstance(underlying(shape.elem), Array | None)
    return isinstance(shape, Slice | Array) or basic_name(shape) == "string"


def _length(judge: Judge, base: Node, of: Type) -> int | None:
    shape = past_array_pointer(of)
    if isinstance(shape, Array):
        return array_length(shape)
    text = value_of(judge.checker, base) if basic_name(shape) == "string" else None
    return len(text) if isinstance(text, bytes) else None
