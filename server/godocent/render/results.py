"""The JSON shapes of the documentation tools. The terminal's --json prints the same."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from godocent.base.model.docs import (
    Entry,
    ExampleDoc,
    Location,
    PackageDoc,
    PackageExamples,
    SymbolDoc,
    Usage,
)
from godocent.base.model.modules import ModuleVersions
from godocent.base.model.origin import Origin
from godocent.render import comment
from godocent.render.examples import example_title
from godocent.render.origins import versioned

# Longer lists may run past the first page, so their names are also given in one line.
NAMED_FROM = 8
MAX_GUIDES = 12


_BODY = re.compile(r" \{\n|\n\n//")


class Result(msgspec.Struct, rename="camel", omit_defaults=True, kw_only=True):
    """A field with no default is always sent."""


class Described(Result, kw_only=True):
    module: str
    version: str | None
    pinned: bool
    replacement: str | None = None
    partial: bool = False
    verified: bool | None = None
    notes: tuple[str, ...] = ()


class ExampleResult(Result, kw_only=True):
    name: str
    symbol: str
    documentation: str = ""
    code: str
    output: str
    unordered: bool = False


class UsageResult(Result, kw_only=True):
    origin: str
    code: str


class EntryResult(Result, kw_only=True):
    name: str
    signature: str
    synopsis: str = ""
    deprecated: bool = False


class MethodResult(Result, kw_only=True):
    name: str
    signature: str
    documentation: str
    receiver: str
    declared_as: str = ""
    deprecated: bool = False
    added_in: str = ""


class PackageResult(Described, kw_only=True):
    name: str
    import_path: str
    synopsis: str
    deprecated: str = ""
    availability: str = ""
    added_in: str = ""
    overview: str
    names: str = ""
    symbols: list[EntryResult]
    subdirectories: tuple[str, ...]
    guides: str = ""
    imports: tuple[str, ...]
    readme: str


class SymbolResult(Described, kw_only=True):
    name: str
    kind: str
    package_path: str
    signature: str
    location: str | None
    declared_as: str = ""
    deprecated: str = ""
    availability: str = ""
    added_in: str = ""
    documentation: str
    definition: str | None = None
    method_names: str = ""
    constructors: tuple[EntryResult, ...] = ()
    methods: list[MethodResult] | None = None
    values: tuple[EntryResult, ...] = ()
    examples: list[ExampleResult]
    usages: tuple[UsageResult, ...] = ()


class ExamplesResult(Described, kw_only=True):
    import_path: str
    examples: list[ExampleResult]
    usages: tuple[UsageResult, ...] = ()


class VersionResult(Result, kw_only=True):
    version: str
    timestamp: str | None
    retracted: str | None = None


class VersionsResult(Result, kw_only=True):
    path: str
    latest: str | None
    pinned_version: str | None = None
    newer_major: str | None = None
    deprecated: str | None = None
    stale: bool = False
    versions: list[VersionResult]


def described(origin: Origin) -> dict[str, Any]:
    """Return the fields of `Described`."""
    return {
        "module": origin.module,
        "version": origin.version,
        "pinned": origin.pinned,
        "replacement": origin.replacement,
        "partial": origin.source == "pkgsite",
        "verified": origin.verified,
        "notes": origin.notes,
    }


def place(location: Location | None) -> str | None:
    return f"{location.path}:{location.position.line + 1}" if location else None


def doc_result(doc: PackageDoc | SymbolDoc) -> PackageResult | SymbolResult:
    return package_result(doc) if isinstance(doc, PackageDoc) else symbol_result(doc)


def package_result(doc: PackageDoc) -> PackageResult:
    listed = [each for each in doc.symbols if each.kind != "method"]
    first = {name: at for at, name in enumerate(doc.way_in)}
    folded = {each.name for each in listed if doc.is_folded(each.name)}
    listed.sort(key=lambda e: (first.get(e.name, len(first)), e.name in folded, e.deprecated))
    major = [each.name for each in listed if each.kind in ("func", "type") and not each.deprecated]
    major = [name for name in major if name not in folded]
    major[len(first) : len(first)] = (f"{each.prefix}…({each.size})" for each in doc.families)
    slugs = ", ".join(doc.guides[:MAX_GUIDES]) + ", …" * (len(doc.guides) > MAX_GUIDES)
    source = versioned(doc.origin, doc.origin.module)
    return PackageResult(
        **described(doc.origin),
        name=doc.name,
        import_path=doc.path,
        synopsis=doc.synopsis,
        deprecated=doc.deprecated,
        availability=doc.availability,
        added_in=doc.added_in,
        overview=comment.markdown(doc.doc),
        names=" ".join(major) if len(listed) > 2 * NAMED_FROM else "",
        symbols=[*_entries(listed)],
        subdirectories=doc.subdirectories,
        guides=f'get_guide with source "{source}" has: {slugs}' if slugs else "",
        imports=doc.imports,
        readme=doc.readme,
    )


def brief_result(doc: PackageDoc | SymbolDoc) -> PackageResult | SymbolResult:
    """Leave out what would crowd the other answers of a batch off the page."""
    if isinstance(doc, PackageDoc):
        return package_result(msgspec.structs.replace(doc, readme=""))
    return symbol_result(msgspec.structs.replace(doc, usages=()))


def type_result(doc: SymbolDoc) -> SymbolResult:
    """Give the keys of a type, whatever kind of symbol was found."""
    return symbol_result(doc, as_type=True)


def symbol_result(doc: SymbolDoc, *, as_type: bool = False) -> SymbolResult:
    is_type = doc.kind == "type"
    names = [each.name.rpartition(".")[2] for each in doc.methods]
    return SymbolResult(
        **described(doc.origin),
        name=doc.name,
        kind=doc.kind,
        package_path=doc.package,
        signature=_BODY.split(doc.declaration)[0] if is_type else doc.declaration,
        location=place(doc.location),
        declared_as=doc.declared_as,
        deprecated=doc.deprecated,
        availability=doc.availability,
        added_in=doc.added_in,
        documentation=comment.markdown(doc.doc),
        definition=doc.declaration if is_type or as_type else None,
        method_names=" ".join(names) if len(names) > NAMED_FROM // 2 else "",
        constructors=_entries(each for each in doc.related if each.kind == "func"),
        methods=[*map(_method, names, doc.methods)] if is_type or as_type else None,
        values=_entries(each for each in doc.related if each.kind != "func"),
        examples=_examples(doc.examples),
        usages=_usages(doc.usages),
    )


def examples_result(doc: PackageExamples) -> ExamplesResult:
    return ExamplesResult(
        **described(doc.origin),
        import_path=doc.path,
        examples=_examples(doc.examples),
        usages=_usages(doc.usages),
    )


def versions_result(listed: ModuleVersions, times: Mapping[str, str]) -> VersionsResult:
    return VersionsResult(
        path=listed.path,
        latest=listed.latest,
        pinned_version=listed.pinned,
        newer_major=listed.newer_major or None,
        deprecated=listed.deprecated or None,
        stale=listed.stale,
        versions=[
            VersionResult(version=v.version, timestamp=times.get(v.version), retracted=v.retracted)
            for v in listed.versions
        ],
    )


def dated_count(max_chars: int, page: int) -> int | None:
    """Return how many of the newest versions can show up to a page. Each date costs a request."""
    return (
        max_chars * page // len('{"version":"v1.0.0","timestamp":"2020-01-01T00:00:00Z"}') or None
    )


def _method(name: str, doc: SymbolDoc) -> MethodResult:
    return MethodResult(
        name=name,
        signature=doc.declaration,
        documentation=comment.markdown(doc.doc),
        receiver=doc.receiver,
        declared_as=doc.declared_as,
        deprecated=bool(doc.deprecated),
        added_in=doc.added_in,
    )


def _entries(entries: Iterable[Entry]) -> tuple[EntryResult, ...]:
    return tuple(
        EntryResult(
            name=e.name, signature=e.signature, synopsis=e.synopsis, deprecated=e.deprecated
        )
        for e in entries
    )


def _examples(examples: Iterable[ExampleDoc]) -> list[ExampleResult]:
    return [
        ExampleResult(
            name="Example" + each.example.name,
            symbol=example_title(each),
            documentation=each.example.doc,
            code=each.example.code,
            output=each.example.output,
            unordered=each.example.unordered,
        )
        for each in examples
    ]


def _usages(usages: Iterable[Usage]) -> tuple[UsageResult, ...]:
    return tuple(
        UsageResult(origin=f"{each.origin}:{each.line}", code=each.code) for each in usages
    )
