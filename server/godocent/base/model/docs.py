"""Documentation, ready to be rendered."""

from __future__ import annotations

import msgspec

from godocent.base.model.comment import Block
from godocent.base.model.declarations import Kind, Position
from godocent.base.model.example import Example
from godocent.base.model.origin import Origin


class Location(msgspec.Struct, frozen=True, array_like=True):
    path: str
    position: Position


class TypeLink(msgspec.Struct, frozen=True, array_like=True):
    """A type's name within a signature. Offsets count characters."""

    start: int
    end: int
    package: str
    name: str


class Entry(msgspec.Struct, frozen=True, array_like=True):
    """One line of an index."""

    name: str  # "F", "T" or "T.M".
    kind: Kind
    signature: str
    synopsis: str
    deprecated: bool
    parent: str = ""  # The type that a constructor, method, constant or variable is listed under.
    type_links: tuple[TypeLink, ...] = ()  # In `signature`.


class ExampleDoc(msgspec.Struct, frozen=True, array_like=True):
    target: str  # "F", "T", "T.M", or "" for the package.
    suffix: str
    example: Example


class Usage(msgspec.Struct, frozen=True, array_like=True):
    """A use of a symbol in prose or code that is at hand."""

    origin: str  # The file's name within its module; that of another module starts with its path.
    line: int  # From 1.
    code: str


class SymbolDoc(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A declaration of any kind."""

    package: str
    package_name: str
    name: str  # "F", "T" or "T.M".
    kind: Kind
    declaration: str
    doc: tuple[Block, ...]
    origin: Origin
    location: Location | None
    declared_in: str  # The package that holds the comment; differs for a promoted member.
    declared_as: str = ""  # For a promoted member: the symbol that declares it.
    receiver: str = ""
    local: bool = False
    deprecated: str = ""  # The whole notice.
    added_in: str = ""  # Such as "go1.21".
    availability: str = ""  # Such as "Windows only", if it does not build here.
    type_links: tuple[TypeLink, ...] = ()  # In `declaration`.
    methods: tuple[SymbolDoc, ...] = ()
    related: tuple[Entry, ...] = ()  # A type's constructors, constants and variables.
    examples: tuple[ExampleDoc, ...] = ()
    usages: tuple[Usage, ...] = ()


class Family(msgspec.Struct, frozen=True, array_like=True):
    """The many names of a package that start alike."""

    prefix: str
    size: int


class PackageDoc(msgspec.Struct, frozen=True, kw_only=True):
    path: str
    name: str  # Empty for a module's root that has no Go files.
    synopsis: str
    doc: tuple[Block, ...]
    origin: Origin
    deprecated: str = ""
    added_in: str = ""
    availability: str = ""
    readme: str = ""
    subdirectories: tuple[str, ...] = ()  # The import paths of the packages below.
    imports: tuple[str, ...] = ()
    symbols: tuple[Entry, ...] = ()
    examples: tuple[ExampleDoc, ...] = ()  # Those of the package as a whole.
    guides: tuple[str, ...] = ()  # Slugs of the module's prose pages.
    usages: tuple[Usage, ...] = ()
    way_in: tuple[str, ...] = ()  # In a huge package: its constructors and most used names.
    families: tuple[Family, ...] = ()  # In a huge package: the names to fold.

    def is_folded(self, name: str) -> bool:
        return name not in self.way_in and name.startswith(tuple(f.prefix for f in self.families))


class PackageExamples(msgspec.Struct, frozen=True, kw_only=True):
    path: str
    origin: Origin
    examples: tuple[ExampleDoc, ...]
    usages: tuple[Usage, ...] = ()
