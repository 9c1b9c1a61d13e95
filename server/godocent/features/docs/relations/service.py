"""Answers for a type's relations, and keeps the index that they need up to date."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar

from cachetools import LRUCache

from godocent.base.budget import Budget, Requests
from godocent.base.english import first_few
from godocent.base.errors import GodocentError, Pending
from godocent.base.model.docs import Location, SymbolDoc
from godocent.base.model.origin import STD, ModuleSource
from godocent.base.model.views import Nearest, Related, Relations
from godocent.features.docs.relations import indexer
from godocent.features.docs.relations.fitting import type_named
from godocent.features.docs.relations.index import CODE, Reading, RelationIndex
from godocent.features.docs.relations.query import Match, Query, related_type
from godocent.features.docs.relations.scope import Scope
from godocent.golang.types.members import find_member, method_set
from godocent.golang.types.packages import Symbol
from godocent.golang.types.relations import is_interface
from godocent.project.indexing import Covered, Indexing, module_key, modules_of
from godocent.project.loader import Loader, Session
from godocent.project.workspace import Project

T = TypeVar("T")

HOVER_CANDIDATES = 24  # Each takes a fraction of a millisecond to confirm.
NAMED_GAPS = 3
ROUNDS = 2  # Files that never stop changing must not keep a question from ending.


class _Coverage(NamedTuple):
    scope: Scope
    behind: list[str]  # The modules that are not indexed as they are now.
    failed: dict[str, GodocentError]


class RelationFinder:
    def __init__(self, loader: Loader, requests: Requests) -> None:
        self._loader = loader
        self._index = RelationIndex(loader.settings.cache_dir)
        self._indexing = Indexing(loader, requests, "the index of types", self._index_module)
        self._lock = threading.Lock()
        self._scopes: LRUCache[object, Scope] = LRUCache(2)

    def close(self) -> None:
        self._indexing.close()
        self._index.database.close()

    def relations(
        self,
        session: Session,
        symbol: Symbol,
        doc: SymbolDoc,
        limit: int | None = None,
        *,
        wait: bool = True,
    ) -> Relations:
        """Wait for the index while the budget lasts, then answer from what it has."""

        def answer(query: Query, coverage: _Coverage) -> Relations:
            most = None if limit is None else limit + 1
            concrete = islice(query.implementations(query.candidates()), most)
            lists: dict[str, Sequence[Related]] = {
                "implementations": [*map(related_type, concrete)],
                "implements": [*map(related_type, query.interfaces()[:most])],
                "producers": query.uses("gives"),
                "consumers": query.uses("takes"),
            }
            first = {name: tuple(each[:limit]) for name, each in lists.items()}
            return Relations(
                doc=doc,
                implementations=first["implementations"],
                implements=first["implements"],
                producers=first["producers"],
                consumers=first["consumers"],
                more=frozenset(name for name in lists if len(lists[name]) > len(first[name])),
                gaps=(*_limits(symbol), *_gaps(query, coverage)),
                partial=bool(coverage.behind or coverage.failed or query.undecided),
            )

        return self._ask(session, symbol, answer, wait=wait)

    def nearest_implementations(self, session: Session, symbol: Symbol, limit: int) -> Nearest:
        """Answer at once from what is indexed, and index what is on disk in the background."""
        if symbol.decl.kind != "type" or not _has_methods_to_implement(symbol):
            return Nearest()

        def answer(query: Query, coverage: _Coverage) -> Nearest:
            candidates = query.candidates()
            found = [*query.implementations(candidates[:HOVER_CANDIDATES])]
            is_whole = len(candidates) <= HOVER_CANDIDATES and not coverage.behind
            return Nearest((*map(related_type, found[:limit]),), len(found[limit:]), is_whole)

        return self._ask(session, symbol, answer, wait=False)

    def implementation_places(self, session: Session, symbol: Symbol) -> tuple[Location, ...]:
        """Lead from an interface or its method to the concrete ones, and from those back."""
        is_method = symbol.decl.kind == "method"
        owner = symbol.owner if is_method else symbol
        if is_method and owner is None and symbol.decl.receiver:
            owner = symbol.package.lookup(symbol.decl.receiver.type_name)
        if owner is None or owner.decl.kind != "type":
            return ()

        def counterpart(match: Match) -> Symbol | None:
            if not is_method:
                return match.symbol
            return find_member(type_named(match.symbol), symbol.decl.name, symbol.package.path)

        def answer(query: Query, _: _Coverage) -> tuple[Location, ...]:
            is_abstract = is_interface(type_named(owner))
            found = query.implementations(query.candidates()) if is_abstract else query.interfaces()
            others = [each for each in map(counterpart, found) if each]
            # A struct that only embeds the interface leads back to where the question began.
            others = [each for each in others if each.full_name != symbol.full_name]
            places = (Location(each.file.extract(), each.decl.position) for each in others)
            return tuple(dict.fromkeys(places))

        return self._ask(session, owner, answer, wait=True, hidden=True)

    def index_module(self, project: Project, module: ModuleSource, budget: Budget) -> None:
        self._indexing.index(project, module, budget)

    def _index_module(self, project: Project, module: ModuleSource, budget: Budget) -> None:
        session = self._loader.session(project, budget.disk_only(), bulk=True)
        self._index.retrying(partial(indexer.update, self._index, session, module, budget))

    def _ask(
        self,
        session: Session,
        subject: Symbol,
        answer: Callable[[Query, _Coverage], T],
        *,
        wait: bool,
        hidden: bool = False,
    ) -> T:
        project, covered = session.project, _covered(session.project, subject)

        def attempt(last: bool) -> list[T]:
            with self._index.reading() as reading:
                coverage = self._coverage(session, reading, covered, wait)
                if coverage.behind and not last:
                    return []
                # What a candidate imports from outside the build is never worth a download.
                quiet = session.fresh(session.budget.disk_only())
                query = Query(quiet, reading, coverage.scope, subject, hidden=hidden)
                return [answer(query, coverage)]

        for _ in range(ROUNDS if wait else 0):
            if found := self._index.retrying(partial(attempt, False)):
                return found[0]
            try:
                self._indexing.catch_up(project, covered, session.budget)
            except Pending:
                break
        found = self._index.retrying(partial(attempt, True))
        if not wait:
            with suppress(Pending):
                self._indexing.catch_up(project, covered, Budget(0), fetch=False)
        return found[0]

    def _coverage(
        self, session: Session, reading: Reading, covered: Sequence[Covered], exact: bool
    ) -> _Coverage:
        """Unless `exact`, take the project's files to be as they were last indexed."""
        survey = self._indexing.survey(session, covered, fetch=False)
        modules = {module_key(session.project, each) + CODE: each for each in survey.modules}
        editions = reading.editions([*modules])
        behind = [
            module.origin.module
            for key, module in modules.items()
            if key not in editions
            or (exact and indexer.current_edition(session, module) not in (None, editions[key]))
        ]
        identity = session.project.key, tuple(editions.items())
        with self._lock:
            if identity not in self._scopes:
                indexed = {key: modules[key] for key in editions}
                self._scopes[identity] = Scope(reading, session.project, indexed)
            return _Coverage(self._scopes[identity], behind + survey.pending, survey.failed)


def _covered(project: Project, subject: Symbol) -> tuple[Covered, ...]:
    """The rest of the build knows nothing of a version that it does not use."""
    origin = subject.package.origin
    if origin.pinned or origin.main or not origin.version:
        return modules_of(project)
    own = Covered(origin.module, origin.version)
    return (own,) if origin.module == STD else (Covered(STD), own)


def _has_methods_to_implement(symbol: Symbol) -> bool:
    return is_interface(type_named(symbol)) and bool(method_set(type_named(symbol)).methods)


def _limits(symbol: Symbol) -> Iterator[str]:
    origin = symbol.package.origin
    if not (origin.pinned or origin.main) and origin.version:
        searched = "it" if origin.module == STD else "it and the standard library"
        yield f"The project does not build with this version, so the lists cover only {searched}."
    if is_interface(type_named(symbol)) and not _has_methods_to_implement(symbol):
        yield "It has no methods, so its implementations are not listed."
    if symbol.package.path == "builtin":
        yield "What gives or takes a predeclared type is not listed."


def _gaps(query: Query, coverage: _Coverage) -> Iterator[str]:
    if coverage.behind:
        behind = first_few(coverage.behind, NAMED_GAPS)
        yield f"The index is incomplete: it lacks {behind}. Ask again shortly."
    if coverage.failed:
        cause = next(iter(coverage.failed.values())).cause.rstrip(".")
        failed = first_few([*coverage.failed], NAMED_GAPS)
        yield f"The index is incomplete: {failed} could not be read ({cause})."
    if query.undecided:
        yield (
            f"Left out, because a type that decides it could not be read: "
            f"{first_few(sorted(query.undecided), NAMED_GAPS)}."
        )
