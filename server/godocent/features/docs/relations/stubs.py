"""Packages cut down to their types and methods, which the type relations read with no parser."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from godocent.base.model.declarations import (
    Decl,
    FileOutline,
    Group,
    Header,
    Import,
    InterfaceOf,
    Span,
    SpanDecls,
    StructOf,
    TypeName,
)
from godocent.base.model.origin import PackageSource
from godocent.features.docs.symbols import deprecation_of
from godocent.golang.types.packages import File, Package, Symbol


class _StubFile(msgspec.Struct, frozen=True, array_like=True, gc=False):
    name: str
    imports: msgspec.Raw
    spans: tuple[Span, ...]  # One for each type; `start` is its place in `pieces`.
    pieces: tuple[msgspec.Raw, ...]


_encode = msgspec.msgpack.encode
_files = msgspec.msgpack.Decoder(tuple[_StubFile, ...])
_imports = msgspec.msgpack.Decoder(tuple[Import, ...])
_decls = msgspec.msgpack.Decoder(tuple[Decl, ...])


def stub_of(package: Package) -> bytes:
    files = []
    for file in package.files:
        by_type: dict[str, list[Symbol]] = defaultdict(list)
        for symbol in file.symbols():
            if symbol.decl.kind in ("type", "method"):
                by_type[symbol.name.partition(".")[0]].append(symbol)
        if by_type:
            spans = (Span(at, at, 0, _names(each)) for at, each in enumerate(by_type.values()))
            pieces = (_raw([*map(_bare, each)]) for each in by_type.values())
            files.append(_StubFile(file.name, _raw(file.header.imports), (*spans,), (*pieces,)))
    return _encode(files)


class StubImporter:
    """Serves the files of stubs. An import is whatever `imported` gives: a stub or the source."""

    def __init__(self, imported: Callable[[Package, str], Package | None]) -> None:
        self._imported = imported
        self._files: dict[File, _StubFile] = {}
        self._headers: dict[File, Header] = {}

    def load(self, source: PackageSource, name: str, stub: bytes) -> Package:
        files = _files.decode(stub)
        outlines = (FileOutline(each.name, name, "", False, each.spans) for each in files)
        package = Package(source, name, outlines, self)
        self._files.update(zip(package.files, files, strict=True))
        return package

    def header(self, file: File) -> Header:
        if file not in self._headers:
            self._headers[file] = Header("", _imports.decode(self._files[file].imports), 0)
        return self._headers[file]

    def piece(self, file: File, span: Span) -> SpanDecls:
        return SpanDecls((Group(_decls.decode(self._files[file].pieces[span.start])),))

    def source(self, file: File) -> bytes:
        return b""

    def imported(self, importer: Package, path: str) -> Package | None:
        return self._imported(importer, path)


def _raw(value: object) -> msgspec.Raw:
    return msgspec.Raw(_encode(value))


def _names(symbols: list[Symbol]) -> str:
    names = [each.name for each in symbols]
    decls = (each.decl for each in symbols if each.decl.alias)
    names += [f"={each.type.name}" for each in decls if isinstance(each.type, TypeName)]
    return f" {' '.join(names)} "


def _bare(symbol: Symbol) -> Decl:
    """Keep of the text only a type's first line, and whether it is deprecated."""
    decl = symbol.decl
    if decl.kind != "type":
        return _without_text(decl)
    shape = decl.type
    if isinstance(shape, StructOf):
        shape = StructOf(tuple(map(_without_text, shape.fields)))
    elif isinstance(shape, InterfaceOf):
        shape = replace(shape, methods=tuple(map(_without_text, shape.methods)))
    return replace(decl, doc=deprecation_of(symbol), comment="", type=shape)


def _without_text(decl: Decl) -> Decl:
    return replace(decl, text="", doc="", comment="")
