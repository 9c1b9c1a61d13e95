"""Writes a symbol's declaration the way its reader wants to see it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from godocent.base.model.declarations import Decl, InterfaceOf, StructOf, TypeName, is_exported
from godocent.golang.types.binding import declared_type
from godocent.golang.types.members import all_members
from godocent.golang.types.packages import Symbol

BRIEF_MEMBERS = 12
MAX_VALUE_CHARS = 200
_LINE_COMMENT = re.compile(r"\s*//.*")
_LITERAL = re.compile(r"""-?\d[\w.]*|"(?:[^"\\]|\\.)*"|`[^`]*`|'(?:[^'\\]|\\.)*'|true|false""")


def declaration(symbol: Symbol, *, brief: bool = False, private: bool = False) -> str:
    """Return the declaration as Go. A brief type has few members and none of their comments."""
    decl = symbol.decl
    if decl.kind in ("const", "var"):
        return _value(symbol)
    if decl.kind == "type" and isinstance(decl.type, StructOf | InterfaceOf):
        return _with_members(symbol, brief, private)
    return _head(symbol)


def whole_type(symbol: Symbol, *, private: bool = False) -> str:
    """Return a type's declaration with the fields that no other page shows as they are here."""
    text, written = declaration(symbol, private=private), symbol.decl.type
    of = declared_type(symbol, symbol.scope)
    fields = [each for each in all_members(of).found if each.symbol.decl.kind == "field"]
    if isinstance(written, StructOf):
        hidden = [
            each.symbol
            for each in fields
            if each.depth and not (each.symbol.owner and is_exported(each.symbol.owner.name))
        ]
        if not hidden or private:
            return text
        lines = ["", "// From unexported embedded structs:", "", *_field_lines(symbol, hidden)]
        return text.removesuffix("}") + _indented(lines) + "\n}"
    own = [each.symbol for each in fields if not each.depth]
    if not isinstance(written, TypeName) or not own or not (written.args or _is_hidden(written)):
        return text
    return f"{text}\n\n// Its fields:\nstruct {{\n{_indented(_field_lines(symbol, own))}\n}}"


def _is_hidden(name: TypeName) -> bool:
    return not is_exported(name.name)


def _field_lines(holder: Symbol, fields: list[Symbol]) -> list[str]:
    """Type arguments take the place of their parameters."""
    from godocent.golang.types.expressions import type_of
    from godocent.golang.types.printing import type_text

    def spelt(field: Symbol) -> Decl:
        is_generic = field.owner is not None and field.owner.decl.type_params
        text = type_text(type_of(field), holder.package.path) if is_generic else None
        return replace(field.decl, text=text) if text else field.decl

    return list(_member_lines([spelt(each) for each in fields], comments=True))


def _indented(lines: list[str]) -> str:
    return "\n".join(f"\t{line}".rstrip() for line in "\n".join(lines).split("\n"))


def one_line(symbol: Symbol) -> str:
    """Return the declaration on one line, from what is written alone."""
    decl = symbol.decl
    text = _head(symbol)
    if decl.kind in ("const", "var") and decl.value and not decl.value.repeated:
        short = decl.value.result < 0 and 0 < len(decl.value.text) <= 60
        text += f" = {decl.value.text}" if short and "\n" not in decl.value.text else ""
    if "\n" not in text:
        return text
    lines = filter(None, (_LINE_COMMENT.sub("", line).strip() for line in text.split("\n")))
    joined = "".join(line + (" " if line[-1] in ",([{|" else "; ") for line in lines)
    return re.sub(r"(?<=[(\[]) |[,;] (?=[)\]])|;(?= \})|; $", "", joined)


def _head(symbol: Symbol) -> str:
    decl = symbol.decl
    match decl.kind:
        case "field":
            named = decl.text if decl.embedded else f"{decl.name} {decl.text}"
            return f"field {named} {decl.tag}".rstrip()
        case "method" if decl.receiver is None:
            return f"func ({symbol.owner.decl.name if symbol.owner else 'interface'}) {decl.text}"
        case "typeparam":
            return f"type {decl.name} {decl.text}".rstrip() + " // type parameter"
        case "const" | "var":
            return f"{decl.kind} {decl.name} {decl.text}".rstrip()
    return decl.text


def _value(symbol: Symbol) -> str:
    # Only values need inference, and with it the parser.
    from godocent.golang.types.bound import is_untyped
    from godocent.golang.types.expressions import type_of
    from godocent.golang.types.printing import type_text

    decl, text = symbol.decl, _head(symbol)
    if not decl.text and not is_untyped(type_of(symbol)):
        text = f"{text} {type_text(type_of(symbol), symbol.package.path) or ''}".rstrip()
    value = decl.value
    if (
        value is None
        or value.result >= 0
        or not value.text
        or (symbol.local and decl.kind == "var")
    ):
        return text
    computed = _computed(symbol) if decl.kind == "const" and not is_literal(value.text) else ""
    if value.repeated or value.text == "iota":
        return f"{text} = {computed}" if computed else text
    if len(value.text) > MAX_VALUE_CHARS:
        return text
    return f"{text} = {value.text}" + (f" // {computed}" if computed else "")


def is_literal(value: str) -> bool:
    return bool(_LITERAL.fullmatch(value))


def _computed(symbol: Symbol) -> str:
    from godocent.golang.types.constants import constant_value

    value = constant_value(symbol)
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int) and abs(value) < 2**128 else ""


def _with_members(symbol: Symbol, brief: bool, private: bool) -> str:
    decl, shape = symbol.decl, symbol.decl.type
    assert isinstance(shape, StructOf | InterfaceOf)
    members = shape.fields if isinstance(shape, StructOf) else shape.methods
    noun = "field" if isinstance(shape, StructOf) else "method"
    shown = [each for each in members if private or is_exported(each.name)]
    left_out = len(shown) - BRIEF_MEMBERS if brief and len(shown) > BRIEF_MEMBERS + 1 else 0
    lines = list(shape.embeds_text) if isinstance(shape, InterfaceOf) else []
    lines += _member_lines(shown[: len(shown) - left_out], comments=not brief)
    if left_out:
        lines.append(f"// … {left_out} more {noun}s")
    elif len(shown) < len(members):
        lines.append(f"// Has unexported {noun}s.")
    if not lines:
        return decl.text + "{}"
    return f"{decl.text} {{\n{_indented(lines)}\n}}"


def _member_lines(members: Sequence[Decl], comments: bool) -> Iterator[str]:
    rows = [_row(list(same)) for _, same in groupby(members, _written_together)]
    runs: list[list[tuple[Decl, str, str]]] = []
    for row in rows:
        if not runs or (comments and row[0].doc):
            runs.append([])
        runs[-1].append(row)
    for index, run in enumerate(runs):
        if index:
            yield ""
        if comments and run[0][0].doc:
            yield from (f"// {line}".rstrip() for line in run[0][0].doc.split("\n"))
        width = max(len(names) for _, names, _ in run)
        for decl, names, rest in run:
            line = f"{names.ljust(width)} {rest}" if names else rest
            yield (
                f"{line} // {' '.join(decl.comment.split())}" if comments and decl.comment else line
            )


def _written_together(decl: Decl) -> tuple[int, str]:
    return decl.position.line, decl.text


def _row(decls: list[Decl]) -> tuple[Decl, str, str]:
    first = decls[0]
    named = first.kind == "field" and not first.embedded
    names = ", ".join(each.name for each in decls) if named else ""
    return first, names, f"{first.text} {first.tag}".rstrip()
