"""The one facade. It wires the features together and knows no protocol.

Each feature is imported on first use, so that a command pays only for what it does.
"""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from godocent.base.background import Queue
from godocent.base.budget import BackgroundBudget, Budget, Loads, Reporter, Requests
from godocent.base.derived_cache import DerivedCache
from godocent.base.errors import GodocentError, InvalidInput
from godocent.base.model.origin import PackageSource
from godocent.base.settings import Settings
from godocent.features.cache.schedule import tidy_if_due
from godocent.golang.syntax.lexical import BOM
from godocent.project.loader import Loader
from godocent.project.locator import Locator
from godocent.project.workspace import Project as Project
from godocent.project.workspace import Workspace
from godocent.sources.trees import read_file

if TYPE_CHECKING:
    from godocent.features.cache.service import Upkeep
    from godocent.features.check.service import Review
    from godocent.features.docs.relations.service import RelationFinder
    from godocent.features.docs.service import Reference
    from godocent.features.docs.type_links import TypeLinks
    from godocent.features.docs.views import Views
    from godocent.features.editor.marks import Marker
    from godocent.features.editor.modfile import ModuleFiles
    from godocent.features.editor.service import Editor
    from godocent.features.guides.service import Guides
    from godocent.features.search.packages import PackageFinder
    from godocent.features.search.service import SymbolSearch
    from godocent.features.sync.service import Sync
    from godocent.features.upgrade.service import Upgrades
    from godocent.sources.pkgsite import Pkgsite
    from godocent.sources.vulndb import VulnDb

# One answer may need a version list, a download and a checksum, each within the request timeout.
TIMEOUTS_PER_ANSWER = 4
TIDY_SECONDS = 60


T = TypeVar("T")


class _service(cached_property[T]):
    """Built once, also when several threads ask first. After that it is a plain attribute."""

    def __get__(self, library: Any, owner: type[Any] | None = None) -> Any:
        if library is None:
            return self
        with library._building:
            return super().__get__(library, owner)


if TYPE_CHECKING:
    service = cached_property
else:
    service = _service


class Library:
    """Safe to call from any thread. Methods that may wait take a Budget."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings.load()
        self.requests = Requests()
        self.loads = Loads()
        self.workspace = Workspace(self.settings)
        fallback = self._from_pkgsite if self.settings.pkgsite_url else None
        self.locator = Locator(self.settings, self.workspace, self.loads, fallback)
        self.index = DerivedCache(self.settings.cache_dir)
        self.loader = Loader(self.workspace, self.locator, self.index)
        self._home: str | None = None
        self._queues: dict[str, Queue] = {}
        self._building = threading.RLock()

    @service
    def reference(self) -> Reference:
        from godocent.features.docs.service import Reference

        return Reference(self.loader)

    @service
    def relations(self) -> RelationFinder:
        from godocent.features.docs.relations.service import RelationFinder

        return RelationFinder(self.loader, self.requests)

    @service
    def views(self) -> Views:
        from godocent.features.docs.views import Views

        return Views(self.loader, self.reference, lambda: self.relations)

    @service
    def type_links(self) -> TypeLinks:
        from godocent.features.docs.type_links import TypeLinks

        return TypeLinks(self.loader)

    @service
    def editor(self) -> Editor:
        from godocent.features.check.notices import VulnNotices
        from godocent.features.editor.service import Editor
        from godocent.features.upgrade.notices import ChangeNotices

        advisors = [VulnNotices(self.vulndb).notices, ChangeNotices().notices]
        return Editor(self.loader, advisors, lambda: self.relations)

    @service
    def marker(self) -> Marker:
        from godocent.features.editor.marks import Marker

        return Marker(self.loader, self.review)

    @service
    def module_files(self) -> ModuleFiles:
        from godocent.features.editor.modfile import ModuleFiles

        return ModuleFiles(self.loader, self.vulndb)

    @service
    def search(self) -> SymbolSearch:
        from godocent.features.search.service import SymbolSearch

        return SymbolSearch(self.loader, self.requests)

    @service
    def package_search(self) -> PackageFinder:
        from godocent.features.search.packages import PackageFinder

        return PackageFinder(self.loader, self.pkgsite)

    @service
    def sync(self) -> Sync:
        from godocent.features.sync.service import Sync

        return Sync(self.loader, self.search, self.package_search, self.guides, self.vulndb)

    @service
    def upgrades(self) -> Upgrades:
        from godocent.features.upgrade.service import Upgrades

        return Upgrades(self.loader, self.vulndb)

    @service
    def review(self) -> Review:
        from godocent.features.check.service import Review

        return Review(self.loader, self.vulndb)

    @service
    def upkeep(self) -> Upkeep:
        from godocent.features.cache.service import Upkeep

        return Upkeep(self.loader)

    @service
    def guides(self) -> Guides:
        from godocent.features.guides.service import Guides

        return Guides(self.settings, self.locator, self.loads, self.loader, self.requests)

    @service
    def pkgsite(self) -> Pkgsite:
        from godocent.sources.pkgsite import Pkgsite

        return Pkgsite(self.settings, self.locator.replies)

    @service
    def vulndb(self) -> VulnDb:
        from godocent.sources.vulndb import VulnDb

        return VulnDb(self.settings, self.locator.replies, self.loads)

    @property
    def patience(self) -> float:
        """Seconds that a tool call or an editor's command waits for loads."""
        return self.settings.request_timeout * TIMEOUTS_PER_ANSWER

    def project(self, path: str | None = None) -> Project:
        """Return the project of a file or folder; by default the editor's, else the working one."""
        if not path:
            return self.project_of(self._home_folder())
        absolute = os.path.expanduser(path)
        if not os.path.isabs(absolute):
            absolute = os.path.join(self._home_folder(), absolute)
        absolute = os.path.normpath(absolute)
        if not os.path.exists(absolute):
            raise InvalidInput(f"{path!r} does not exist", "Give a directory of the Go project.")
        return self.workspace.project(absolute)

    def project_of(self, path: str) -> Project:
        """Return the project of an absolute path, which may be that of an unsaved file."""
        return self.workspace.project(path)

    def open_buffer(self, path: str, text: bytes) -> None:
        """Let an editor's text stand in for a file, in every request that begins from now on."""
        self.workspace.open(path, text)

    def close_buffer(self, path: str) -> None:
        self.workspace.close(path)

    def use_folders(self, folders: list[str]) -> None:
        """Follow an editor's workspace folders."""
        self.workspace.set_folders(folders)
        self._home = folders[0] if folders else None

    def file_text(self, path: str) -> bytes | None:
        """Return a file as the editor has it, else as it is on disk; None if it cannot be read."""
        text = self.workspace.buffer(path)
        try:
            return read_file(path).removeprefix(BOM) if text is None else text
        except GodocentError:
            return None

    def prefetch(self, path: str, text: bytes, budget: Budget) -> None:
        self.editor.prefetch(path, text, budget)

    def in_background(
        self,
        work: Callable[[Budget], object],
        progress: Reporter | None = None,
        queue: str = "chores",
    ) -> Budget:
        """Queue work that nobody waits for, and return the budget that cancels it.

        Each kind of work names a queue of its own, so that no kind waits behind another.
        """
        budget = BackgroundBudget(self.requests, progress)

        def job() -> None:
            budget.check()
            work(budget)

        self._queues.setdefault(queue, Queue(queue)).add(job)
        return budget

    def stay_resident(self) -> None:
        """Start what a long-running server does between requests."""
        threading.Thread(target=self._tidy_now_and_then, daemon=True).start()
        if self.settings.watch_index:
            threading.Thread(target=self._watch_index, daemon=True).start()

    def close(self) -> None:
        """Finish what must reach the disk, and let go of every database."""
        for name, built in list(vars(self).items()):
            if isinstance(vars(Library).get(name), _service) and hasattr(built, "close"):
                built.close()
        self.index.close()
        self.locator.finish()
        tidy_if_due(self.settings)

    def _home_folder(self) -> str:
        try:
            return self._home or os.getcwd()
        except OSError:
            raise InvalidInput(
                "the working folder no longer exists", "Give the project's absolute path."
            ) from None

    def _tidy_now_and_then(self) -> None:
        while True:
            time.sleep(TIDY_SECONDS)
            self.index.flush()
            self.in_background(lambda _: tidy_if_due(self.settings))

    def _watch_index(self) -> None:
        self.sync.watch(self.project, BackgroundBudget(self.requests))

    def _from_pkgsite(
        self, import_path: str, module: str | None, version: str | None, budget: Budget
    ) -> PackageSource:
        return self.pkgsite.package(import_path, module, version, budget)
