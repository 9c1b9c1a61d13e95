"""What one build reads: the source of each module and package, and the versions around them."""

from __future__ import annotations

from collections.abc import Iterable

from godocent.base.budget import Budget
from godocent.base.model.modules import BuildList, ModuleVersions
from godocent.base.model.origin import ModuleSource, PackageSource
from godocent.golang.modules.gomod import GoMod
from godocent.project.locator import Locator
from godocent.project.workspace import Project


class BuildSources:
    """The locator, bound to one project. A method waits on `budget`, unless it is given another."""

    def __init__(self, locator: Locator, project: Project, budget: Budget) -> None:
        self._locator = locator
        self.project = project
        self.budget = budget

    def find_module(
        self, path: str, version: str | None = None, budget: Budget | None = None
    ) -> ModuleSource:
        """Find a module, or "std", at a version; with none, the pinned one, else the latest."""
        return self._locator.module(self.project, path, budget or self.budget, version=version)

    def find_package(
        self, path: str, version: str | None = None, budget: Budget | None = None
    ) -> PackageSource:
        """Find a package at a version; with none, the pinned one, else the latest."""
        return self._locator.package(self.project, path, budget or self.budget, version=version)

    def find_import(
        self, importer: PackageSource | None, path: str, budget: Budget | None = None
    ) -> PackageSource:
        """Find the package that an import statement means. This never falls to the latest."""
        return self._locator.imported(self.project, importer, path, budget or self.budget)

    def find_file(self, path: str) -> PackageSource:
        """Return the package that a file belongs to, without the network."""
        return self._locator.of_file(self.project, path)

    def versions(self, package_or_module: str, budget: Budget | None = None) -> ModuleVersions:
        return self._locator.versions(self.project, package_or_module, budget or self.budget)

    def published(self, module: str, budget: Budget | None = None) -> ModuleVersions:
        """Like `versions`, without looking for later major versions."""
        return self._locator.published(self.project, module, budget or self.budget)

    def pinned(self, module: str, budget: Budget | None = None) -> str | None:
        """Return the version that the build uses, if that can be known within the budget."""
        return self._locator.pinned(self.project, module, budget or self.budget)

    def latest(self, module: str, budget: Budget | None = None) -> str:
        return self._locator.latest(self.project, module, budget or self.budget)

    def times(
        self, module: str, versions: Iterable[str], budget: Budget | None = None
    ) -> dict[str, str]:
        return self._locator.times(module, versions, budget or self.budget)

    def cached_versions(self, module: str) -> list[str]:
        """Return the versions whose source is on disk, newest first."""
        return self._locator.cached_versions(module)

    def go_mod_at(self, module: str, version: str, budget: Budget | None = None) -> GoMod:
        return self._locator.go_mod(self.project, module, version, budget or self.budget)

    def build_list(self, budget: Budget | None = None) -> BuildList:
        return self._locator.build_list(self.project, budget or self.budget)

    def api_folder(self) -> str | None:
        """Return the installed GOROOT/api, which says when each name was added."""
        return self._locator.api_folder(self.project)

    def keep(self, module: str, version: str, budget: Budget | None = None) -> None:
        """Make sure that a published version is in godocent's own cache."""
        self._locator.keep(self.project, module, version, budget or self.budget)

    def finish_keeping(self) -> None:
        """Wait for the copies from Go's module cache into godocent's own."""
        self._locator.finish()

    def refresh(self, module: str) -> None:
        """Make the next look-up ask the proxy for the module's versions."""
        self._locator.refresh(module)
