"""The types that indexing, slicing, ranging and the built-in functions give."""

from __future__ import annotations

from godocent.golang.types.binding import core, type_terms
from godocent.golang.types.bound import (
    ANY,
    BYTE,
    INT,
    RUNE,
    Array,
    Basic,
    Chan,
    Map,
    MaybeType,
    Pointer,
    Signature,
    Slice,
    Tuple,
    Type,
    TypeParam,
    actual,
    common_type,
    default_type,
    is_untyped,
)

GENERIC_UNSAFE = ("unsafe.Slice", "unsafe.SliceData")
_NUMERIC_PARTS = {"complex64": "float32", "complex128": "float64"}


def element(of: MaybeType) -> MaybeType:
    if isinstance(param := actual(of), TypeParam):  # All its types have the same elements.
        of = next((term.type for term in type_terms(param.constraint)), None)
    shape = past_array_pointer(of)
    if isinstance(shape, Slice | Array | Map):
        return shape.elem
    return BYTE if _is_string(shape) else None


def sliced(of: MaybeType) -> MaybeType:
    shape = past_array_pointer(of)
    return Slice(shape.elem) if isinstance(shape, Array) else default_type(of)


def shifted(of: MaybeType) -> MaybeType:
    found = actual(of)
    is_fraction = isinstance(found, Basic) and found.untyped and found.name != "rune"
    return Basic("int", untyped=True) if is_fraction else found


def range_types(of: MaybeType) -> tuple[MaybeType, MaybeType]:
    shape = past_array_pointer(of)
    match shape:
        case Slice() | Array():
            return INT, shape.elem
        case Map():
            return shape.key, shape.elem
        case Chan():
            return shape.elem, None
        case Basic():
            return (INT, RUNE) if _is_string(shape) else (default_type(of), None)
        case Signature(params=(callback,)) if isinstance(each := core(callback.type), Signature):
            yielded = [param.type for param in each.params] + [None, None]
            return yielded[0], yielded[1]
    return None, None


def builtin_result(name: str, args: list[MaybeType]) -> MaybeType:
    first = args[0] if args else None
    match name:
        case "len" | "cap" | "copy":
            return INT
        case "append" | "make":
            return first
        case "new":
            return Pointer(default_type(first))
        case "min" | "max":
            return common_type(args)
        case "clear" | "close" | "delete" | "panic" | "print" | "println":
            return Tuple(())
        case "recover":
            return ANY
        case "real" | "imag" | "complex":
            return _numeric_result(name, common_type(args))
        case "unsafe.Slice" if isinstance(pointer := core(first), Pointer):
            return Slice(pointer.elem)
        case "unsafe.SliceData":
            return Pointer(element(first))
    return None


def _numeric_result(name: str, operand: Type | None) -> MaybeType:
    if is_untyped(operand):
        return Basic("complex128" if name == "complex" else "float64", untyped=True)
    shape = core(operand)
    for whole, part in _NUMERIC_PARTS.items():
        if isinstance(shape, Basic) and shape.name == (part if name == "complex" else whole):
            return Basic(whole if name == "complex" else part)
    return None


def past_array_pointer(of: MaybeType) -> Type | None:
    shape = core(of)
    if isinstance(shape, Pointer) and isinstance(array := core(shape.elem), Array):
        return array
    return shape


def _is_string(shape: Type | None) -> bool:
    return isinstance(shape, Basic) and shape.name == "string"
