"""Go declarations as written. Names in types are bound later, through their file's imports."""

from __future__ import annotations

from typing import Literal

import msgspec

Kind = Literal["func", "method", "type", "const", "var", "field", "typeparam"]
Direction = Literal["both", "send", "receive"]


class _Stored(msgspec.Struct, frozen=True, array_like=True, gc=False):
    pass


class TypeName(_Stored, frozen=True, tag=1):
    name: str
    qualifier: str = ""
    args: tuple[TypeExpr, ...] = ()


class PointerTo(_Stored, frozen=True, tag=2):
    elem: TypeExpr


class SliceOf(_Stored, frozen=True, tag=3):
    elem: TypeExpr


class ArrayOf(_Stored, frozen=True, tag=4):
    elem: TypeExpr
    length: str  # The expression, or "...".


class MapOf(_Stored, frozen=True, tag=5):
    key: TypeExpr
    elem: TypeExpr


class ChanOf(_Stored, frozen=True, tag=6):
    elem: TypeExpr
    direction: Direction


class Param(_Stored, frozen=True):
    """A parameter, a result, or a type parameter with its constraint."""

    name: str
    type: TypeExpr


class FuncOf(_Stored, frozen=True, tag=7):
    params: tuple[Param, ...]
    results: tuple[Param, ...]
    variadic: bool = False  # Then the last parameter's type is that of one element.


class StructOf(_Stored, frozen=True, tag=8):
    fields: tuple[Decl, ...]


class InterfaceOf(_Stored, frozen=True, tag=9):
    methods: tuple[Decl, ...]
    embeds: tuple[TypeExpr, ...]
    embeds_text: tuple[str, ...]


class UnionOf(_Stored, frozen=True, tag=10):
    terms: tuple[TypeExpr, ...]


class Tilde(_Stored, frozen=True, tag=11):
    elem: TypeExpr


class Unreadable(_Stored, frozen=True, tag=12):
    """A type with a syntax error, or nested past the limit."""


TypeExpr = (
    TypeName
    | PointerTo
    | SliceOf
    | ArrayOf
    | MapOf
    | ChanOf
    | FuncOf
    | StructOf
    | InterfaceOf
    | UnionOf
    | Tilde
    | Unreadable
)


class Position(_Stored, frozen=True):
    """Counts from 0. Editors want the column in either unit."""

    line: int
    utf8: int
    utf16: int


class Receiver(_Stored, frozen=True):
    type_name: str
    pointer: bool
    type_params: tuple[str, ...]
    text: str  # As written, without the parentheses: "c *Client".


class Initializer(_Stored, frozen=True):
    """What a constant or variable is set to."""

    text: str  # Valid Go; in a long variable's value, the bodies of literals are left out.
    position: Position
    result: int = -1  # Which value of a multi-value expression; -1 for a single one.
    iota: int = 0
    repeated: bool = False  # True if a constant repeats the expression above it.


class Decl(_Stored, frozen=True):
    """One declared name. Interface methods are methods with no receiver."""

    name: str
    kind: Kind
    position: Position
    # A function's whole signature; a type's line, up to the word struct or interface if it is one;
    # for a field, constant or variable, its type alone.
    text: str = ""
    doc: str = ""
    comment: str = ""  # The one that follows on the same line.
    type: TypeExpr | None = None
    type_params: tuple[Param, ...] = ()
    receiver: Receiver | None = None
    value: Initializer | None = None
    alias: bool = False
    embedded: bool = False
    tag: str = ""  # A field's tag, with its quotes.
    damaged: bool = False  # True if it is half-typed, so that its type may not be the one meant.


class Group(_Stored, frozen=True):
    """One top-level declaration. Only a parenthesised one has a doc of its own."""

    decls: tuple[Decl, ...]
    doc: str = ""


class SpanDecls(_Stored, frozen=True):
    """What one span of a file declares."""

    groups: tuple[Group, ...]
    sound: bool = True  # False if a syntax error may hide declarations.


class Span(_Stored, frozen=True):
    """A run of whole top-level declarations that can be parsed alone."""

    start: int
    end: int
    line: int
    # A superset of what it declares, as " F T T.M =T " (=T is an alias of T), or ANY_NAME.
    names: str


ANY_NAME = "*"


class FileOutline(_Stored, frozen=True):
    """What a scan without a parser tells about a file."""

    name: str
    package: str
    constraint: str
    documented: bool  # True if a comment stands right above the package clause.
    spans: tuple[Span, ...]


class Import(_Stored, frozen=True):
    path: str
    alias: str  # Empty if there is none; may be "." or "_".
    start: int  # Byte offsets of the alias and the quoted path.
    end: int


class Header(_Stored, frozen=True):
    """A file up to its last import."""

    doc: str
    imports: tuple[Import, ...]
    clause_end: int  # The byte offset after the package's name.


def is_exported(name: str) -> bool:
    return name[:1].isupper()
