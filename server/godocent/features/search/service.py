"""Symbol search: which modules a project's search covers, and waiting for their index."""

from __future__ import annotations

import threading
import time
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache

from godocent.base.budget import BackgroundBudget, Budget, Loads, Requests
from godocent.base.errors import Cancelled, GodocentError, NetworkError, Pending, Timeout
from godocent.base.model.origin import STD, ModuleSource
from godocent.base.model.search import Skipped, SymbolHits
from godocent.features.search.index import Snapshot, SymbolIndex
from godocent.features.search.indexer import IndexPlan, shelve, wanted_of
from godocent.features.search.query import check_query
from godocent.features.search.ranking import best
from godocent.features.search.scope import Member, Scope
from godocent.project.loader import Loader
from godocent.project.workspace import Project

DOWNLOADS_AHEAD = 6
PICKER_WAIT = 0.1  # Seconds; enough to take in an edit.
RETRY_SECONDS = 30.0
ROUNDS = 3  # Files that never stop changing must not keep a search from ending.


class _Survey(NamedTuple):
    wanted: list[IndexPlan]
    skipped: list[Skipped]
    pending: bool  # True if a module is still being fetched.


class SymbolSearch:
    def __init__(self, loader: Loader, requests: Requests) -> None:
        self._loader = loader
        self._requests = requests
        self._index = SymbolIndex(loader.workspace.settings.cache_dir)
        self._loads = Loads()
        self._shelving = threading.Lock()  # One at a time: more would add memory and no speed.
        self._lock = threading.Lock()
        self._scopes: LRUCache[tuple[Member, ...], Scope] = LRUCache(2)
        self._failures: LRUCache[tuple[str, str], tuple[float, str]] = LRUCache(2000)
        self._reporting: set[str] = set()

    def close(self) -> None:
        self._index.database.close()

    def symbols(
        self, project: Project, query: str, limit: int, budget: Budget, wait: bool = True
    ) -> SymbolHits:
        """Rank what the project can call. A module that cannot be had is only named.

        Raises Pending if the budget ends before the index is ready. Without `wait`, the answer is
        from what is indexed so far, and the indexing goes on.
        """
        check_query(query, limit, may_be_empty=not wait)
        rounds = ROUNDS if wait else 1
        while True:
            last = not rounds
            found = self._index.retrying(partial(self._answer, project, query, limit, last))
            if found and not (wait and found.partial):
                return found
            if found:
                raise Pending("the search index")
            rounds -= 1
            self._await_index(project, budget, wait)

    def index_module(self, project: Project, module: ModuleSource, budget: Budget) -> None:
        wanted = wanted_of(self._loader, project, module)
        with self._shelving:
            self._index.retrying(lambda: shelve(self._index, self._loader, project, wanted, budget))

    def _answer(self, project: Project, query: str, limit: int, last: bool) -> SymbolHits | None:
        """Return None if the index is behind, unless this is the `last` try."""
        survey = self._survey(project)
        with self._index.reading() as snapshot:
            shelves = snapshot.shelves(each.key for each in survey.wanted)
            behind = survey.pending or not all(
                each.key in shelves and each.is_met(snapshot, shelves[each.key].complete)
                for each in survey.wanted
            )
            if behind and not last:
                return None
            members = tuple(
                Member(key, shelves[key].edition, module.origin, _is_indirect(project, module))
                for module, key, _ in survey.wanted
                if key in shelves
            )
            hits = best(snapshot, self._scope(snapshot, members), query, limit)
        return SymbolHits(hits, behind, tuple(survey.skipped))

    def _scope(self, snapshot: Snapshot, members: tuple[Member, ...]) -> Scope:
        with self._lock:
            if members not in self._scopes:
                self._scopes[members] = Scope(snapshot, members)
            return self._scopes[members]

    def _survey(self, project: Project) -> _Survey:
        """Locate the modules without waiting. This starts the first few downloads."""
        wanted, skipped, pending = [], [], 0
        for path in _modules(project):
            if reason := self._recent_failure(project, path):
                skipped.append(Skipped(path, reason))
            elif pending < DOWNLOADS_AHEAD:
                try:
                    module = self._loader.locator.module(project, path, Budget(0))
                    wanted.append(wanted_of(self._loader, project, module))
                except Pending:
                    pending += 1
                except GodocentError as error:
                    skipped.append(Skipped(path, str(error)))
        return _Survey(wanted, skipped, pending > 0)

    def _await_index(self, project: Project, budget: Budget, wait: bool) -> None:
        key = project.key
        if not wait:  # A picker asks at every key press, and one progress report is enough.
            budget = Budget(PICKER_WAIT, None if key in self._reporting else budget.report)
            self._reporting.add(key)
        try:
            with self._requests.standing_aside():
                self._loads.run(key, "the search index", partial(self._catch_up, project), budget)
        except Pending:
            if wait:
                raise

    def _catch_up(self, project: Project, own: Budget) -> None:
        budget = BackgroundBudget(self._requests, own.report)
        locator, paths, ahead = self._loader.locator, _modules(project), DOWNLOADS_AHEAD
        try:
            for at, path in enumerate(paths):
                if self._recent_failure(project, path):
                    continue
                for later in paths[at + 1 : at + ahead]:
                    with suppress(GodocentError):
                        locator.module(project, later, Budget(0))
                try:
                    self.index_module(project, locator.module(project, path, own), budget)
                except Cancelled:
                    raise
                except GodocentError as error:
                    with self._lock:
                        self._failures[project.key, path] = time.monotonic(), str(error)
                    if isinstance(error, Timeout | NetworkError):
                        ahead = len(paths)  # In an outage, let the others fail side by side.
        finally:
            self._reporting.discard(project.key)

    def _recent_failure(self, project: Project, path: str) -> str:
        with self._lock:
            when, reason = self._failures.get((project.key, path), (0.0, ""))
        return reason if time.monotonic() - when < RETRY_SECONDS else ""


def _modules(project: Project) -> list[str]:
    """List the modules to search, in the order of their use to a first search."""
    required = sorted(project.requirements, key=lambda path: not project.requirements[path].direct)
    mains = (main.path for main in project.mains if main.path)
    return list(dict.fromkeys([STD, *mains, *required]))


def _is_indirect(project: Project, module: ModuleSource) -> bool:
    required = project.requirements.get(module.origin.module)
    return required is not None and not required.direct
