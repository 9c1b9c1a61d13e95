"""The entry point for fetching ahead of time, and for following new releases."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from godocent.base.budget import Budget, Progress
from godocent.base.errors import InvalidInput, Unavailable
from godocent.base.model.origin import STD, ModuleSource
from godocent.features.sync.popular import POPULAR
from godocent.features.sync.run import Run
from godocent.features.sync.watch import INTERVAL_SECONDS, Watcher, log
from godocent.golang.modules import paths
from godocent.sources import catalog

if TYPE_CHECKING:
    from godocent.base.model.packages import Release
    from godocent.base.model.sync import SyncReport
    from godocent.features.guides.service import Guides
    from godocent.features.search.packages import PackageFinder
    from godocent.features.search.service import SymbolSearch
    from godocent.project.loader import Loader
    from godocent.project.workspace import Project
    from godocent.sources.vulndb import VulnDb


class Sync:
    def __init__(
        self,
        loader: Loader,
        search: SymbolSearch,
        package_search: PackageFinder,
        guides: Guides,
        vulndb: VulnDb,
    ) -> None:
        self._loader = loader
        self._settings = loader.settings
        self._search = search
        self._package_search = package_search
        self._guides = guides
        self._vulndb = vulndb

    def sync(
        self, project: Project, budget: Budget, names: Sequence[str] = (), *, popular: bool = False
    ) -> SyncReport:
        """Fetch, index and keep the named modules, or with none, all that the project needs.

        What fails is named in the report, and does not stop the rest.
        """
        for name in names:
            _check_name(name)
        if not (names or popular or project.mains):
            hint = "Run it in a Go project, name modules, or add --popular."
            raise InvalidInput(f"there is no go.mod at or above {project.root}", hint)

        def index(module: ModuleSource) -> None:
            self._search.index_module(project, module, budget)
            if module.origin.module != STD:
                self._guides.index_module(module, budget)

        run = Run(self._loader, self._vulndb, index, project, budget)
        if project.mains and not names:
            run.project()
            for source in self._guides.names():
                with run.tasks.trying(f"the guide source {source}"):
                    self._guides.pages(None, source, budget)
        wanted = dict.fromkeys([*names, *(POPULAR if popular else ())])
        for done, name in enumerate(wanted):
            budget.report(Progress("Named modules", done, len(wanted), "modules"))
            with run.tasks.trying(name):
                run.module(name)
        budget.report(Progress("Named modules", finished=True))
        report = run.finish()
        self._package_search.remember(
            [each.module for each in report.modules if each.version and each.module != STD]
        )
        return report

    def check_watchable(self) -> None:
        if self._settings.index_url is None:
            raise Unavailable("GODOCENT_INDEX_URL is off", "Unset it to follow new releases.")
        if self._settings.offline:
            raise Unavailable("GODOCENT_OFFLINE is set", "Unset it to follow new releases.")

    def watch(
        self,
        project: Callable[[], Project],
        budget: Budget,
        on_release: Callable[[Release], object] | None = None,
        interval: float = INTERVAL_SECONDS,
    ) -> None:
        """Follow the module index until the budget is cancelled. Outages are waited out."""
        try:
            self.check_watchable()
        except Unavailable as error:
            log.warning("the module index is not followed: %s", error.cause)
            return
        watcher = Watcher(self._loader, self._package_search.remember, on_release or _log_release)
        watcher.run(project, budget, interval)


def _check_name(name: str) -> None:
    path, at, version = name.partition("@")
    paths.check_import_path(path)
    if at and not paths.is_standard(path):
        catalog.normalize(version)


def _log_release(release: Release) -> None:
    log.info("%s has a new version: %s", release.module, release.version)
