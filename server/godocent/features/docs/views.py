"""Answers the next question about a target: its gist, members, source, kin or past."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from godocent.base.budget import Budget
from godocent.base.errors import InvalidInput, NotFound
from godocent.base.model.declarations import StructOf, is_exported
from godocent.base.model.docs import Entry, PackageDoc, SymbolDoc
from godocent.base.model.history import History
from godocent.base.model.views import Brief, Relations, Signatures, Source, Viewed, checked_view
from godocent.features.docs import packages, symbols, timeline
from godocent.features.docs.lookup import Found
from godocent.features.docs.service import NoSymbol, Reference
from godocent.golang.syntax.lexical import decode
from godocent.golang.types.binding import declared_type
from godocent.golang.types.bound import Named, Pointer, Signature, Slice, actual
from godocent.golang.types.expressions import type_of
from godocent.golang.types.members import all_members
from godocent.golang.types.packages import Package, Symbol
from godocent.project.loader import Loader, Session
from godocent.project.workspace import Project

if TYPE_CHECKING:
    from godocent.features.docs.relations.service import RelationFinder

SHORT_STRUCT_FIELDS = 8
_OPTION_OR_RESULT = re.compile(r"(?:Options?|Opts|Config|Params|Settings|Input|Output|Result)$")
_DECLARATIONS = ("type_spec", "type_alias", "var_spec", "field_declaration", "method_elem")


class Views:
    def __init__(
        self, loader: Loader, reference: Reference, relations: Callable[[], RelationFinder]
    ) -> None:
        self._loader = loader
        self._reference = reference
        self._relations = relations

    def view(
        self, project: Project, text: str, view: str, budget: Budget, folder: str = "."
    ) -> Viewed:
        """Answer one of VIEWS for a target that is written as `Reference.doc` takes it."""
        view = checked_view(view)
        if view == "full":
            return self._reference.doc(project, text, budget, folder)
        session = self._loader.session(project, budget)
        if view == "history":
            return self._history(session, text, folder)
        subject = self._reference.locate(session, text, folder, private=view == "source")
        if view == "brief" and isinstance(subject, Package):
            return _brief(self._reference.doc(project, text, budget, folder))
        if view == "signatures":
            return _signatures(session, subject)
        if isinstance(subject, Package):
            raise InvalidInput(
                f"{subject.path} is a package, and the view {view} is of one declaration",
                "Name one; the view signatures lists them.",
            )
        if view == "brief":
            return _brief(symbols.full(session, subject, used=False), *_structs(session, subject))
        doc = symbols.summary(session, subject, brief=True)
        if view == "source":
            return Source(doc, _source(subject.symbol))
        if doc.kind != "type":
            raise InvalidInput(f"{doc.name} is a {doc.kind}, and only types have relations")
        return self._relations().relations(session, subject.symbol, doc)

    def glance(
        self, project: Project, text: str, limit: int, budget: Budget
    ) -> tuple[Relations | None, History]:
        """Return what is known of a symbol with no wait for the index or for a download."""
        session = self._loader.session(project, budget)
        subject = self._reference.locate(session, text)
        if isinstance(subject, Package):
            return None, timeline.history(session, subject, download=False)
        package, name, symbol, _ = subject
        history = timeline.history(session, package, name, download=False)
        if symbol.decl.kind != "type":
            return None, history
        doc = symbols.summary(session, subject, brief=True)
        return self._relations().relations(session, symbol, doc, limit, wait=False), history

    def _history(self, session: Session, text: str, folder: str) -> History:
        try:
            subject = self._reference.locate(session, text, folder)
        except NoSymbol as error:  # Another version may have it.
            if error.sought and (found := timeline.history(session, *error.sought)).events:
                return found
            raise
        if isinstance(subject, Package):
            return timeline.history(session, subject)
        return timeline.history(session, subject.package, subject.name)


def _brief(doc: PackageDoc | SymbolDoc, *structs: SymbolDoc) -> Brief:
    bare = replace(doc, examples=(), usages=())
    if isinstance(bare, PackageDoc):
        return Brief(replace(bare, readme="" if bare.doc else bare.readme), len(doc.examples))
    methods = tuple(replace(each, doc=()) for each in bare.methods)
    return Brief(replace(bare, methods=methods), len(doc.examples), structs)


def _structs(session: Session, found: Found) -> Iterator[SymbolDoc]:
    """Yield the short option and result structs that a function's signature mentions."""
    signature = actual(type_of(found.symbol)) if found.symbol.decl.kind != "type" else None
    if not isinstance(signature, Signature):
        return
    mentioned = {}
    for each in (*signature.params, *signature.results):
        of = actual(each.type)
        while isinstance(of, Pointer | Slice):
            of = actual(of.elem)
        if isinstance(of, Named) and _OPTION_OR_RESULT.search(of.symbol.name):
            mentioned[of.symbol.full_name] = of.symbol
    for symbol in mentioned.values():
        if isinstance(shape := symbol.decl.type, StructOf):
            count = sum(is_exported(field.name) for field in shape.fields)
            if 0 < count <= SHORT_STRUCT_FIELDS:
                doc = symbols.summary(
                    session, Found(symbol.package, symbol.name, symbol), brief=True
                )
                yield replace(doc, doc=())


def _signatures(session: Session, subject: Package | Found) -> Signatures:
    if isinstance(subject, Package):
        return Signatures(packages.summary(session, subject), tuple(packages.index_of(subject)))
    symbol = subject.symbol
    entries: list[Entry] = [symbols.entry(symbol)]
    if symbol.decl.kind == "type":
        members = [each.symbol for each in all_members(declared_type(symbol, symbol.scope)).found]
        fields = [each for each in members if each.decl.kind == "field"]
        entries += symbols.related_to(subject.package, subject.name)
        entries += (symbols.entry(e, subject.name) for e in [*fields, *symbols.methods_of(symbol)])
    return Signatures(symbols.summary(session, subject, brief=True), tuple(entries))


def _source(symbol: Symbol) -> str:
    """A constant comes with its group, whose order and first line may give it its value."""
    from godocent.golang.syntax.cursor import node_at
    from godocent.golang.types.targets import checker_at

    if symbol.package.origin.source == "pkgsite":
        raise NotFound(f"the source of {symbol.package.path} cannot be had, only its docs")
    lines, position = symbol.file.source.split(b"\n"), symbol.decl.position
    offset = sum(map(len, lines[: position.line])) + position.line + position.utf8
    fragment = checker_at(symbol.file, offset).fragment
    node = node_at(fragment, offset)
    while node and (parent := fragment.parent(node)) and parent.type != "source_file":
        if node.type in _DECLARATIONS:
            break
        node = parent
    first = last = position.line
    if node:
        first, last = fragment.line + node.start_point[0], fragment.line + node.end_point[0]
    while first and lines[first - 1].lstrip().startswith(b"//"):
        first -= 1
    return textwrap.dedent(decode(b"\n".join(lines[first : last + 1])))
