"""Builds the documentation of one symbol."""

from __future__ import annotations

import re
from collections.abc import Iterable

import msgspec

from godocent.base.model.comment import Block
from godocent.base.model.declarations import Decl, FuncOf, PointerTo, SliceOf, TypeName, is_exported
from godocent.base.model.docs import Entry, Location, SymbolDoc
from godocent.features.docs import callers
from godocent.features.docs.declarations import declaration, one_line, whole_type
from godocent.features.docs.examples import examples_of
from godocent.features.docs.history import added_in
from godocent.features.docs.lookup import Found, shows_private
from godocent.features.docs.targets import std_packages
from godocent.features.docs.usages import usages_of
from godocent.golang.syntax import comments
from godocent.golang.types.binding import declared_type
from godocent.golang.types.members import all_members
from godocent.golang.types.packages import File, Package, Symbol, likely_names
from godocent.project.loader import Session

_SCALED = re.compile(r"\d+ ?\* ?(\w+)")


class FileLinks:
    """What the doc links in one file's comments can name."""

    def __init__(self, session: Session, file: File) -> None:
        self._session = session
        self.file = file

    def package(self, name: str) -> str | None:
        for spec in self.file.header.imports:
            if name == (spec.alias or likely_names(spec.path)[0]):
                return spec.path
        if name == self.file.package.name:
            return ""
        return name if name in std_packages(self._session) else None

    def has(self, name: str) -> bool:
        # The scan is enough for a link; parsing the target of each would make hovers slow.
        return self.file.package.may_declare(name.partition(".")[0])


def parsed_doc(session: Session, file: File, text: str) -> tuple[Block, ...]:
    return comments.parse(text, FileLinks(session, file))


def summary(session: Session, found: Found, *, brief: bool = False) -> SymbolDoc:
    """Describe a symbol by itself, reading nothing that merely relates to it."""
    package, name, symbol, availability = found
    decl, text = symbol.decl, symbol.doc
    minor = 0 if symbol.local else added_in(session, package, name)
    promoted = symbol.full_name != f"{package.path}.{name}"
    receiver = decl.receiver.text if decl.receiver else ""
    has_source = symbol.package.origin.source != "pkgsite"
    return SymbolDoc(
        package=package.path,
        package_name=package.name,
        name=name,
        kind=decl.kind,
        declaration=declaration(
            symbol, brief=brief, private=symbol.local or shows_private(package)
        ),
        doc=parsed_doc(session, symbol.file, text),
        origin=package.origin,
        location=Location(symbol.file.path, decl.position) if has_source else None,
        declared_in=symbol.package.path,
        declared_as=symbol.full_name if promoted else "",
        receiver=receiver or (symbol.owner.name if symbol.owner and decl.kind == "method" else ""),
        local=symbol.local,
        deprecated=deprecation_of(symbol),
        added_in=f"go1.{minor}" if minor else "",
        availability=availability,
    )


def full(session: Session, found: Found, *, used: bool = True) -> SymbolDoc:
    """Describe a symbol with its examples and, for a type, its methods and constructors.

    With `used`, also look for uses in its own module.
    """
    doc = summary(session, found)
    package, name, symbol, _ = found
    examples = examples_of(session, package, name)
    if not examples and doc.declared_as:
        examples = examples_of(session, symbol.package, symbol.name)
    usages = usages_of(session, package, symbol) if used else ()
    if used and not (usages or examples):
        usages = callers.in_tests(session, package, symbol)
    doc = msgspec.structs.replace(doc, examples=examples, usages=usages)
    if symbol.decl.kind != "type":
        return doc
    methods = [
        summary(session, Found(package, f"{name}.{method.decl.name}", method))
        for method in methods_of(symbol)
    ]
    return msgspec.structs.replace(
        doc,
        declaration=whole_type(symbol, private=symbol.local or shows_private(package)),
        methods=tuple(methods),
        related=tuple(related_to(package, name)),
    )


def related_to(package: Package, name: str) -> list[Entry]:
    """Return a type's constructors, constants and variables."""
    return in_index_order(
        entry(each, name)
        for each in package.mentioning(name)
        if is_exported(each.decl.name) and not each.decl.receiver and parent_of(each) == name
    )


def methods_of(symbol: Symbol) -> list[Symbol]:
    """Return a type's exported methods: its own by name, then the promoted ones."""
    members = all_members(declared_type(symbol, symbol.scope)).found
    methods = [each for each in members if each.symbol.decl.kind == "method"]
    methods.sort(key=lambda each: (each.depth > 0, each.symbol.decl.name))
    return [each.symbol for each in methods]


def deprecation_of(symbol: Symbol) -> str:
    """Return a symbol's own deprecation notice, or that of its whole group."""
    own = comments.deprecation(symbol.doc)
    return own or (comments.deprecation(symbol.group.doc) if symbol.group else "")


def entry(symbol: Symbol, parent: str = "") -> Entry:
    decl = symbol.decl
    own_doc = symbol.doc if decl.kind == "type" else decl.doc or decl.comment
    synopsis, deprecated = comments.synopsis(own_doc), bool(deprecation_of(symbol))
    return Entry(symbol.name, decl.kind, one_line(symbol), synopsis, deprecated, parent)


def in_index_order(entries: Iterable[Entry]) -> list[Entry]:
    """Put functions first, by name; constants and variables keep the order of the source."""
    rank = {"func": 0, "type": 1, "method": 2, "const": 3, "var": 4}
    return sorted(entries, key=lambda e: (rank[e.kind], e.name if rank[e.kind] < 3 else ""))


def _typed_sibling(decl: Decl, group: tuple[Decl, ...]) -> Decl:
    """Follow `Minute = 60 * Second` back to the constant that names the type."""
    while decl.type is None and decl.value and (scaled := _SCALED.fullmatch(decl.value.text)):
        line = decl.position.line
        earlier = (each for each in group if each.name == scaled[1] and each.position.line < line)
        if (sibling := next(earlier, None)) is None:
            break
        decl = sibling
    return decl


def parent_of(symbol: Symbol) -> str:
    """Return the exported type of its package that a declaration is listed under, if any."""
    decl = symbol.decl
    if decl.receiver:
        return decl.receiver.type_name
    if decl.kind == "type":
        return ""
    if decl.kind == "const" and decl.type is None and symbol.group:
        decl = _typed_sibling(decl, symbol.group.decls)
    written = [each.type for each in decl.type.results] if isinstance(decl.type, FuncOf) else []
    names = []
    for expr in written if decl.kind == "func" else [decl.type]:
        expr = expr.elem if isinstance(expr, SliceOf) and decl.kind == "func" else expr
        expr = expr.elem if isinstance(expr, PointerTo) else expr
        if isinstance(expr, TypeName) and not expr.qualifier and is_exported(expr.name):
            names += [expr.name] * all(each.name != expr.name for each in decl.type_params)
    return names[0] if len(names) == 1 and symbol.package.may_declare(names[0]) else ""
