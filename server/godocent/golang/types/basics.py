"""Go's basic types, by family."""

from __future__ import annotations

from godocent.golang.types.bound import Basic, Type

UNSAFE_POINTER = "unsafe.Pointer"
# As on a 64-bit system: a constant that is too large there is too large everywhere.
SIGNED_BITS = {"int": 64, "int8": 8, "int16": 16, "int32": 32, "rune": 32, "int64": 64}
UNSIGNED_BITS = {
    "uint": 64,
    "uintptr": 64,
    "uint8": 8,
    "byte": 8,
    "uint16": 16,
    "uint32": 32,
    "uint64": 64,
}

BOOLEANS = frozenset({"bool"})
STRINGS = frozenset({"string"})
BYTES = frozenset({"byte", "uint8"})
RUNES = frozenset({"rune", "int32"})
INTEGERS = frozenset(SIGNED_BITS | UNSIGNED_BITS)
FLOATS = frozenset({"float32", "float64"})
COMPLEXES = frozenset({"complex64", "complex128"})
REALS = INTEGERS | FLOATS
NUMBERS = REALS | COMPLEXES
ORDERED = REALS | STRINGS
CONSTANT_FAMILIES = (NUMBERS, STRINGS, BOOLEANS)

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")

_SYNONYMS = {"byte": "uint8", "rune": "int32"}


def basic_name(shape: Type | None) -> str:
    """Return the name of a basic type, or of an untyped value's default; else nothing."""
    return shape.name if isinstance(shape, Basic) else ""


def same_basic(one: str, other: str) -> bool:
    return one == other or _SYNONYMS.get(one, one) == _SYNONYMS.get(other, other)


def same_family(one: str, other: str) -> bool:
    """Tell whether a constant of one type can be one of the other, if its value allows."""
    return any(one in family and other in family for family in CONSTANT_FAMILIES)
