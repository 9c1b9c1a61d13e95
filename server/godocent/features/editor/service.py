"""Answers an editor's questions about a Go file. Code that is broken or unknown gives None."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError, Pending
from godocent.base.model.declarations import InterfaceOf, Position, is_exported
from godocent.base.model.docs import Location, PackageDoc, SymbolDoc
from godocent.base.model.editing import CallHelp, Completions, Cursor, Hover
from godocent.base.model.origin import STD
from godocent.base.model.views import Nearest
from godocent.features.docs import callers, packages, symbols
from godocent.features.docs.examples import examples_of
from godocent.features.docs.lookup import Found
from godocent.features.docs.timeline import known_since
from godocent.features.editor.at_cursor import Pointed, Subject, pointed_at, subject_of
from godocent.features.editor.calls import call_help
from godocent.features.editor.completion import Completer
from godocent.features.editor.imports import joining_edit
from godocent.features.editor.newer import NewerVersions
from godocent.golang.types.bound import Array, Chan, Map, Named, Pointer, Signature, Slice, actual
from godocent.golang.types.expressions import type_of
from godocent.golang.types.packages import File, Package, PackageName, Symbol
from godocent.golang.types.printing import type_text
from godocent.project.loader import Loader, Session

if TYPE_CHECKING:
    from godocent.features.docs.relations.service import RelationFinder

# Gives sentences about a package, or a symbol in it, from what is at hand. It must not wait.
Advisor = Callable[[Session, Package, Symbol | None], Iterable[str]]

# Listing a type's methods is not worth more parsing than this.
MAX_METHOD_SPANS = 24
MAX_PREFETCHED_SPANS = 150
MAX_IMPLEMENTATIONS = 5


class Editor:
    def __init__(
        self,
        loader: Loader,
        advisors: Sequence[Advisor] = (),
        relations: Callable[[], RelationFinder] | None = None,
    ) -> None:
        self._loader = loader
        self._relations = relations
        self._advisors = [NewerVersions().notices, *advisors]
        self._completion_lock = threading.Lock()
        self._completion: tuple[int, Completer | None] = 0, None

    def hover(self, at: Cursor, budget: Budget) -> Hover | None:
        """Describe the name at the cursor, or say which missing package keeps it unknown."""
        session, pointed = self._pointed(at, budget)
        if pointed is None:
            return None
        start, end, subject = pointed
        if subject is None or _has_unknown_type(subject):
            error = next(iter(session.missing.values()), None)
            if isinstance(error, Pending):
                return Hover(start=start, end=end, fetching=error.what)
            return Hover(start=start, end=end, problem=str(error)) if error else None
        package, symbol = (subject, None) if isinstance(subject, Package) else subject[0:3:2]
        advised = not (symbol and symbol.local)
        notices = [
            n for advisor in self._advisors if advised for n in advisor(session, package, symbol)
        ]
        nearest = Nearest()
        if self._relations and symbol and advised and isinstance(symbol.decl.type, InterfaceOf):
            nearest = self._relations().nearest_implementations(
                session, symbol, MAX_IMPLEMENTATIONS
            )
        is_dated = isinstance(subject, Found) and advised and package.origin.module != STD
        return Hover(
            start=start,
            end=end,
            since=known_since(session, package, symbol.name) if is_dated and symbol else "",
            implementations=tuple(each.label for each in nearest.shown),
            more_implementations=nearest.more,
            all_counted=nearest.is_whole,
            subject=_summary(session, subject),
            method_names=_method_names(symbol) if symbol else (),
            notices=tuple(notices),
        )

    def definition(self, at: Cursor, budget: Budget) -> Location | None:
        _, pointed = self._pointed(at, budget)
        return _place(pointed.subject if pointed else None)

    def type_definition(self, at: Cursor, budget: Budget) -> Location | None:
        """Lead to the named type of a value, of its elements, or of a function's first result."""
        _, pointed = self._pointed(at, budget)
        subject = pointed.subject if pointed else None
        return _place(_type_of(subject)) if isinstance(subject, Found) else None

    def implementations(self, at: Cursor, budget: Budget) -> tuple[Location, ...]:
        session, pointed = self._pointed(at, budget)
        subject = pointed.subject if pointed else None
        if not self._relations or not isinstance(subject, Found):
            return ()
        return self._relations().implementation_places(session, subject.symbol)

    def page(self, at: Cursor, budget: Budget) -> PackageDoc | SymbolDoc | None:
        """Document what is at the cursor in full; for a local variable, its type."""
        session, pointed = self._pointed(at, budget)
        subject = pointed.subject if pointed else None
        if isinstance(subject, Found) and subject.symbol.local:
            subject = _type_of(subject)
        if subject is None:
            if session.missing:
                raise next(iter(session.missing.values()))
            return None
        if isinstance(subject, Package):
            return packages.full(session, subject)
        return callers.with_usages(session, symbols.full(session, subject), lambda: subject)

    def call_help(self, at: Cursor, budget: Budget) -> CallHelp | None:
        with suppress(RecursionError):
            return call_help(*self._open(at, budget), at.offset)
        return None

    def completions(self, at: Cursor, budget: Budget) -> Completions | None:
        try:
            completer = Completer(*self._open(at, budget), at.offset)
        except RecursionError:
            return None
        with self._completion_lock:
            serial = self._completion[0] + 1
            self._completion = serial, completer
        waiting = any(isinstance(error, Pending) for error in completer.session.missing.values())
        candidates = tuple(completer.candidates)
        partial = completer.partial or waiting
        paths = {each.import_path for each in candidates} - {""}
        return Completions(
            serial,
            completer.start,
            candidates,
            partial,
            completer.in_import,
            completer.finished,
            {path: joining_edit(completer.file, path) for path in paths},
        )

    def candidate_doc(
        self, serial: int, index: int, budget: Budget
    ) -> SymbolDoc | PackageDoc | None:
        """Document one candidate of the latest completion list."""
        with self._completion_lock:
            latest, completer = self._completion
            if completer is None or serial != latest or not 0 <= index < len(completer.entities):
                return None
            session, file, entity = completer.session, completer.file, completer.entities[index]
            session.resume(budget)
            if isinstance(entity, PackageName):
                entity = PackageName(entity.path, session.imported(file.package, entity.path))
            subject = subject_of(entity, file)
            return _summary(session, subject) if subject else None

    def prefetch(self, path: str, text: bytes, budget: Budget) -> None:
        """Fetch and read what a file imports, so that the first question about it is quick."""
        at = Cursor(path, text, 0)
        session, file = self._open(at, budget)
        for spec in file.header.imports:
            budget.check()
            with suppress(GodocentError):  # With no time to wait, this only starts the downloads.
                session.find_import(file.package.source, spec.path, budget.no_wait())
        imported = [
            each.package for each in map(file.imported, file.header.imports) if each.package
        ]
        for package in imported:
            for advisor in self._advisors:
                budget.check()
                list(advisor(session, package, None))
        for package in imported:
            if package.span_count <= MAX_PREFETCHED_SPANS and package.source.module.tree.key:
                # A session of its own, so that one package at a time is held in memory.
                session.fresh().load(package.source).symbols()

    def _open(self, at: Cursor, budget: Budget) -> tuple[Session, File]:
        return self._loader.open(at.path, budget, at.text)

    def _pointed(self, at: Cursor, budget: Budget) -> tuple[Session, Pointed | None]:
        session, file = self._open(at, budget)
        with suppress(RecursionError):  # An expression nested thousands deep.
            return session, pointed_at(session, file, at.offset)
        return session, None


def _place(subject: Subject | None) -> Location | None:
    if isinstance(subject, Found):
        file, position = subject.symbol.file, subject.symbol.decl.position
    elif subject and subject.files:
        file = max(subject.files, key=lambda each: each.outline.documented)
        position = Position(file.source.count(b"\n", 0, file.header.clause_end), 0, 0)
    else:
        return None
    return None if file.package.origin.source == "pkgsite" else Location(file.extract(), position)


def _type_of(subject: Found) -> Subject | None:
    if subject.symbol.decl.kind == "type":
        return subject
    found = actual(type_of(subject.symbol))
    if isinstance(found, Signature) and found.results:
        found = actual(found.results[0].type)
    while isinstance(found, Pointer | Slice | Array | Map | Chan):
        found = actual(found.elem)
    return subject_of(found.symbol, subject.symbol.file) if isinstance(found, Named) else None


def _has_unknown_type(subject: Subject) -> bool:
    """A local's hover is its type, so without one there is nothing to say."""
    if isinstance(subject, Package) or not subject.symbol.local or subject.symbol.decl.text:
        return False
    return type_text(type_of(subject.symbol), "") is None


def _summary(session: Session, subject: Subject) -> SymbolDoc | PackageDoc:
    doc: SymbolDoc | PackageDoc
    if isinstance(subject, Package):
        doc, package, name = packages.summary(session, subject), subject, ""
    else:
        doc, package, name = (
            symbols.summary(session, subject, brief=True),
            subject.package,
            subject.name,
        )
        if subject.symbol.local or not is_exported(name):
            return doc
    return msgspec.structs.replace(doc, examples=examples_of(session, package, name))


def _method_names(symbol: Symbol) -> tuple[str, ...]:
    decl = symbol.decl
    if decl.kind != "type" or symbol.package.spans_with_methods(decl.name) > MAX_METHOD_SPANS:
        return ()
    names = {each.decl.name for each in symbol.package.methods(decl.name) if not symbol.local}
    return tuple(sorted(filter(is_exported, names)))
