"""From an import path to the module, outside the standard library, that provides it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from godocent.base.budget import Budget
from godocent.base.errors import (
    ChecksumMismatch,
    GodocentError,
    NetworkError,
    NotFound,
    ParseError,
    Pending,
    Timeout,
    Unavailable,
)
from godocent.base.loads import Attempts
from godocent.base.model.origin import ModuleSource, Origin, PackageSource
from godocent.golang.modules import paths, semver
from godocent.golang.modules.vendoring import Vendored
from godocent.project.locator.selector import Selected, Selector
from godocent.project.workspace import MainModule, Project, Workspace
from godocent.sources.catalog import LATEST, Catalog
from godocent.sources.downloads import Downloads
from godocent.sources.trees import DirTree

OUTAGES = (NetworkError, Timeout, Unavailable)


class Search:
    """What has been tried for one import path, to name the right cause if nothing has it."""

    def __init__(self, import_path: str) -> None:
        self.import_path = import_path
        self.lacking: list[Origin] = []  # Modules that were read, and have no such package.
        self.absent: list[NotFound] = []  # Modules that do not exist.
        self.error: GodocentError | None = None  # The first module that could not be read,
        self.wanted: tuple[str, str] | None = None  # and which it was, if the project pins it.

    def fail(self, error: GodocentError, wanted: tuple[str, str] | None = None) -> None:
        if isinstance(error, Pending | ChecksumMismatch):
            raise error
        if self.error is None:
            self.error, self.wanted = error, wanted

    def not_found(self, otherwise: str, hint: str) -> NotFound:
        if not self.lacking:
            return NotFound(otherwise, hint)
        origin = self.lacking[0]
        where = f"{origin.module}@{origin.version}" if origin.version else origin.module
        if origin.replacement:
            where += f" (replaced by {origin.replacement})"
        advice = "Check the path" + (", or ask for another version." if origin.version else ".")
        if self.error:
            advice += f" Another module may have it, but {self.error.cause}."
        return NotFound(f"{where} has no package {self.import_path}", advice)


class Packages:
    def __init__(
        self, workspace: Workspace, downloads: Downloads, catalog: Catalog, attempts: Attempts
    ) -> None:
        self._workspace = workspace
        self._settings = workspace.settings
        self._downloads = downloads
        self._catalog = catalog
        self._attempts = attempts

    def package_in(self, module: ModuleSource, folder: str, path: str) -> PackageSource | None:
        """Return the package in a folder, if it has Go files and is part of no nested module."""
        tree = module.tree
        if not any(name.endswith(".go") for name in tree.listing(folder).files):
            unsaved = self._workspace.buffers_in(tree.path(folder)) if tree.key is None else ()
            if not any(name.endswith(".go") for name in unsaved):
                return None
        if module.origin.source == "directory" and folder:
            markers = (tree.path(f"{above}/go.mod") for above in paths.prefixes(folder))
            if any(map(os.path.isfile, markers)):
                return None
        return PackageSource(path, module, folder)

    def main(self, main: MainModule) -> ModuleSource:
        origin = self._origin(main.path, version=None, source="directory", pinned=True, main=True)
        return ModuleSource(origin, DirTree(main.folder))

    def vendored(self, project: Project, entry: Vendored) -> ModuleSource:
        assert project.vendor
        target = project.replacement(entry.path, entry.version)
        version = target.version if target and target.path == entry.path else entry.version
        origin = self._origin(
            entry.path,
            version=None if target and target.folder else version,
            source="vendor",
            pinned=True,
            replacement=entry.replacement,
        )
        nested = {paths.folder_in(entry.path, other) or "" for other in project.vendor.modules}
        root = os.path.join(project.vendor_folder, *entry.path.split("/"))
        return ModuleSource(origin, DirTree(root, nested=nested))

    def published(
        self, project: Project, module: str, version: str, budget: Budget | None
    ) -> ModuleSource:
        """Return a version as its author published it, whatever the project puts in its place."""
        copy = self._downloads.source(module, version, project.sums, budget)
        origin = self._origin(
            module, version=version, source=copy.source, verified=copy.verified, notes=copy.notes
        )
        return ModuleSource(origin, copy.tree)

    def selected(
        self, selector: Selector, module: str, choice: Selected, budget: Budget | None
    ) -> ModuleSource:
        """Return the files that a build uses for a module, vendor aside."""
        project, version = selector.project, choice.version
        target = selector.replacement(module, version)
        notes = choice.notes
        if not selector.is_foreign and (doubt := project.doubts.get(module)):
            notes += (f"A line about this module was skipped: {doubt}",)
        if target and target.folder:
            if not os.path.isdir(target.folder):
                raise NotFound(
                    f"{module} is replaced by the folder {target.folder}, which does not exist",
                    "Fix the replace directive.",
                )
            origin = self._origin(module, version=None, source="directory")
            found = ModuleSource(origin, DirTree(target.folder))
        else:
            actual = (target.path, target.version) if target else (module, version)
            found = self.published(project, *actual, budget)
            if actual[0] != module:
                private = found.origin.private or self._settings.is_private(module)
                found = amended(found, module=module, version=version, private=private)
        return amended(
            found,
            pinned=not selector.is_foreign,
            replacement=str(target) if target else None,
            notes=notes + found.origin.notes,
        )

    def in_build(self, selector: Selector, search: Search, budget: Budget) -> PackageSource | None:
        """Find a package in the main modules, vendor or the build list.

        Returns None if none has it; `search` then holds the error if one could not be read.
        """
        project, path = selector.project, search.import_path
        if not selector.is_foreign:
            if found := self._in_project(project, search):
                return found
            if project.vendor and (entry := project.vendor.packages.get(path)):
                folder = paths.folder_in(entry.path, path) or ""
                usable = (
                    entry.path in project.vendor.modules and entry.path not in project.unsettled
                )
                if usable and (
                    found := self.package_in(self.vendored(project, entry), folder, path)
                ):
                    return found
        candidates = paths.prefixes(path)
        # What go.mod names comes first, since the others take the whole graph to find.
        named = list(filter(selector.names, candidates))
        others = [m for m in candidates if m not in named and self._may_exist(selector, m)]
        for index, module in enumerate(named + others):
            if index >= len(named) and search.error:
                break
            wanted = None
            try:
                if choice := selector.select(module, budget):
                    wanted = module, choice.version
                    found = self._look(self.selected(selector, module, choice, budget), search)
                    if found:
                        self._refuse_ambiguity(selector, found, named[index + 1 :])
                        return found
            except (ParseError, _Ambiguous):
                raise
            except GodocentError as error:
                search.fail(error, wanted)
        return None if search.error else self._only_replaced(selector, search, budget)

    def at(
        self, selector: Selector, search: Search, query: str, budget: Budget, longer_than: str = ""
    ) -> PackageSource | None:
        """Find a package in the longest module that has it at a version, or at its latest."""
        modules = [m for m in self.candidates(search.import_path) if len(m) > len(longer_than)]
        if semver.is_canonical(query):
            for module in modules:
                with suppress(GodocentError):
                    source = self.queried(selector, module, query, None)
                    if found := self._look(source, Search(search.import_path)):
                        return found
        for module, load in self._loads(selector, modules, query, budget):
            try:
                if found := self._look(load(), search):
                    return found
            except Unavailable as error:
                search.fail(error)
            except NotFound as error:
                search.absent.append(error)
            except GodocentError as error:
                search.fail(error)
                if semver.is_canonical(query):
                    break
            if paths.split_major(module)[1] and search.lacking:
                break  # The module without the major version is an older one of the same.
        return None

    def queried(
        self, selector: Selector, module: str, query: str, budget: Budget | None
    ) -> ModuleSource:
        """Return the version that a query names, marked as pinned if the build uses just that."""
        project = selector.project
        version, stale = self._catalog.resolve(
            module, query, project.sums, project.excluded, budget or Budget().disk_only()
        )
        found = self.published(project, module, version, budget)
        if stale:
            note = "The module proxy could not be asked, so there may be a newer version."
            found = amended(found, notes=(*found.origin.notes, note))
        return amended(found, pinned=self.is_pinned(selector, module, version))

    def is_pinned(self, selector: Selector, module: str, version: str) -> bool:
        with suppress(ParseError):
            if choice := selector.select(module, None):
                target = selector.replacement(module, choice.version)
                return (target[:2] if target else (module, choice.version)) == (module, version)
        return False

    def candidates(self, import_path: str) -> list[str]:
        """Return the modules that could hold a package, longest first."""
        bypasses = self._downloads.proxy.bypasses
        # A proxy that is asked about the start of a private path learns that much of it.
        private = bypasses(import_path)
        modules = filter(paths.is_fetchable, paths.prefixes(import_path))
        return [module for module in modules if not private or bypasses(module)]

    def _loads(
        self, selector: Selector, modules: list[str], query: str, budget: Budget
    ) -> Iterator[tuple[str, Callable[[], ModuleSource]]]:
        if query == LATEST:  # A proxy is slow to deny a module, so ask about all at once.
            for module in modules[1:]:
                with suppress(GodocentError):
                    self._catalog.published(module, budget.within(0, quiet=True))
        for module in modules:
            yield module, partial(self.queried, selector, module, query, budget)

    def _origin(self, module: str, **fields: object) -> Origin:
        private = self._settings.is_private(module)
        return replace(
            Origin(module=module, version=None, source="directory"), private=private, **fields
        )

    def _look(self, module: ModuleSource, search: Search) -> PackageSource | None:
        folder = paths.folder_in(module.origin.module, search.import_path)
        found = None if folder is None else self.package_in(module, folder, search.import_path)
        if found is None:
            search.lacking.append(module.origin)
        return found

    def _in_project(self, project: Project, search: Search) -> PackageSource | None:
        for main in sorted(project.mains, key=lambda main: -len(main.path)):
            fits = paths.folder_in(main.path, search.import_path) is not None
            if fits and (found := self._look(self.main(main), search)):
                return found
        return None

    def _may_exist(self, selector: Selector, module: str) -> bool:
        replaced = any(module == path for path, _ in selector.project.replacements)
        return replaced or paths.is_fetchable(module)

    def _only_replaced(
        self, selector: Selector, search: Search, budget: Budget
    ) -> PackageSource | None:
        """Find a package whose module has a replace directive, but no requirement yet."""
        read = {origin.module for origin in search.lacking}
        for module in paths.prefixes(search.import_path):
            if module not in read and (target := selector.replacement(module, "")):
                note = "go.mod replaces this module but does not require it; run `go mod tidy`."
                source = self.selected(selector, module, Selected(target.version, (note,)), budget)
                if found := self._look(amended(source, pinned=False), search):
                    return found
        return None

    def _refuse_ambiguity(self, selector: Selector, found: PackageSource, rest: list[str]) -> None:
        """Raise if a shorter module that is on disk anyway has the package too."""
        for module in rest:
            rival = None
            with suppress(GodocentError):
                if choice := selector.select(module, None):
                    source = self.selected(selector, module, choice, None)
                    rival = self._look(source, Search(found.import_path))
            if rival:
                raise _Ambiguous(
                    f"{found.import_path} is ambiguous: both {found.module.origin.module} and "
                    f"{module} have it at the versions in go.mod",
                    "Upgrade one of them, or ask for a version.",
                )


class _Ambiguous(NotFound):
    pass


def amended(module: ModuleSource, /, **fields: object) -> ModuleSource:
    return ModuleSource(replace(module.origin, **fields), module.tree)


def amended_package(package: PackageSource, **fields: object) -> PackageSource:
    return replace(package, module=amended(package.module, **fields))
