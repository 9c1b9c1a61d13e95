"""Conditions, loops, sends, and calls that stand alone."""

from __future__ import annotations

from tree_sitter import Node

from godocent.golang.syntax.parser import operands
from godocent.golang.types import basics, operations
from godocent.golang.types.answers import NO, UNKNOWN, YES, Answer, known
from godocent.golang.types.basics import basic_name
from godocent.golang.types.binding import core
from godocent.golang.types.bound import (
    BOOL,
    Array,
    Basic,
    Chan,
    Map,
    Pointer,
    Signature,
    Slice,
    Type,
    actual,
    is_untyped,
)
from godocent.golang.types.expressions import NAMES, builtin_name, unwrapped
from godocent.golang.types.identity import identical
from godocent.golang.types.packages import Symbol
from godocent.golang.types.rules.assignments import place_of
from godocent.golang.types.rules.judge import Judge, counted
from godocent.golang.types.rules.values import Place, Value, put, put_anywhere, put_node
from godocent.golang.types.type_sets import all_shapes, is_among, shapes

# The built-in functions whose call can be a statement.
_ACTING = ("clear", "close", "copy", "delete", "panic", "print", "println", "recover")


def condition(judge: Judge, node: Node) -> None:
    _boolean(judge, node.child_by_field_name("condition"))


def loop(judge: Judge, node: Node) -> None:
    head = operands(node)[0]
    if head.type not in ("block", "for_clause", "range_clause"):
        _boolean(judge, head)


def send(judge: Judge, node: Node) -> None:
    channel, value = node.child_by_field_name("channel"), node.child_by_field_name("value")
    if channel is None or value is None or (of := judge.value(channel)) is None:
        return
    answer = all_shapes(of, lambda shape: isinstance(shape, Chan) and shape.direction != "receive")
    if judge.fails(answer, channel):
        judge.unfit(channel, of, "Sending takes", "a channel that can send")
    elif isinstance(shape := core(of), Chan):
        sources = judge.sources(channel)
        name = f"A value sent on {judge.quote(channel)}"
        put_node(judge, value, Place(shape.elem, lambda: name, sources[0] if sources else None))


def expression(judge: Judge, node: Node) -> None:
    holder = judge.fragment.parent(node)
    inner = unwrapped(operands(node)[0])
    if judge.sight.is_excerpt or holder is None or _does_something(judge, inner):
        return  # An excerpt may list expressions just to have them checked.
    if inner.type == "interpreted_string_literal":
        return  # Go's way to refuse a set of build tags.
    operand = judge.checker.evaluate(inner)
    found = actual(operand.type)
    if isinstance(core(found), Signature) and not operand.is_type:
        entity = operand.entity
        is_method = isinstance(entity, Symbol) and entity.decl.kind == "method"
        kind = "method" if is_method else "function"
        judge.refuse(inner, f"is a {kind}, and is not called", "a call", judge.show(found))
    elif found and inner.type not in NAMES and inner.type != "selector_expression":
        judge.refuse(inner, "only gives a value, which is dropped", "a statement")


def deferred(judge: Judge, node: Node) -> None:
    inner, word = unwrapped(operands(node)[0]), node.children[0].type
    is_call = inner.type != "unary_expression" and _does_something(judge, inner)
    if not is_call and (found := actual(judge.checker.type_of(inner))):
        judge.unfit(inner, found, f"The statement {word} takes", "a call of a function")


def ranged(judge: Judge, clause: Node) -> None:
    source, targets = (
        clause.child_by_field_name("right"),
        operands(clause.child_by_field_name("left")),
    )
    if source is None or (of := judge.value(source)) is None:
        return
    answer, count = _iterable(of)
    if judge.fails(answer, source):
        wanted = "a string, a slice, an array, a map, a channel, an integer or an iterator"
        judge.unfit(source, of, "A range takes", wanted)
        judge.checker.invalidate(source)
    elif answer and len(targets) > count:
        wanted, given = counted(count, "variable"), counted(len(targets), "variable")
        message = f"A range over {judge.show(of)} sets {wanted}, but this one has {len(targets)}"
        judge.fault(targets[count], message, wanted, given, judge.sources(source))
        judge.checker.invalidate(source)
    elif answer:
        declares = any(each.type == ":=" for each in clause.children)
        is_count = is_untyped(of) and basic_name(of) != "string"
        types = [of] if is_count else operations.range_types(of)
        for index, (target, each) in enumerate(zip(targets, types, strict=False), 1):
            if not declares and (place := place_of(judge, target)):
                put(judge, Value(source, actual(each), 0 if is_count else index), place)
            elif is_count:
                put_anywhere(judge, Value(source, of))


def _boolean(judge: Judge, node: Node | None) -> None:
    if node and (of := judge.value(node)) and judge.fails(is_among(of, basics.BOOLEANS), node):
        judge.unfit(node, of, "A condition must be", "a boolean")


def _does_something(judge: Judge, node: Node) -> bool:
    if node.type == "call_expression":
        callee = judge.checker.callee(node)
    elif node.type == "type_conversion_expression":
        callee = judge.checker.evaluate(node.child_by_field_name("type"))
    else:
        return node.type == "unary_expression" and node.children[0].type == "<-"
    name = builtin_name(callee.entity)
    return not callee.is_type and (not name or name in _ACTING)


def _iterable(of: Type) -> tuple[Answer, int]:
    """Return whether a range takes a type, and how many values each step gives."""
    shape = operations.past_array_pointer(of)
    match shape:
        case None:
            return NO if shapes(of) and all(_is_plain(s) for s in shapes(of) or ()) else UNKNOWN, 0
        case Slice() | Array() | Map():
            return YES, 2
        case Chan():
            return known(shape.direction != "send"), 1
        case Basic(name):
            return known(name == "string" or name in basics.INTEGERS), 1 + (name == "string")
        case Pointer(elem) if core(elem) is None:
            return UNKNOWN, 0
        case Signature(params=(callback,), results=()):
            step = core(callback.type)
            if not isinstance(step, Signature):
                return UNKNOWN if step is None else NO, 0
            if len(step.params) <= 2 and len(step.results) == 1:
                return identical(step.results[0].type, BOOL), len(step.params)
    return NO, 0


def _is_plain(shape: Type) -> bool:
    """With no part that might be unknown, having no common shape is certain."""
    return not isinstance(shape, Slice | Array | Map | Chan | Pointer | Signature)
