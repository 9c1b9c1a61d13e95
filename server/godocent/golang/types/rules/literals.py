"""The elements of composite literals."""

from __future__ import annotations

from functools import partial

from tree_sitter import Node

from godocent.base.model.declarations import is_exported
from godocent.golang.syntax.parser import operands
from godocent.golang.types.answers import NO, UNKNOWN
from godocent.golang.types.binding import core
from godocent.golang.types.bound import Array, Map, MaybeType, Slice, Struct
from godocent.golang.types.constants import is_constant, value_of
from godocent.golang.types.expressions import type_of
from godocent.golang.types.identity import array_length
from godocent.golang.types.members import find_member
from godocent.golang.types.packages import Symbol
from godocent.golang.types.relations import is_interface
from godocent.golang.types.rules.judge import Judge, counted, named_in
from godocent.golang.types.rules.values import Place, index_value, put_node
from godocent.golang.types.type_sets import shapes

Element = tuple[Node | None, Node]  # A key and a value.


def literal(judge: Judge, body: Node) -> None:
    of = judge.checker.literal_type(body)
    shape = core(of)
    elements = [each for each in map(_element, operands(body)) if each]
    if any(map(judge.sight.doubts, named_in(of))):
        judge.fails(UNKNOWN, body)
    elif isinstance(shape, Struct):
        _struct(judge, body, of, elements)
    elif isinstance(shape, Map):
        _map(judge, of, shape, elements)
    elif isinstance(shape, Slice | Array):
        _sequence(judge, of, shape, elements)
    elif judge.fails(NO if shapes(of) else UNKNOWN, body):
        shown, holder = judge.show(of), judge.fragment.parent(body) or body
        wanted = "a struct, a slice, an array or a map"
        judge.fault(
            holder, f"A literal makes {wanted}, and {shown} is none", wanted, shown, named_in(of)
        )
        judge.checker.invalidate(holder)


def _element(node: Node) -> Element | None:
    if node.type != "keyed_element":
        inner = operands(node)
        return (None, inner[0]) if inner else None
    key, value = (operands(node.child_by_field_name(each)) for each in ("key", "value"))
    return (key[0], value[0]) if key and value else None


def _put(judge: Judge, node: Node, place: Place) -> None:
    if node.type != "literal_value":  # That has been judged against the type that it leaves out.
        put_node(judge, node, place)


def _struct(judge: Judge, body: Node, of: MaybeType, elements: list[Element]) -> None:
    fields, keyed = judge.checker.literal_fields(body) or [], [key for key, _ in elements if key]
    if keyed and len(keyed) < len(elements):
        odd = next(value for key, value in elements if (key is None) != (elements[0][0] is None))
        judge.fault(odd, "A struct literal has keys for all of its values, or for none")
    elif keyed:
        by_name, seen = {each.decl.name: each for each in fields}, set()
        for key, (_, value) in zip(keyed, elements, strict=True):
            name = judge.fragment.text(key)
            field = by_name.get(name) or find_member(of, name, judge.checker.viewer)
            if key.type != "identifier" and not name.isidentifier():
                judge.refuse(key, "is not the name of a field", "a field's name")
            elif name in seen:
                judge.fault(key, f"The field {name} is given twice")
            elif field and field.decl.kind == "field":
                _field(judge, value, field)
            seen.add(name)
    elif elements:
        _positional(judge, body, of, fields, [value for _, value in elements])


def _positional(
    judge: Judge, body: Node, of: MaybeType, fields: list[Symbol], values: list[Node]
) -> None:
    for field, value in zip(fields, values, strict=False):
        if is_exported(field.decl.name) or field.package.path == judge.checker.viewer:
            _field(judge, value, field)
        else:
            message = f"The field {field.name} is not exported, so the literal needs keys"
            judge.fault(value, message, suspects=named_in(of))
    if len(values) != len(fields):
        wanted, given = counted(len(fields), "value"), counted(len(values), "value")
        message = f"Without keys, a literal of {judge.show(of)} takes {wanted}, but has {given}"
        where = values[len(fields)] if len(values) > len(fields) else body.children[-1]
        judge.fault(where, message, wanted, given, named_in(of))


def _field(judge: Judge, value: Node, field: Symbol) -> None:
    if value.type == "literal_value":
        shown = judge.show(type_of(field))
        judge.fault(value, f"The literal for {field.name} needs its type", shown, "", [field])
    elif not judge.sight.doubts(field):
        put_node(judge, value, Place(type_of(field), lambda: f"The field {field.name}", field))


def _map(judge: Judge, of: MaybeType, shape: Map, elements: list[Element]) -> None:
    keys = Place(shape.key, partial(_part, judge, "A key", of), next(named_in(of), None))
    values = Place(shape.elem, partial(_part, judge, "A value", of), keys.symbol)
    seen: set[object] = set()
    for key, value in elements:
        if key is None:
            judge.fault(value, "Each value of a map literal needs a key")
            continue
        _put(judge, key, keys)
        _put(judge, value, values)
        constant = None if is_interface(shape.key) else value_of(judge.checker, key)
        if constant is not None and constant in seen:
            judge.refuse(key, "is a key that the literal has already")
        seen.add(constant)


def _sequence(judge: Judge, of: MaybeType, shape: Slice | Array, elements: list[Element]) -> None:
    place = Place(shape.elem, partial(_part, judge, "An element", of), next(named_in(of), None))
    length = array_length(shape) if isinstance(shape, Array) and elements else None
    index: int | None = 0
    seen: set[int] = set()
    for key, value in elements:
        if key and is_constant(judge.checker, key) is NO:
            judge.refuse(key, "is not constant, as an index in a literal must be", "a constant")
            index = None
        elif key:
            index = index_value(judge, key, "An index", length)
        elif index is not None and index == length:
            wanted = counted(index, "element")
            judge.fault(value, f"{judge.show(of)} has room for {wanted}", wanted, "", named_in(of))
        if index is not None:
            if index in seen:
                judge.fault(key or value, f"The index {index} is given twice")
            seen.add(index)
            index += 1
        _put(judge, value, place)


def _part(judge: Judge, part: str, of: MaybeType) -> str:
    return f"{part} of {judge.show(of)}"
