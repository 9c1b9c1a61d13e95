"""Calls of the built-in functions, and of those of the package unsafe."""

from __future__ import annotations

from collections.abc import Callable

from tree_sitter import Node

from godocent.golang.types import basics
from godocent.golang.types.answers import NO, YES, Answer, every
from godocent.golang.types.basics import basic_name
from godocent.golang.types.binding import core, underlying
from godocent.golang.types.bound import (
    ANY,
    BYTE,
    STRING,
    Array,
    Basic,
    Chan,
    Map,
    MaybeType,
    Pointer,
    Slice,
    Type,
    is_untyped,
)
from godocent.golang.types.expressions import unwrapped
from godocent.golang.types.identity import identical
from godocent.golang.types.rules import written
from godocent.golang.types.rules.judge import GIVEN, WANTED, Judge, counted
from godocent.golang.types.rules.operators import matched
from godocent.golang.types.rules.values import (
    Place,
    Value,
    index_value,
    is_whole_number,
    put,
    put_anywhere,
    values_of,
)
from godocent.golang.types.type_sets import all_shapes, is_among, shapes

# The least and the most arguments of those that do not take exactly one.
_COUNTS: dict[str, tuple[int, int | None]] = {
    "append": (1, None),
    "complex": (2, 2),
    "copy": (2, 2),
    "delete": (2, 2),
    "make": (1, 3),
    "max": (1, None),
    "min": (1, None),
    "print": (0, None),
    "println": (0, None),
    "recover": (0, 0),
    "unsafe.Add": (2, 2),
    "unsafe.Slice": (2, 2),
    "unsafe.String": (2, 2),
}


def _is_array(shape: Type) -> bool:
    target = underlying(shape.elem) if isinstance(shape, Pointer) else shape
    return isinstance(target, Array | None)


def _has_capacity(shape: Type) -> bool:
    return isinstance(shape, Slice | Chan) or _is_array(shape)


def _has_length(shape: Type) -> bool:
    return _has_capacity(shape) or isinstance(shape, Map) or basic_name(shape) == "string"


def _is_complex(shape: Type) -> bool:
    is_constant = isinstance(shape, Basic) and shape.untyped
    return basic_name(shape) in (basics.NUMBERS if is_constant else basics.COMPLEXES)


# What the first argument must be.
_FIRST: dict[str, tuple[str, Callable[[Type], bool]]] = {
    "append": ("a slice", lambda shape: isinstance(shape, Slice)),
    "cap": ("a slice, an array or a channel", _has_capacity),
    "clear": ("a map or a slice", lambda shape: isinstance(shape, Map | Slice)),
    "close": (
        "a channel that can send",
        lambda shape: isinstance(shape, Chan) and shape.direction != "receive",
    ),
    "copy": ("a slice", lambda shape: isinstance(shape, Slice)),
    "delete": ("a map", lambda shape: isinstance(shape, Map)),
    "imag": ("a complex number", _is_complex),
    "len": ("a string, a slice, an array, a map or a channel", _has_length),
    "real": ("a complex number", _is_complex),
    "unsafe.Slice": ("a pointer", lambda shape: isinstance(shape, Pointer)),
    "unsafe.SliceData": ("a slice", lambda shape: isinstance(shape, Slice)),
}
_FIRST_TYPES: dict[str, MaybeType] = {
    "panic": ANY,
    "unsafe.Add": Basic(basics.UNSAFE_POINTER),
    "unsafe.String": Pointer(BYTE),
    "unsafe.StringData": STRING,
}


def builtin(judge: Judge, node: Node, name: str, arguments: list[Node]) -> None:
    faults = len(judge.faults)
    _builtin(judge, node, name, arguments)
    if len(judge.faults) > faults and name not in ("len", "cap"):
        judge.checker.invalidate(node)


def _builtin(judge: Judge, node: Node, name: str, arguments: list[Node]) -> None:
    spread = bool(arguments) and arguments[-1].type == "variadic_argument"
    if spread and name != "append":
        judge.fault(arguments[-1], f"{name} takes no ...")
        return
    if name in ("make", "new"):
        if _count_fits(judge, node, name, arguments):
            (_make if name == "make" else _new)(judge, arguments)
        return
    values = values_of(judge, arguments)
    if values is None or not _count_fits(judge, node, name, [each.node for each in values]):
        return
    if not values or (first := values[0]).type is None:
        return
    if name in _FIRST and not _is_kind(judge, name, first, *_FIRST[name]):
        return
    if name in _FIRST_TYPES:
        put(judge, first, _place(name, 0, _FIRST_TYPES[name]))
    shape = core(first.type)
    match name:
        case "append" if isinstance(shape, Slice):
            _append(judge, shape, values, spread)
        case "copy" if isinstance(shape, Slice):
            _copy(judge, shape, values[1])
        case "delete" if isinstance(shape, Map):
            put(judge, values[1], _place(name, 1, shape.key))
        case "min" | "max" | "complex":
            _of_one_type(judge, name, values)
        case "print" | "println" | "unsafe.Sizeof" | "unsafe.Alignof":
            for each in values:
                put_anywhere(judge, each)
        case "unsafe.Offsetof" if unwrapped(first.node).type != "selector_expression":
            judge.refuse(first.node, "is not a field", "a field")
        case "unsafe.Slice" | "unsafe.String" if not first.result:
            index_value(judge, values[1].node, "A length")
        case "unsafe.Add" if of := values[1].type:
            if judge.fails(is_whole_number(judge, values[1].node, of), node):
                judge.unfit(values[1].node, of, "An offset must be", "an integer")


def _place(name: str, index: int, of: MaybeType) -> Place:
    return Place(of, lambda: f"Argument {index + 1} of {name}")


def _count_fits(judge: Judge, node: Node, name: str, arguments: list[Node]) -> bool:
    least, most = _COUNTS.get(name, (1, 1))
    count = len(arguments)
    if count >= least and (most is None or count <= most):
        return True
    bound = "" if least == most else "at least " if count < least else "at most "
    wanted = bound + counted(least if count < least else most or 0, "argument")
    closer = (node.child_by_field_name("arguments") or node).children[-1]
    message = f"{name} takes {wanted}, but is given {count or 'none'}"
    judge.fault(closer if count < least else node, message, wanted, counted(count, "argument"))
    return False


def _is_kind(
    judge: Judge, name: str, value: Value, wanted: str, test: Callable[[Type], bool]
) -> bool:
    answer = all_shapes(value.type, test)
    if judge.fails(answer, value.node):
        judge.unfit(value.node, value.type, f"{name} takes", wanted)
    return answer is YES


def _is_text(of: MaybeType) -> Answer:
    return all_shapes(of, lambda shape: basic_name(shape) == "string" or _holds_bytes(shape))


def _holds_bytes(shape: Type) -> bool:
    return isinstance(shape, Slice) and identical(shape.elem, BYTE) is not NO


def _append(judge: Judge, shape: Slice, values: list[Value], spread: bool) -> None:
    if not spread:
        for index, each in enumerate(values[1:], 1):
            put(judge, each, _place("append", index, shape.elem))
    elif len(values) != 2:
        message = "With ..., append takes a slice and one more argument"
        judge.fault(values[-1].node, message, "2 arguments", counted(len(values), "argument"))
    elif not (_holds_bytes(shape) and _is_text(values[1].type)):
        put(judge, values[1], _place("append", 1, Slice(shape.elem)))


def _copy(judge: Judge, shape: Slice, source: Value) -> None:
    found = shapes(source.type)
    if found is None or (_holds_bytes(shape) and _is_text(source.type)):
        return
    if judge.fails(every(identical(each, Slice(shape.elem)) for each in found), source.node):
        message = f"Argument 2 of copy must be {WANTED}, but {judge.quote(source.node)} is {GIVEN}"
        judge.mismatch(source.node, message, Slice(shape.elem), source.type)


def _of_one_type(judge: Judge, name: str, values: list[Value]) -> None:
    for each in values:
        family, wanted = basics.ORDERED, "ordered values"
        if name == "complex":
            family = basics.NUMBERS if is_untyped(each.type) else basics.FLOATS
            wanted = "floating-point numbers"
        if each.type is None:
            return
        if judge.fails(is_among(each.type, family), each.node):
            judge.unfit(each.node, each.type, f"{name} takes", wanted)
            return
    anchor = next((each for each in values if not is_untyped(each.type)), values[0])
    all(matched(judge, each.node, name, anchor, each) for each in values if each is not anchor)


def _make(judge: Judge, arguments: list[Node]) -> None:
    made = judge.denoted(arguments[0])
    if made is None or not written.is_usable(judge, arguments[0]):
        return
    wanted = "a slice, a map or a channel"
    value = Value(arguments[0], made)
    if not _is_kind(
        judge, "make", value, wanted, lambda shape: isinstance(shape, Slice | Map | Chan)
    ):
        return
    is_slice = isinstance(core(made), Slice)
    if len(arguments) == (1 if is_slice else 3):
        wanted = "a length" if is_slice else "at most one size"
        judge.fault(arguments[0], f"Making {judge.show(made)} takes {wanted}", wanted)
        return
    sizes = [index_value(judge, each, "A size") for each in arguments[1:]]
    if len(sizes) == 2 and sizes[0] is not None and sizes[1] is not None and sizes[0] > sizes[1]:
        judge.fault(arguments[1], "The length is greater than the capacity")


def _new(judge: Judge, arguments: list[Node]) -> None:
    if judge.checker.evaluate(arguments[0]).is_type:
        written.is_usable(judge, arguments[0])
    else:
        put_anywhere(judge, Value(arguments[0], judge.value(arguments[0], may_be_generic=True)))
