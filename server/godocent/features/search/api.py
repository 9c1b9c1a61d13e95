"""Lists the public API of a package as entries for the index."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from math import log1p

from godocent.base.model.declarations import (
    FuncOf,
    InterfaceOf,
    PointerTo,
    StructOf,
    TypeExpr,
    TypeName,
    is_exported,
)
from godocent.base.model.origin import STD, PackageSource
from godocent.features.docs.declarations import one_line
from godocent.features.search.entries import Entry, PackageEntry
from godocent.features.search.usage import Usage
from godocent.features.search.words import folded, name_terms, prose_terms, terms_of
from godocent.golang.modules.paths import folder_in
from godocent.golang.syntax.comments import deprecation, synopsis
from godocent.golang.types.packages import Package, Symbol, likely_names
from godocent.project.loader import Session, is_internal

MAX_DOC_CHARS = 1500
MAX_SHARED_DOC_CHARS = 300
MAX_SHOWN_CHARS = 400
MAX_EMBEDDING = 4
MAX_HEARD = 80
BRIEF = 25  # Terms.
FULLY_SHOWN = 30  # Mentions in examples and Markdown.

_MAY_BE_PUBLIC = re.compile(r"\*| [^a-z_= ][^ .]*(?: |\.[^a-z_])")
_UP_TO_PARAMETERS = re.compile(r"func (?:\([^()]*\) )?\w+(?:\[.*?\](?=\())?\(")
_CITED = re.compile(r"\b[A-Z]\w+")
_HOST_OR_MAJOR = re.compile(r"^[^/]*\.[^/]*/(?:x/)?|[/.]v\d+(?=/|$)")


def package_entry(package: Package, stamp: str, size: int, usage: Usage) -> PackageEntry:
    doc, path = package.doc, package.path
    elements = [package.name, *_HOST_OR_MAJOR.sub("", path).split("/")]
    words = (term for each in elements for word in name_terms(each) for term in word)
    return PackageEntry(
        path=path,
        stamp=stamp,
        name=package.name,
        synopsis=_cut(synopsis(doc)),
        availability=package.availability,
        size=size,
        place=" ".join(dict.fromkeys([folded(package.name), *words])),
        about=" ".join(dict.fromkeys(prose_terms(synopsis(doc))[1:40])),
        overview=" ".join(dict.fromkeys(prose_terms(doc[:MAX_DOC_CHARS]))),
        used=_share(usage.importers(path), usage.files),
        deprecated=bool(deprecation(doc)),
    )


def entries(session: Session, package: Package, usage: Usage) -> list[Entry]:
    public = dict(_public(session, package))
    callers = {name: usage.callers(package.path, name) for name in public}
    made = {name: _made_type(symbol) for name, symbol in public.items()}
    # Most code gets a value from a constructor, and never writes its type.
    reach = Counter(callers)
    for name, type_name in made.items():
        reach[type_name] += callers[name]
    gists = {name: prose_terms(synopsis(symbol.doc))[:30] for name, symbol in public.items()}
    usage.remarks.read_prose(package.path, package.doc)
    found = []
    for name, symbol in public.items():
        session.budget.check()
        decl, doc = symbol.decl, symbol.doc
        owner = name.rpartition(".")[0]
        first, signature = synopsis(doc), one_line(symbol)
        is_own = decl.doc or decl.comment or decl.kind == "type"
        terms = prose_terms(doc[: MAX_DOC_CHARS if is_own else MAX_SHARED_DOC_CHARS])
        summary = prose_terms(first[:MAX_SHOWN_CHARS])
        body = terms[len(summary) :]
        if not is_own and decl.name not in first:
            summary, body = [], terms
        elif summary[: len(named := prose_terms(decl.name))] == named:
            summary = summary[len(named) :]
        # Many a doc says little more than "is like Other".
        cited = dict.fromkeys(
            _CITED.findall(doc[:MAX_SHARED_DOC_CHARS])[1:] if len(terms) < BRIEF else ()
        )
        borrowed = [
            t for each in cited for t in gists.get(f"{owner}.{each}") or gists.get(each, [])
        ]
        said = usage.remarks.terms(package.path, decl.name)[:MAX_HEARD]
        takes, gives = _signature_terms(symbol, signature)
        found.append(
            Entry(
                name=name,
                kind=decl.kind,
                signature=_cut(signature),
                synopsis=_cut(first),
                deprecated=bool(deprecation(doc)),
                promoted=symbol.name != name,
                words=tuple(name_terms(decl.name)),
                owner=" ".join(dict.fromkeys([*terms_of(owner), folded(owner)])),
                summary=" ".join(summary),
                body=" ".join(body),
                context=" ".join(gists.get(owner or made[name], ())),
                heard=" ".join(dict.fromkeys([*borrowed, *said])),
                takes=takes,
                gives=gives,
                used=_share(
                    min(callers[name], reach[owner]) if owner else reach[name], usage.files
                ),
                shown=_share(usage.mentions(package.path, name), FULLY_SHOWN),
                owner_used=_share(reach[owner], usage.files) if owner else 0,
            )
        )
    return found


def _public(session: Session, package: Package) -> Iterator[tuple[str, Symbol]]:
    is_builtin = package.path == "builtin"
    symbols = [
        symbol
        for file in package.files
        for span in file.outline.spans
        if is_builtin or _MAY_BE_PUBLIC.search(span.names)
        for symbol in file.symbols_in(span)
    ]
    methods: dict[str, list[Symbol]] = {}
    for symbol in symbols:
        if receiver := symbol.decl.receiver:
            methods.setdefault(receiver.type_name, []).append(symbol)
    for symbol in symbols:
        if not symbol.decl.receiver and is_exported(symbol.name) != is_builtin:
            yield symbol.name, symbol
            if symbol.decl.kind == "type":
                for member in _members(session, symbol, methods.get(symbol.name, [])):
                    yield f"{symbol.name}.{member.decl.name}", member


def _members(session: Session, owner: Symbol, methods: list[Symbol]) -> Iterator[Symbol]:
    """Yield a type's own members, and those it gets from types that have no entry themselves."""
    level, taken = [owner], set[str]()
    for _ in range(MAX_EMBEDDING):
        members: list[Symbol] = []
        inner: list[Symbol | None] = []
        for each in level:
            shape = each.decl.type
            members += methods if each is owner else each.package.methods(each.name)
            if isinstance(shape, StructOf):
                members += (Symbol(field, each.scope, owner=each) for field in shape.fields)
                inner += (
                    _hidden(session, each, field.type) for field in shape.fields if field.embedded
                )
            elif isinstance(shape, InterfaceOf):
                members += (Symbol(method, each.scope, owner=each) for method in shape.methods)
                inner += (_hidden(session, each, embedded) for embedded in shape.embeds)
            elif each.decl.alias:
                inner.append(_hidden(session, each, shape))
        counts = Counter(member.decl.name for member in members)
        for member in members:
            name = member.decl.name
            is_plain = counts[name] == 1 and name not in taken and not member.decl.embedded
            if is_plain and is_exported(name):
                yield member
        taken.update(counts)
        level = [each for each in inner if each and each.decl.kind == "type"]


def _hidden(session: Session, user: Symbol, written: TypeExpr | None) -> Symbol | None:
    """Find a type that callers cannot name: an unexported one, or one of an internal package."""
    base = written.elem if isinstance(written, PointerTo) else written
    if not isinstance(base, TypeName):
        return None
    package = user.package
    if not base.qualifier:
        is_hidden = not is_exported(base.name) or is_internal(package.path)
        return package.lookup(base.name) if is_hidden else None
    if package.source.module.tree.key is None:
        return None  # Its stamp does not cover other packages.
    for spec in user.file.header.imports:
        if is_internal(spec.path) and base.qualifier == (spec.alias or likely_names(spec.path)[0]):
            folder = folder_in(package.origin.module, spec.path)
            if folder := spec.path if package.origin.module == STD else folder:
                source = PackageSource(spec.path, package.source.module, folder)
                return session.load(source).lookup(base.name)
    return None


def _local_name(written: TypeExpr | None) -> str:
    base = written.elem if isinstance(written, PointerTo) else written
    return base.name if isinstance(base, TypeName) and not base.qualifier else ""


def _made_type(symbol: Symbol) -> str:
    """Name the type that a function returns first, or that a constant or variable has."""
    written = symbol.decl.type
    if symbol.decl.kind == "func" and isinstance(written, FuncOf) and written.results:
        return _local_name(written.results[0].type)
    return _local_name(written) if symbol.decl.kind in ("const", "var") else ""


def _signature_terms(symbol: Symbol, signature: str) -> tuple[str, str]:
    """Return the terms of what a function takes, and of what it gives."""
    if symbol.decl.kind not in ("func", "method"):
        return "", ""
    rest = signature[:MAX_SHOWN_CHARS].replace("[]", " slice ")
    opening = _UP_TO_PARAMETERS.match(rest)
    start = end = opening.end() if opening else len(rest)
    depth = 1
    for bracket in re.finditer(r"[()]", rest[start:]):
        depth += 1 if bracket[0] == "(" else -1
        end = start + bracket.end()
        if not depth:
            break
    takes, gives = (dict.fromkeys(terms_of(part)) for part in (rest[start:end], rest[end:]))
    return " ".join(t for t in takes if len(t) > 1), " ".join(t for t in gives if len(t) > 1)


def _share(count: int, most: int) -> float:
    return round(min(1.0, log1p(count) / log1p(max(most, 20))), 3)


def _cut(text: str) -> str:
    return text if len(text) <= MAX_SHOWN_CHARS else f"{text[:MAX_SHOWN_CHARS]}…"
