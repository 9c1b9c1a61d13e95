"""Packages, files and symbols. A look-up reads only the spans that may declare the name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from godocent.base.model.declarations import (
    ANY_NAME,
    Decl,
    FileOutline,
    Group,
    Header,
    Import,
    Span,
    SpanDecls,
    TypeName,
    is_exported,
)
from godocent.base.model.origin import PackageSource
from godocent.golang.types.bound import MaybeType

BASIC_TYPES = frozenset(
    "bool byte complex64 complex128 float32 float64 int int8 int16 int32 int64 rune string "  # noqa: SIM905
    "uint uint8 uint16 uint32 uint64 uintptr".split()
)
PREDECLARED_TYPES = BASIC_TYPES | {"any", "comparable", "error"}
PREDECLARED_CONSTANTS = frozenset({"true", "false", "iota", "nil"})
PREDECLARED_FUNCTIONS = frozenset(
    "append cap clear close complex copy delete imag len make max min new panic print println "  # noqa: SIM905
    "real recover".split()
)
PREDECLARED = PREDECLARED_TYPES | PREDECLARED_CONSTANTS | PREDECLARED_FUNCTIONS
_SCANS_WORTH_AN_INDEX = 30
_MAJOR_SUFFIX = re.compile(r"[/.]v\d+$")


class Importer(Protocol):
    """Supplies what this layer cannot read by itself."""

    def header(self, file: File) -> Header: ...

    def piece(self, file: File, span: Span) -> SpanDecls: ...

    def source(self, file: File) -> bytes: ...

    def imported(self, importer: Package, path: str) -> Package | None:
        """Return None, and remember why, if the package cannot be had now."""


class Scope(Protocol):
    @property
    def file(self) -> File: ...

    def lookup(self, name: str) -> Entity | None: ...


class Symbol:
    """A declaration together with the scope that gives the names in it their meaning."""

    __slots__ = ("decl", "file", "group", "local", "memo", "owner", "scope", "type", "underlying")

    def __init__(
        self,
        decl: Decl,
        scope: Scope,
        *,
        group: Group | None = None,
        owner: Symbol | None = None,
        local: bool = False,
        type: MaybeType = None,
    ) -> None:
        self.decl = decl
        self.scope = scope
        self.file = scope.file
        self.group = group
        self.owner = owner  # For a field or method: the named type that declares it.
        self.local = local
        self.type = type  # Filled in on demand: ask `expressions.type_of`.
        self.underlying: MaybeType = None
        self.memo: dict[object, Any] | None = None  # What was worked out about it in this build.

    @property
    def package(self) -> Package:
        return self.file.package

    @property
    def name(self) -> str:
        """The name within its package: "F", "T" or "T.M"."""
        if self.owner:
            return f"{self.owner.decl.name}.{self.decl.name}"
        receiver = self.decl.receiver
        return f"{receiver.type_name}.{self.decl.name}" if receiver else self.decl.name

    @property
    def full_name(self) -> str:
        return f"{self.package.path}.{self.name}"

    @property
    def doc(self) -> str:
        """The symbol's own comments, above and after it; failing those, its group's."""
        above, after = self.decl.doc, self.decl.comment
        shared = self.group.doc if self.group else ""
        if self.decl.kind == "type":
            return above or shared or after
        return f"{above}\n\n{after}" if above and after else above or after or shared


class PackageName(NamedTuple):
    """The name that an import gives a file. `package` is None if it cannot be had."""

    path: str
    package: Package | None


class Predeclared(NamedTuple):
    name: str


Entity = Symbol | PackageName | Predeclared


class File:
    """One file of a package, and the scope of its top-level declarations."""

    def __init__(self, package: Package, outline: FileOutline) -> None:
        self.package = package
        self.outline = outline
        self.name = outline.name
        self._names: dict[str, Entity | None] = {}
        self._symbols: dict[int, list[Symbol]] = {}
        self._unsound = False

    @property
    def file(self) -> File:
        return self

    @property
    def header(self) -> Header:
        return self.package.importer.header(self)

    @property
    def source(self) -> bytes:
        return self.package.importer.source(self)

    @property
    def tree_name(self) -> str:
        """The file's name in its module's tree."""
        folder = self.package.source.folder
        return f"{folder}/{self.name}" if folder else self.name

    @property
    def path(self) -> str:
        return self.package.source.module.tree.path(self.tree_name)

    def extract(self) -> str:
        """Return `path` after making sure that an editor can open it."""
        return self.package.source.module.tree.extract(self.tree_name)

    def symbols_in(self, span: Span) -> list[Symbol]:
        symbols = self._symbols.get(span.start)
        if symbols is None:
            piece = self.package.importer.piece(self, span)
            self._unsound |= not piece.sound
            symbols = self._symbols[span.start] = [
                Symbol(decl, self, group=group) for group in piece.groups for decl in group.decls
            ]
        return symbols

    def symbols(self) -> list[Symbol]:
        return [symbol for span in self.outline.spans for symbol in self.symbols_in(span)]

    def is_sound(self) -> bool:
        """Tell whether no syntax error can be hiding a declaration. Reads the whole file."""
        self.symbols()
        return not self._unsound

    def lookup(self, name: str) -> Entity | None:
        if name not in self._names:
            self._names[name] = self._lookup(name)
        return self._names[name]

    def imported(self, spec: Import) -> PackageName:
        found = (
            None if spec.path == "C" else self.package.importer.imported(self.package, spec.path)
        )
        return PackageName(spec.path, found)

    def import_named(self, name: str) -> PackageName | None:
        """Return the import that binds a name, trying those with a telling path first."""
        return self._likely_import(name) or self._unlikely_import(name)

    def _lookup(self, name: str) -> Entity | None:
        if name == "_":
            return None
        found: Entity | None = self.package.lookup(name) or self._likely_import(name)
        if found is None and is_exported(name):
            dotted = (self.imported(spec) for spec in self.header.imports if spec.alias == ".")
            symbols = (each.package.lookup(name) for each in dotted if each.package)
            found = next(filter(None, symbols), None)
        if found is None and name in PREDECLARED:
            return Predeclared(name)
        return found or self._unlikely_import(name)

    def _likely_import(self, name: str) -> PackageName | None:
        imports = self.header.imports
        for spec in imports:
            if spec.alias == name:
                return self.imported(spec)
        absent = None
        for spec in imports:
            if not spec.alias and name in spec.path and name in likely_names(spec.path):
                found = self.imported(spec)
                if found.package is None:
                    absent = found
                elif found.package.name == name:
                    return found
        return absent

    def _unlikely_import(self, name: str) -> PackageName | None:
        for spec in self.header.imports:
            if not spec.alias:
                found = self.imported(spec)
                if found.package and found.package.name == name:
                    return found
        return None


class Package:
    """The files of one folder that are built together."""

    def __init__(
        self,
        source: PackageSource,
        name: str,
        outlines: Iterable[FileOutline],
        importer: Importer,
        availability: str = "",
    ) -> None:
        self.source = source
        self.path = source.import_path
        self.origin = source.module.origin
        self.name = name
        self.importer = importer
        self.availability = availability  # Such as "Windows only", if it does not build here.
        self.files = [File(self, outline) for outline in outlines]
        self._spans = [(span, file) for file in self.files for span in file.outline.spans]
        self._unscanned = [each for each in self._spans if each[0].names == ANY_NAME]
        self._found: dict[str, Symbol | None] = {}
        self._aliases: dict[str, list[str]] = {}

    @property
    def is_foreign_program(self) -> bool:
        """Tell whether it is another module's, and nothing can import it."""
        return self.name in ("main", "documentation") and not self.origin.main

    @property
    def span_count(self) -> int:
        """How much work it is to read the whole package."""
        return len(self._spans)

    @property
    def doc(self) -> str:
        docs = (file.header.doc for file in self.files if file.outline.documented)
        return "\n\n".join(filter(None, docs))

    def lookup(self, name: str) -> Symbol | None:
        """Find a top-level "Name", or the method "Type.Name" that is declared on that very name."""
        if name not in self._found:
            last = name.rpartition(".")[2]
            is_busy = len(self._found) > _SCANS_WORTH_AN_INDEX
            spans = self._spans_by_name.get(name, []) if is_busy else None
            candidates = self._candidates(f" {name} ", spans)
            found = (each for each in candidates if each.decl.name == last and each.name == name)
            self._found[name] = next(found, None)
        return self._found[name]

    def may_declare(self, name: str) -> bool:
        """Tell, from the scan alone where that is enough, whether `lookup` could find a name."""
        hint = f" {name} "
        return any(hint in span.names for span, _ in self._spans) or bool(self.lookup(name))

    def method(self, type_name: str, name: str) -> Symbol | None:
        found = (self.lookup(f"{each}.{name}") for each in self._receiver_names(type_name))
        return next(filter(None, found), None)

    def methods(self, type_name: str) -> list[Symbol]:
        return [
            symbol
            for name in self._receiver_names(type_name)
            for symbol in self._candidates(f" {name}.")
            if symbol.decl.receiver and symbol.decl.receiver.type_name == name
        ]

    def spans_with_methods(self, type_name: str) -> int:
        """Return how many spans `methods` would have to read."""
        return sum(f" {type_name}." in span.names for span, _ in self._spans)

    def mentioning(self, name: str) -> Iterator[Symbol]:
        """Yield the declarations of each span whose text has a name in it."""
        word = re.compile(re.escape(name.encode()) + rb"(?!\w)")
        for span, file in self._spans:
            if word.search(file.source, span.start, span.end):
                yield from file.symbols_in(span)

    def symbols(self) -> list[Symbol]:
        """Return every top-level declaration and method, in file order. Reads every span."""
        return [symbol for file in self.files for symbol in file.symbols()]

    def possible_names(self) -> set[str]:
        """Return a superset of the names of `symbols`, with next to no parsing."""
        names: set[str] = set()
        for span, file in self._spans:
            if span.names == ANY_NAME:
                names.update(symbol.name for symbol in file.symbols_in(span))
            else:
                names.update(span.names.split())
        return names

    @cached_property
    def _spans_by_name(self) -> dict[str, list[tuple[Span, File]]]:
        index = defaultdict(list)
        for each in self._spans:
            for name in each[0].names.split():
                index[name].append(each)
        return index

    def _candidates(
        self, hint: str, among: list[tuple[Span, File]] | None = None
    ) -> Iterator[Symbol]:
        for span, file in self._spans if among is None else among:
            if hint in span.names:
                yield from file.symbols_in(span)
        for span, file in self._unscanned:
            yield from file.symbols_in(span)

    def _receiver_names(self, type_name: str) -> Iterator[str]:
        """Yield the type's name, then its aliases here: a method may be declared on either."""
        yield type_name
        if type_name not in self._aliases:
            self._aliases[type_name] = []  # For a cycle of aliases.
            target = TypeName(type_name)
            decls = (symbol.decl for symbol in self._candidates(f" ={type_name} "))
            direct = [d.name for d in decls if d.alias and d.type == target]
            self._aliases[type_name] = [n for name in direct for n in self._receiver_names(name)]
        yield from self._aliases[type_name]


def likely_names(import_path: str) -> tuple[str, ...]:
    """Return the names that a package with this path usually has, the likeliest first."""
    last = _MAJOR_SUFFIX.sub("", import_path).rpartition("/")[2]
    bare = last.removeprefix("go-").removeprefix("go.").removesuffix("-go").removesuffix(".go")
    return bare.replace("-", ""), last, bare.rpartition("-")[2], import_path.rpartition("/")[2]
