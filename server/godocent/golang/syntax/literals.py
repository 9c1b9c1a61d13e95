"""The values of Go's number, rune and string literals."""

from __future__ import annotations

import codecs
import re
from fractions import Fraction

Value = bool | int | Fraction | bytes

_ESCAPE = re.compile(rb"\\(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|x[0-9a-fA-F]{2}|[0-7]{3}|.)")
_HEX_FLOAT = re.compile(r"0x([0-9a-f]*)\.?([0-9a-f]*)p([+-]?\d{1,4})")


def literal_value(kind: str, text: str) -> Value | None:
    """Return None for an imaginary or malformed literal, and for a huge exponent."""
    try:
        if kind == "interpreted_string_literal":
            return _ESCAPE.sub(_unescaped, text[1:-1].encode())
        if kind == "raw_string_literal":
            return text[1:-1].encode()
        if kind == "rune_literal":
            inner = text[1:-1]
            return ord(codecs.decode(inner, "unicode_escape") if inner[0] == "\\" else inner)
        digits = text.replace("_", "").lower()
        if kind == "int_literal":
            return int(digits, 8 if digits[0] == "0" and digits.isdigit() else 0)
        if kind == "float_literal" and (parts := _HEX_FLOAT.fullmatch(digits)):
            return int(parts[1] + parts[2], 16) * Fraction(2) ** (int(parts[3]) - 4 * len(parts[2]))
        if kind == "float_literal" and not re.search(r"e[+-]?\d{4}", digits):
            return Fraction(digits)
    except (ValueError, TypeError, IndexError):
        pass
    return None


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return (
        escape[0].decode("unicode_escape").encode("utf-8" if escape[0][1] in b"uU" else "latin-1")
    )
