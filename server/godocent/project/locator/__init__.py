"""Which source is read: from an import path or a file to a folder of one module version.

Slow work runs as shared loads, so any method with a budget may raise Pending; what is on disk
is answered without waiting.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress

from godocent.base.budget import Budget, Loads
from godocent.base.errors import NotFound, ParseError, Pending
from godocent.base.loads import Attempts
from godocent.base.model.modules import BuildList, ModuleVersions
from godocent.base.model.origin import STD, ModuleSource, PackageSource
from godocent.base.settings import Settings
from godocent.golang.modules import paths, releases
from godocent.golang.modules.gomod import GoMod
from godocent.project.locator import standard
from godocent.project.locator.history import History
from godocent.project.locator.imports import Fallback, Imports
from godocent.project.locator.packages import OUTAGES, Packages, amended
from godocent.project.locator.placement import Placement
from godocent.project.workspace import Project, Workspace
from godocent.project.workspace.project import CMD
from godocent.sources import catalog
from godocent.sources.downloads import Downloads
from godocent.sources.http import Http
from godocent.sources.http_cache import HttpCache

__all__ = ["Fallback", "Locator"]


class Locator:
    def __init__(
        self,
        settings: Settings,
        workspace: Workspace,
        loads: Loads,
        fallback: Fallback | None = None,
    ) -> None:
        attempts = Attempts(loads)
        self.http = Http(settings)
        self.replies = HttpCache(settings, self.http, attempts)
        self._settings = settings
        self._downloads = downloads = Downloads(
            settings, self.http, attempts, workspace.own_cache, workspace.requires
        )
        self._catalog = catalog.Catalog(settings, downloads, self.replies)
        self._standard = standard.StandardLibrary(settings, downloads, self._catalog)
        self._packages = Packages(workspace, downloads, self._catalog, attempts)
        self._placement = Placement(workspace, self._packages, downloads)
        self._history = History(downloads, self._catalog, attempts)
        self._imports = Imports(
            workspace, self._packages, self._standard, downloads, attempts, fallback
        )

    def package(
        self, project: Project, import_path: str, budget: Budget, *, version: str | None = None
    ) -> PackageSource:
        """Find a package at a version; with none, at the pinned one, else at the latest."""
        return self._imports.package(project, import_path, budget, version or None)

    def imported(
        self, project: Project, importer: PackageSource | None, import_path: str, budget: Budget
    ) -> PackageSource:
        """Find the package that an import statement means. This never falls to the latest."""
        return self._imports.imported(project, importer, import_path, budget)

    def of_file(self, project: Project, path: str) -> PackageSource:
        """Return the package that a file on disk belongs to, without the network."""
        return self._placement.package(self._imports.selector(project), path)

    def module(
        self, project: Project, module_path: str, budget: Budget, *, version: str | None = None
    ) -> ModuleSource:
        """Find a module, or "std", at a version; with none, as `package` would."""
        paths.check_import_path(module_path)
        if module_path == STD:
            return self._imports.standard(project, version or None, budget)
        if module_path == CMD and project.goroot and not version:
            library = standard.installed(project.goroot, pinned=project.toolchain is None)
            return ModuleSource(amended(library, module=CMD).origin, project.goroot.tree(CMD))
        selector = self._imports.selector(project)
        if not version:
            if main := project.main(module_path):
                return self._packages.main(main)
            if choice := selector.select(module_path, budget):
                entry = project.vendor.modules.get(module_path) if project.vendor else None
                if entry and project.vendor and entry in project.vendor.packages.values():
                    return self._packages.vendored(project, entry)
                return self._packages.selected(selector, module_path, choice, budget)
        query = catalog.normalize(version or catalog.LATEST)
        return self._packages.queried(selector, module_path, query, budget)

    def api_folder(self, project: Project | None = None) -> str | None:
        """Return the installed GOROOT/api, which says when each name was added."""
        goroot = (project.go if project else self._settings.go).goroot
        folder = os.path.join(goroot, "api") if goroot else None
        return folder if folder and os.path.isdir(folder) else None

    def versions(self, project: Project, package_or_module: str, budget: Budget) -> ModuleVersions:
        paths.check_import_path(package_or_module)
        module = self._module_of(project, package_or_module, budget)
        if module == STD:
            return self._standard.versions(project, budget)
        return self._history.versions(project, module, self.pinned(project, module, budget), budget)

    def published(self, project: Project, module: str, budget: Budget) -> ModuleVersions:
        """List what a module has published, without looking for later major versions."""
        paths.check_import_path(module)
        return self._history.published(project, module, None, budget)

    def pinned(self, project: Project, module: str, budget: Budget) -> str | None:
        """Return the version that the build uses, if that can be known within the budget."""
        with suppress(ParseError, Pending):
            choice = self._imports.selector(project).select(module, budget)
            return choice.version if choice else None
        return None

    def times(self, module: str, versions: Iterable[str], budget: Budget) -> dict[str, str]:
        """Return the RFC 3339 time of each version for which one can be had within the budget."""
        paths.check_import_path(module)
        return self._history.times(module, versions, budget)

    def latest(self, project: Project, module: str, budget: Budget) -> str:
        return self._resolve(project, module, catalog.LATEST, budget)

    def cached_versions(self, module: str) -> list[str]:
        """Return the versions whose source is on disk, newest first."""
        paths.check_import_path(module)
        return self._standard.on_disk() if module == STD else self._downloads.versions(module)

    def go_mod(self, project: Project, module: str, version: str, budget: Budget) -> GoMod:
        version = self._resolve(project, module, version, budget)
        if module == STD:
            raise NotFound("the standard library has no published go.mod")
        return catalog.parse_go_mod(self._downloads.go_mod(module, version, project.sums, budget))

    def refresh(self, module: str) -> None:
        """Make the next look-up ask the proxy for the module's versions."""
        self._catalog.refresh(releases.TOOLCHAIN_MODULE if module == STD else module)

    def build_list(self, project: Project, budget: Budget) -> BuildList:
        return self._imports.selector(project).build_list(budget)

    def keep(self, project: Project, module: str, version: str, budget: Budget) -> None:
        """Make sure that a published version is in godocent's own cache."""
        version = self._resolve(project, module, version, budget)
        if module == STD:
            if self._standard.release(project, version, budget).origin.source == "goroot":
                return
            module, version = releases.TOOLCHAIN_MODULE, standard.module_version(version)
        self._downloads.keep(module, version, project.sums, budget)

    def finish(self) -> None:
        """Wait for the copies from Go's module cache. A normal exit does so by itself."""
        self._downloads.chores.finish()

    def _resolve(self, project: Project, module: str, version: str, budget: Budget) -> str:
        paths.check_import_path(module)
        if module == STD:
            return self._standard.resolve(project, standard.normalize(version), budget)
        query = catalog.normalize(version)
        return self._catalog.resolve(module, query, project.sums, project.excluded, budget)[0]

    def _module_of(self, project: Project, path: str, budget: Budget) -> str:
        """Name the module that a path means, if possible without fetching its files."""
        selector = self._imports.selector(project)
        if path == STD or selector.names(path):
            return path
        if path in self._packages.candidates(path):
            try:
                self._catalog.published(path, budget)
                return path
            except Pending:
                raise
            except (NotFound, *OUTAGES):
                pass  # It may be a package.
        try:
            return self._imports.package(project, path, budget, None).module.origin.module
        except Pending:
            raise
        except (*OUTAGES, ParseError):
            if named := next(filter(selector.names, paths.prefixes(path)), None):
                return named
            raise
