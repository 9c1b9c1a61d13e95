"""Types as they are written."""

from __future__ import annotations

from tree_sitter import Node

from godocent.golang.types.answers import NO
from godocent.golang.types.binding import underlying
from godocent.golang.types.bound import Interface
from godocent.golang.types.constants import is_constant
from godocent.golang.types.expressions import NAMES, SELECTORS, unwrapped
from godocent.golang.types.packages import Symbol
from godocent.golang.types.relations import comparable
from godocent.golang.types.rules.judge import Judge, counted
from godocent.golang.types.rules.values import index_value
from godocent.golang.types.type_sets import EVERYTHING, type_set

_PARTS = ("pointer_type", "parenthesized_type", "type_elem", "type_arguments", "generic_type")
# The grammar calls what stands in these a type, though it may be a value.
_UNDECIDED = (
    "type_conversion_expression",
    "type_instantiation_expression",
    "argument_list",
    "call_expression",
    "type_case",
)
_DECLARING = ("type_spec", "type_alias", "qualified_type")
_CONSTRAINING = ("interface_type", "type_constraint", "type_spec", "type_alias")


def name(judge: Judge, node: Node) -> None:
    holder = judge.fragment.parent(node)
    if holder is None or (holder.type == "generic_type" and node.type != "generic_type"):
        return
    if holder.type in _DECLARING and holder.child_by_field_name("name") == node:
        return
    if not judge.checker.evaluate(node).is_type:
        if is_type_place(judge, node):
            judge.denoted(node)
    elif _fault_in(judge, node) and is_type_place(judge, node):
        while holder and holder.type in ("parenthesized_type", "type_elem"):
            holder = judge.fragment.parent(holder)
        is_usable(judge, node, as_constraint=holder is None or holder.type in _CONSTRAINING)


def is_type_place(judge: Judge, node: Node) -> bool:
    if node.type == "type_instantiation_expression" or judge.fragment.parameter_named(node):
        return False
    holder = judge.fragment.parent(node)
    while holder and holder.type in _PARTS:
        holder = judge.fragment.parent(holder)
    return holder is not None and holder.type not in _UNDECIDED


def is_usable(judge: Judge, node: Node, *, as_constraint: bool = False) -> bool:
    """Judge a type that values are to have."""
    found = _fault_in(judge, node, as_constraint)
    if found:
        judge.refuse(node, *found)
    return not found


def array(judge: Judge, node: Node) -> None:
    length = node.child_by_field_name("length")
    if length is None or judge.checker.evaluate(length).is_type:
        return  # The grammar can read type parameters as a length.
    if is_constant(judge.checker, length) is NO:
        judge.refuse(length, "is not constant, as the length of an array must be", "a constant")
    else:
        index_value(judge, length, "A length")


def map_key(judge: Judge, node: Node) -> None:
    key = node.child_by_field_name("key")
    operand = judge.checker.evaluate(key)
    if key and operand.is_type and comparable(operand.type) is NO:
        judge.refuse(key, "is not comparable, as the key of a map must be", "a comparable type")


def _fault_in(judge: Judge, node: Node, as_constraint: bool = False) -> tuple[str, str] | None:
    """Return what is wrong with a type, and what is wanted in its place."""
    inner = unwrapped(node)
    operand = judge.checker.evaluate(inner)
    entity = operand.entity
    if not operand.is_type or operand.type is None:
        return None
    is_bare = inner.type in NAMES or inner.type in SELECTORS
    if is_bare and isinstance(entity, Symbol) and entity.decl.type_params:
        wanted = counted(len(entity.decl.type_params), "type argument")
        return f"is generic and needs {wanted}", wanted
    if as_constraint or not isinstance(underlying(operand.type), Interface):
        return None
    if type_set(operand.type) not in (EVERYTHING, None):
        return "is a constraint, which no value can have as its type", "a type"
    return None
