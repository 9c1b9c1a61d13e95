"""Finds the types that a doc's signatures name, so that a page can link each to its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError
from godocent.base.model.docs import Entry, PackageDoc, SymbolDoc, TypeLink
from godocent.base.model.views import Related, Relations
from godocent.features.docs import lookup
from godocent.golang.syntax.fragment import Fragment
from godocent.golang.types.packages import File, Package, Symbol, likely_names
from godocent.project.loader import Loader, Session
from godocent.project.workspace import Project

Doc = TypeVar("Doc", PackageDoc, SymbolDoc, Relations)

_FIELD = "field "


class TypeLinks:
    """Only pages ask: hovers, tools and the terminal have no use for the work."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader

    def added(self, project: Project, doc: Doc, budget: Budget) -> Doc:
        """Return a doc with its `type_links`, or as it is if its package cannot be read again."""
        session = self._loader.session(project, budget)
        with suppress(GodocentError):
            if isinstance(doc, Relations):
                return replace(
                    doc,
                    producers=_related(session, doc.producers),
                    consumers=_related(session, doc.consumers),
                )
            version = None if doc.origin.pinned else doc.origin.version
            if isinstance(doc, PackageDoc):
                package = session.package(doc.path, version)
                return replace(doc, symbols=_entries(session, package, doc.symbols))
            return _symbol(session, session.package(doc.package, version), doc)
        return doc


def _symbol(session: Session, package: Package, doc: SymbolDoc) -> SymbolDoc:
    return replace(
        doc,
        type_links=_links(session, package, doc.name, doc.declaration),
        methods=tuple(_symbol(session, package, each) for each in doc.methods),
        related=_entries(session, package, doc.related),
    )


def _entries(session: Session, package: Package, listed: Iterable[Entry]) -> tuple[Entry, ...]:
    """An index names a type's members without their signatures."""
    return tuple(
        each
        if each.kind in ("type", "method")
        else replace(each, type_links=_links(session, package, each.name, each.signature))
        for each in listed
    )


def _related(session: Session, listed: Iterable[Related]) -> tuple[Related, ...]:
    return tuple(
        replace(e, type_links=_links(session, session.package(e.package), e.name, e.signature))
        for e in listed
    )


def _links(session: Session, package: Package, name: str, text: str) -> tuple[TypeLink, ...]:
    found = lookup.find_exactly(session, package, name)
    return tuple(_types_in(text, found.symbol)) if found else ()


def _types_in(text: str, symbol: Symbol) -> Iterator[TypeLink]:
    """Yield the declared types in a symbol's printed declaration, but not its own name."""
    parameters = _type_parameters(symbol)
    for start, end in _type_names(text):
        qualifier, _, name = text[start:end].rpartition(".")
        if qualifier:
            path = _import_path(symbol.file, qualifier)
        else:
            path = None if name in parameters else _declaring(symbol.file, name)
        if path:
            yield TypeLink(start, end, path, name)


def _type_names(text: str) -> Iterator[tuple[int, int]]:
    """Yield where the grammar wants a type's name: `Header Header` has a field and a type."""
    is_field = text.startswith(_FIELD)
    before, after = ("type _ struct{", "}") if is_field else ("", "")
    source = (before + text.removeprefix(_FIELD) + after).encode(errors="replace")
    shift = len(_FIELD) - len(before) if is_field else 0
    fragment = Fragment(source)
    for node in fragment.walk(fragment.root):
        if node.type not in ("type_identifier", "qualified_type"):
            continue
        parent = fragment.parent(node)
        if parent and parent.child_by_field_name("name") == node:
            continue  # The name that is declared, or the end of a qualified one.
        start = len(source[: node.start_byte].decode()) + shift
        yield start, start + len(fragment.text(node))


def _type_parameters(symbol: Symbol) -> set[str]:
    decl = symbol.decl
    declared = (*decl.type_params, *(symbol.owner.decl.type_params if symbol.owner else ()))
    return {each.name for each in declared} | set(
        decl.receiver.type_params if decl.receiver else ()
    )


def _declaring(file: File, name: str) -> str | None:
    package = file.package
    if package.may_declare(name):
        return package.path if name[0].isupper() or lookup.shows_private(package) else None
    dotted = name[0].isupper() and any(spec.alias == "." for spec in file.header.imports)
    found = file.lookup(name) if dotted else None
    return found.package.path if isinstance(found, Symbol) else None


def _import_path(file: File, qualifier: str) -> str | None:
    """Where one import alone has a telling path, spare the page the download of its module."""
    imports = file.header.imports
    paths = [spec.path for spec in imports if spec.alias == qualifier] or [
        spec.path for spec in imports if not spec.alias and qualifier in likely_names(spec.path)
    ]
    if len(paths) != 1:
        found = file.import_named(qualifier)
        paths = [found.path] if found else []
    return next((path for path in paths if path != "C"), None)
