"""Symbol search: which modules a project's search covers, and waiting for their index."""

from __future__ import annotations

import threading
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache, TTLCache

from godocent.base.budget import BackgroundBudget, Budget, Loads, Requests
from godocent.base.errors import InvalidInput, NotFound, Pending
from godocent.base.model.origin import ModuleSource
from godocent.base.model.search import Skipped, SymbolHits
from godocent.base.pool import Pool
from godocent.features.search.index import Snapshot, SymbolIndex
from godocent.features.search.indexer import IndexPlan, shelve, wanted_of
from godocent.features.search.meaning import Meanings
from godocent.features.search.query import check_query
from godocent.features.search.ranking import best
from godocent.features.search.scope import Member, Scope
from godocent.project import names, scan
from godocent.project.indexing import RETRY_SECONDS, Covered, Indexing, Survey, modules_of
from godocent.project.loader import Loader, Session
from godocent.project.workspace import Project

PICKER_WAIT = 0.1  # Seconds; enough to take in an edit.
ROUNDS = 3  # Files that never stop changing must not keep a search from ending.
MODULES_AT_ONCE = 8  # So that a few giants leave room for the others.


class _Search(NamedTuple):
    session: Session
    covered: tuple[Covered, ...]
    query: str
    limit: int
    is_kept: bool  # True if only the first module is asked for.


class SymbolSearch:
    def __init__(self, loader: Loader, requests: Requests) -> None:
        self._loader = loader
        self._requests = requests
        self._index = SymbolIndex(loader.settings.cache_dir)
        self._pool = Pool()
        self._indexing = Indexing(
            loader,
            requests,
            "the search index",
            self._index_module,
            MODULES_AT_ONCE,
            partial(self._index.retrying, self._index.compact),
        )
        self._meanings = Meanings(loader.settings.cache_dir, self._index, self._pool)
        self._loads = Loads()
        self._lock = threading.Lock()
        self._scopes: LRUCache[tuple[Member, ...], Scope] = LRUCache(2)
        self._imports: TTLCache[str, Collection[str]] = TTLCache(4, RETRY_SECONDS)
        self._surveys: TTLCache[object, tuple[Survey, list[IndexPlan]]] = TTLCache(4, RETRY_SECONDS)
        self._reporting: set[str] = set()

    def close(self) -> None:
        self._indexing.close()
        self._pool.close()
        self._index.database.close()

    def symbols(
        self,
        project: Project,
        query: str,
        limit: int,
        budget: Budget,
        wait: bool = True,
        *,
        module: str | None = None,
        patience: float | None = None,
    ) -> SymbolHits:
        """Rank what the project can call, or one `module` of it. One that cannot be had is named.

        Raises Pending if the budget ends before the index is ready. Without `wait`, or after
        `patience` seconds, the answer is from what is indexed so far, and the indexing goes on.
        """
        check_query(query, limit, may_be_empty=not wait)
        session = self._loader.session(project, budget)
        module = (module or "").strip()
        search = _Search(session, _covered(session, module), query, limit, bool(module))
        insists = wait and patience is None
        waiting = budget if insists else self._brief_wait(project, budget, patience)
        for _ in range(ROUNDS if wait else 1):
            if found := self._index.retrying(partial(self._answer, search, False)):
                break
            try:
                self._indexing.catch_up(project, search.covered, waiting)
                self._reporting.discard(project.key)
            except Pending:
                if insists:
                    raise
                break
        found = found or self._index.retrying(partial(self._answer, search, True))
        assert found
        hits, scope = found
        if hits.partial and insists:
            raise Pending("the search index")
        if hits.partial or not self._meanings.is_behind(scope):
            return hits
        try:
            work = partial(self._embed, scope)
            self._loads.run(scope, "the index of meanings", work, budget if insists else Budget(0))
        except Pending:
            return SymbolHits(hits.hits, True, hits.skipped)
        return (self._index.retrying(partial(self._answer, search, True)) or found)[0]

    def index_module(self, project: Project, module: ModuleSource, budget: Budget) -> None:
        self._indexing.index(project, module, budget)

    def _index_module(self, project: Project, module: ModuleSource, budget: Budget) -> None:
        plan = wanted_of(self._loader, project, module)
        plan = plan._replace(pool=self._pool, imported=self._imported(project))
        self._index.retrying(lambda: shelve(self._index, self._loader, project, plan, budget))

    def _embed(self, scope: Scope, own: Budget) -> None:
        self._meanings.catch_up(scope, BackgroundBudget(self._requests, own.report))

    def _imported(self, project: Project) -> Collection[str]:
        """It only orders the work, so it may be a little out of date."""
        with self._lock:
            known = self._imports.get(project.key)
        if known is None:
            session = self._loader.session(project, Budget().disk_only())
            folders = scan.project_packages(session) if project.mains else ()
            known = {each.path for folder in folders for each in scan.imports_of(session, folder)}
            with self._lock:
                self._imports[project.key] = known
        return known

    def _brief_wait(self, project: Project, budget: Budget, patience: float | None) -> Budget:
        if patience is not None:
            return budget.within(patience)
        # A picker asks at every key press, and one progress report is enough.
        is_first = project.key not in self._reporting
        self._reporting.add(project.key)
        return Budget(PICKER_WAIT, budget.report if is_first else None)

    def _answer(self, search: _Search, last: bool) -> tuple[SymbolHits, Scope] | None:
        """Return None if the index is behind, unless this is the `last` try."""
        project = search.session.project
        survey, plans = self._survey(search)
        with self._index.reading() as snapshot:
            shelves = snapshot.shelves(each.key for each in plans)
            behind = bool(survey.pending) or not all(
                each.key in shelves and each.is_met(snapshot, shelves[each.key].complete)
                for each in plans
            )
            if behind and not last:
                return None
            members = tuple(
                Member(key, shelves[key].edition, module.origin, _is_indirect(project, module))
                for module, key, *_ in plans
                if key in shelves
            )
            scope = part = self._scope(snapshot, members)
            if search.is_kept:
                part = scope.of_modules({search.covered[0].path})
            closeness = self._meanings.closeness(snapshot, scope)
            hits = best(snapshot, part, search.query, search.limit, closeness)
        self._index.note_use(shelves)
        skipped = tuple(Skipped(path, str(error)) for path, error in survey.failed.items())
        return SymbolHits(hits, behind, skipped), scope

    def _survey(self, search: _Search) -> tuple[Survey, list[IndexPlan]]:
        """Where a module version was found holds for a while; what can change is looked at anew."""
        project = search.session.project
        with self._lock:
            known = self._surveys.get((project, search.covered))
        if known is None:
            survey = self._indexing.survey(search.session, search.covered)
            known = survey, [wanted_of(self._loader, project, each) for each in survey.modules]
            if not (survey.pending or survey.failed):
                with self._lock:
                    self._surveys[project, search.covered] = known
            return known
        renewed = partial(wanted_of, self._loader, project)
        return known[0], [
            each if each.stamps is None else renewed(each.module) for each in known[1]
        ]

    def _scope(self, snapshot: Snapshot, members: tuple[Member, ...]) -> Scope:
        with self._lock:
            if members not in self._scopes:
                self._scopes[members] = Scope(snapshot, members)
            return self._scopes[members]


def _covered(session: Session, module: str) -> tuple[Covered, ...]:
    """A module that is asked for comes first. The project's own code tells what it calls."""
    project, everything = session.project, modules_of(session.project)
    if not module:
        return everything
    known = [each.path for each in everything]
    owner = names.module_of(module, known)
    is_short = not owner and names.is_short(module)
    named = names.modules_named(session, module) if is_short else [*filter(None, [owner])]
    if not named:
        raise NotFound(f"the project does not require {module!r}", "Name a module of go.mod.")
    if len(named) > 1:
        raise InvalidInput(f"{module!r} may mean {' or '.join(named)}", "Give the whole path.")
    mains = (main.path for main in project.mains if main.path)
    return tuple(map(Covered, dict.fromkeys([*named, *mains])))


def _is_indirect(project: Project, module: ModuleSource) -> bool:
    required = project.requirements.get(module.origin.module)
    return required is not None and not required.direct
