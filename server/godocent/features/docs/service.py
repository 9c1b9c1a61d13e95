"""Answers questions about a package or a symbol that is given by name."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

import msgspec

from godocent.base.budget import Budget
from godocent.base.errors import (
    GodocentError,
    InvalidInput,
    NotFound,
    ParseError,
    Unavailable,
)
from godocent.base.model.docs import PackageDoc, PackageExamples, SymbolDoc
from godocent.base.model.modules import ModuleVersions
from godocent.base.model.origin import STD, Origin, PackageSource
from godocent.features.docs import callers, lookup, targets
from godocent.features.docs.lookup import Found
from godocent.features.docs.targets import Target
from godocent.golang.types.packages import Package, likely_names
from godocent.project.loader import Loader, Session, is_internal
from godocent.project.workspace import Project

T = TypeVar("T")
Doc = TypeVar("Doc", PackageDoc, PackageExamples, SymbolDoc)

MAX_COMPLETIONS = 500
MAX_UNREAD = 3


class Reference:
    target = staticmethod(targets.target_from)

    def __init__(self, loader: Loader) -> None:
        self._loader = loader

    def doc(
        self, project: Project, text: str, budget: Budget, folder: str = "."
    ) -> PackageDoc | SymbolDoc:
        """Document a typed target. If no reading of it exists, raise the likeliest's error.

        A target such as "./store" starts from `folder`.
        """
        return _first_reading(
            project,
            text,
            folder,
            lambda each: (self.symbol if each.name else self.package)(project, each, budget),
        )

    def locate(
        self, session: Session, text: str, folder: str = ".", *, private: bool = False
    ) -> Package | Found:
        """Find what `doc` would describe. With `private`, an unexported name will do too."""

        def find(target: Target) -> Package | Found:
            if not target.name:
                return session.load(next(self.sources(session, target)))
            return self._first_source(
                session, target, lambda source: _found(session, source, target.name, private)
            )

        return _first_reading(session.project, text, folder, find)

    def package(self, project: Project, target: Target, budget: Budget) -> PackageDoc:
        session = self._loader.session(project, budget)
        source = next(self.sources(session, target))

        def build() -> PackageDoc:
            from godocent.features.docs import packages  # A remembered answer needs none of it.

            outlines = session.outlines(source)
            if outlines and not any(each.package for each in outlines):
                where = source.module.tree.path(source.folder)
                raise ParseError(f"no Go file in {where} starts with a package clause")
            return packages.full(session, session.load(source))

        return self._remembered(session, source, "", PackageDoc, build)

    def examples(self, project: Project, target: Target, budget: Budget) -> PackageExamples:
        session = self._loader.session(project, budget)
        source = next(self.sources(session, target))

        def build() -> PackageExamples:
            from godocent.features.docs.examples import examples_of
            from godocent.features.docs.usages import usages_of

            package = session.load(source)
            return PackageExamples(
                path=package.path,
                origin=package.origin,
                examples=examples_of(session, package, None),
                usages=usages_of(session, package, None),
            )

        return self._remembered(session, source, "", PackageExamples, build)

    def symbol(self, project: Project, target: Target, budget: Budget) -> SymbolDoc:
        session = self._loader.session(project, budget)
        return self._first_source(
            session, target, lambda source: self._symbol_in(session, source, target.name)
        )

    def versions(
        self, project: Project, package: str, dated: int | None, budget: Budget
    ) -> tuple[ModuleVersions, dict[str, str]]:
        """List a module's versions, with the times of the `dated` newest (None: of all)."""
        session = self._loader.session(project, budget)
        path = targets.target_from(package, "", None).package
        if targets.is_short(path) and path != STD:
            path = next(targets.expansions(session, path), path)
        listed = session.versions(path)
        wanted = [each.version for each in listed.versions[:dated]]
        wanted += [each for each in (listed.pinned, listed.latest) if each and each not in wanted]
        return listed, session.times(listed.path, wanted)

    def standing(self, project: Project, text: str, budget: Budget) -> tuple[Origin, str | None]:
        """Return where a target's docs come from, and its module's latest version if known."""
        origin = self.doc(project, text, budget).origin
        with suppress(GodocentError):
            if origin.version:
                return origin, self._loader.session(project, budget).latest(origin.module)
        return origin, None

    def complete(self, project: Project, prefix: str, budget: Budget) -> list[str]:
        """Return the targets that begin with a text: packages, or after a dot, their symbols."""
        session = self._loader.session(project, budget)
        paths = targets.importable(session)
        found = [path for path in paths if path.startswith(prefix) and not is_internal(path)]
        found += [
            name for path in paths if prefix and (name := likely_names(path)[0]).startswith(prefix)
        ]
        folder, slash, last = prefix.rpartition("/")
        for cut in (index for index, letter in enumerate(last) if letter == "."):
            path, typed = folder + slash + last[:cut], last[cut + 1 :]
            if path in paths or (path and targets.is_short(path)):
                with suppress(NotFound, InvalidInput):
                    names = lookup.names_like(
                        session.load(next(self.sources(session, Target(path)))), typed
                    )
                    found += (f"{path}.{name}" for name in names)
        return list(dict.fromkeys(found))[:MAX_COMPLETIONS]

    def sources(self, session: Session, target: Target) -> Iterator[PackageSource]:
        """Yield each package that a target may mean. Raises rather than yield none."""
        project = session.project
        path, version = target.package, target.version
        if targets.is_folder(path):
            if "\0" in path:
                raise InvalidInput(f"{path!r} is not a folder's name")
            source = session.find_file(os.path.normpath(os.path.join(project.folder, path, "_.go")))
            if not session.go_files(source):
                raise NotFound(
                    f"there are no Go files in {path}", "Name a package by its import path."
                )
            yield self._source(session, source.import_path, version) if version else source
            return
        errors: list[GodocentError] = []
        seen: set[str] = set()
        for expanded in targets.expansions(session, path) if targets.is_short(path) else ():
            if expanded not in seen:
                seen.add(expanded)
                try:
                    yield self._source(session, expanded, version)
                except NotFound as error:
                    errors.append(error)
        if not seen:
            yield self._source(session, path, version)
        elif len(errors) == len(seen):
            raise errors[0]

    def _source(self, session: Session, path: str, version: str | None) -> PackageSource:
        project = session.project
        try:
            return session.find_package(path, version)
        except Unavailable:
            raise
        except NotFound as error:
            if not targets.is_short(path):
                with suppress(NotFound, InvalidInput):  # A module's root may have no Go files.
                    module = session.find_module(path, version)
                    return PackageSource(path, module, "")
            known = [*targets.std_packages(session), *project.requirements]
            owners = [each for each in project.requirements if path.startswith(f"{each}/")]
            known += [each for owner in owners for each in targets.module_packages(session, owner)]
            near = [] if path in known else lookup.nearest(path, known, 3, cutoff=0.8)
            hint = f"Did you mean {', '.join(near)}?" if near else error.hint
            raise NotFound(error.cause, " ".join([hint, *project.problems[:1]])) from error

    def _first_source(
        self, session: Session, target: Target, answer: Callable[[PackageSource], T]
    ) -> T:
        """Of the packages that a short form may mean, the first that has the symbol answers."""
        tried = []
        for source in self.sources(session, target):
            with suppress(NoSymbol):
                return answer(source)
            tried.append(source)
        raise self._no_symbol(session, session.load(tried[0]), target)

    def _symbol_in(self, session: Session, source: PackageSource, name: str) -> SymbolDoc:
        def build() -> SymbolDoc:
            from godocent.features.docs import symbols

            return symbols.full(session, _found(session, source, name))

        doc = self._remembered(session, source, name, SymbolDoc, build)
        # These change with the project, so they are no part of what is remembered.
        return callers.with_usages(session, doc, lambda: _found(session, source, name))

    def _remembered(
        self,
        session: Session,
        source: PackageSource,
        name: str,
        kind: type[Doc],
        build: Callable[[], Doc],
    ) -> Doc:
        """Build an answer, or recall it if nothing that it came from can have changed."""
        tree, origin = source.module.tree, source.module.origin
        key = f"{kind.__name__} {tree.key} {source.import_path} {name}"
        context = session.context
        stamp = repr((session.project.key, tree.path(""), origin, context.goos, context.goarch))
        stamp += repr((context.cgo, sorted(context.tags), context.go_minor))
        if tree.key is not None and (known := session.recall(key, stamp, kind)):
            return known
        session.volatile = False
        with session.deriving():
            answer = build()
        if notes := _caveats(session, source):
            noted = msgspec.structs.replace(origin, notes=origin.notes + notes)
            answer = msgspec.structs.replace(answer, origin=noted)
        if tree.key is not None and not session.volatile and not session.missing:
            session.remember(key, stamp, answer)
        return answer

    def _no_symbol(self, session: Session, package: Package, target: Target) -> GodocentError:
        from godocent.features.docs.replacements import Advisor, hint

        name, origin = target.name, package.origin
        where = f"{package.path}@{origin.version}" if origin.version else package.path
        owner = name.rpartition(".")[0]
        if session.missing and owner and package.lookup(owner):
            return next(iter(session.missing.values()))  # It may be promoted from there.
        unread = [
            *session.project.problems[:1],
            *(f"{what} could not be read: {why.cause}." for what, why in session.missing.items()),
        ]
        hints = [*unread[:MAX_UNREAD], hint(Advisor(session).missing(package, name))]
        pinned = (
            ", the version that this project builds with"
            if origin.pinned and origin.version
            else ""
        )
        error = NoSymbol(f"{name} is not in {where}{pinned}", " ".join(filter(None, hints)))
        error.sought = package, name
        return error


class NoSymbol(NotFound):
    """The package exists, but does not have the name."""

    sought: tuple[Package, str] | None = None


def _first_reading(project: Project, text: str, folder: str, answer: Callable[[Target], T]) -> T:
    errors = []
    for target in targets.readings(text):
        if targets.is_folder(target.package):
            within = os.path.join(project.folder, folder, target.package)
            target = target._replace(package=os.path.normpath(within))
        try:
            return answer(target)
        except (NotFound, InvalidInput) as error:
            errors.append(error)
    raise next((each for each in errors if isinstance(each, NoSymbol)), errors[0])


def _found(session: Session, source: PackageSource, name: str, private: bool = False) -> Found:
    package = session.load(source)
    for each in dict.fromkeys([name, name.removeprefix(f"{package.name}.")]):
        hidden = lookup.here(package, each, private=True) if private else None
        if found := hidden or lookup.find(session, package, each):
            if found.symbol.package.origin.source == "download":
                with suppress(GodocentError):  # So that `location` can be opened.
                    found.symbol.file.extract()
            return found
    raise NoSymbol(name)


def _caveats(session: Session, source: PackageSource) -> tuple[str, ...]:
    notes = [
        f"Incomplete: {what} could not be read ({e.cause})." for what, e in session.missing.items()
    ]
    origin = source.module.origin
    if not origin.pinned:
        majors = (p for p in session.project.requirements if p.rpartition("/v")[0] == origin.module)
        notes += [
            f"This project uses {path} instead."
            for path in majors
            if path.rpartition("/v")[2].isdigit()
        ]
    return tuple(notes)
