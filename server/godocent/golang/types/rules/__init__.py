"""Go's rules for the types of expressions and statements. Each finds only faults that are certain.

A rule judges one node, after the rules of the nodes inside it have run.
"""

from __future__ import annotations

from collections.abc import Callable

from tree_sitter import Node

from godocent.golang.types.rules import (
    assignments,
    calls,
    indexing,
    literals,
    operators,
    selectors,
    statements,
    switches,
    written,
)
from godocent.golang.types.rules.judge import Fault, Judge, Sight

__all__ = ["RULES", "Fault", "Judge", "Sight"]

RULES: dict[str, Callable[[Judge, Node], None]] = {
    "array_type": written.array,
    "assignment_statement": assignments.assignment,
    "binary_expression": operators.binary,
    "call_expression": calls.call,
    "const_spec": assignments.constant,
    "dec_statement": assignments.step,
    "defer_statement": statements.deferred,
    "expression_statement": statements.expression,
    "expression_switch_statement": switches.on_value,
    "for_clause": statements.condition,
    "for_statement": statements.loop,
    "generic_type": indexing.instance,
    "go_statement": statements.deferred,
    "if_statement": statements.condition,
    "inc_statement": assignments.step,
    "index_expression": indexing.index,
    "literal_value": literals.literal,
    "map_type": written.map_key,
    "qualified_type": written.name,
    "range_clause": statements.ranged,
    "receive_statement": assignments.assignment,
    "return_statement": assignments.returned,
    "selector_expression": selectors.selector,
    "send_statement": statements.send,
    "short_var_declaration": assignments.assignment,
    "slice_expression": indexing.sliced,
    "type_assertion_expression": switches.assertion,
    "type_conversion_expression": calls.conversion_or_call,
    "type_identifier": written.name,
    "type_instantiation_expression": indexing.instance,
    "type_switch_statement": switches.on_type,
    "unary_expression": operators.unary,
    "var_spec": assignments.variable,
}
