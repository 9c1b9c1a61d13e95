"""The order in which an import path is looked for, and what stands in when source is missing."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import NamedTuple

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError, NotFound, Pending, Unavailable
from godocent.base.failures import Failures
from godocent.base.loads import Attempts
from godocent.base.model.origin import STD, ModuleSource, Origin, PackageSource
from godocent.golang.modules import gomod, paths
from godocent.project.locator import standard
from godocent.project.locator.packages import OUTAGES, Packages, Search, amended_package
from godocent.project.locator.selector import Selector
from godocent.project.workspace import Project, Workspace
from godocent.project.workspace.project import CMD
from godocent.sources import catalog
from godocent.sources.downloads import Downloads
from godocent.sources.trees import DirTree

# Takes an import path, its module and its version, as far as they are known.
Fallback = Callable[[str, str | None, str | None, Budget], PackageSource]

MEMO_SECONDS = 5.0
OUTAGE_MEMO_SECONDS = 1.0
MEMO_ENTRIES = 4096
FOREIGN_SELECTORS = 32


class _Answer(NamedTuple):
    result: PackageSource
    expires: float
    folder: str | None = None  # The answer holds only while this exists.


class _Memo:
    """What is known about one Project object; an edit to go.mod makes a new one."""

    def __init__(self, selector: Selector) -> None:
        self.selector = selector
        self.foreign: dict[Hashable, Selector] = {}
        self.outages = Failures(OUTAGE_MEMO_SECONDS)
        self.answers: dict[Hashable, _Answer] = {}


class Imports:
    def __init__(
        self,
        workspace: Workspace,
        packages: Packages,
        library: standard.StandardLibrary,
        downloads: Downloads,
        attempts: Attempts,
        fallback: Fallback | None,
    ) -> None:
        self._workspace = workspace
        self._packages = packages
        self._library = library
        self._downloads = downloads
        self._attempts = attempts
        self._fallback = fallback

    def selector(self, project: Project) -> Selector:
        return self._memo(project).selector

    def standard(self, project: Project, version: str | None, budget: Budget) -> ModuleSource:
        if version is None:
            return self._library.of(project, budget)
        return self._library.release(project, standard.normalize(version), budget)

    def package(
        self, project: Project, path: str, budget: Budget, version: str | None
    ) -> PackageSource:
        paths.check_import_path(path)
        selector, search = self.selector(project), Search(path)
        if paths.is_standard(path):
            return self._dotless(project, search, version, budget)
        query = catalog.normalize(version or catalog.LATEST)
        if version is None:
            if found := self._in_goroot_vendor(project, path) or self._pinned(
                selector, search, budget
            ):
                return found
            if found := self._nested(project, path):
                return found
        # Only a module that the project does not have can stand in: a longer one, or any.
        longest = max((origin.module for origin in search.lacking), key=len, default="")
        if found := self._packages.at(selector, search, query, budget, longest):
            if version is None and (caveat := selector.survey(None).caveat):
                note = f"The build may use another version: {caveat}."
                return amended_package(found, notes=(*found.module.origin.notes, note))
            return found
        # In "m/v3/p", a pinned "m" that lacks the package says nothing about "m/v3".
        majors = (
            m for m in paths.prefixes(path) if len(m) > len(longest) and paths.split_major(m)[1]
        )
        if search.error and (not search.lacking or any(majors)):
            asked = None if query == catalog.LATEST else query
            return self._stand_in(search.error, path, None, asked, budget, pinned=False)
        if search.absent and not search.lacking:
            hint = search.absent[0].hint
            raise NotFound(f"no module has the package {path} at {query}", hint)
        raise search.not_found(f"no module can have the package {path}", "Check the path.")

    def imported(
        self, project: Project, importer: PackageSource | None, path: str, budget: Budget
    ) -> PackageSource:
        memo = self._memo(project)
        answers = memo.answers
        key: Hashable = path
        if importer is not None:
            origin = importer.module.origin
            if origin.module == STD:
                in_commands = importer.folder.partition("/")[0] == CMD
                key = path, importer.module.tree.path(""), origin.pinned, in_commands
            elif not origin.pinned or (origin.source == "directory" and not origin.main):
                key = path, importer.module.tree.path(""), origin.module, origin.pinned
        known, now = answers.get(key), time.monotonic()
        if known and now < known.expires and (not known.folder or os.access(known.folder, os.F_OK)):
            return known.result
        if outage := memo.outages.recent(key):
            raise outage
        if len(answers) >= MEMO_ENTRIES:
            answers.clear()
        try:
            found = self._imported(project, importer, path, budget)
        except Pending:
            raise
        except OUTAGES as error:
            memo.outages.note(key, error)
            raise
        tree, origin = found.module.tree, found.module.origin
        if origin.source != "pkgsite" and not self.selector(project).is_checking:
            folder = tree.path(found.folder) if isinstance(tree, DirTree) else None
            answers[key] = _Answer(found, time.monotonic() + MEMO_SECONDS, folder)
        return found

    def _memo(self, project: Project) -> _Memo:
        memo: _Memo | None = project.memo.get(self)
        if memo is None:
            selector = Selector(project, self._downloads, self._attempts)
            memo = project.memo.setdefault(self, _Memo(selector))
        assert memo
        return memo

    def _imported(
        self, project: Project, importer: PackageSource | None, path: str, budget: Budget
    ) -> PackageSource:
        paths.check_import_path(path)
        if path == "C":
            raise NotFound("C is no package: cgo makes it from the comment above its import")
        home = importer.module if importer else None
        if importer and home and home.origin.module == STD and home.origin.source != "pkgsite":
            folder = path if paths.is_standard(path) else _vendored(importer.folder, path)
            if found := self._packages.package_in(home, folder, folder):
                return found
            raise NotFound(f"the standard library of {home.origin.version} has no package {path}")
        is_unpinned = home is not None and not home.origin.pinned
        if home and is_unpinned:
            if home.origin.module == STD:
                return self._dotless(project, Search(path), home.origin.version, budget)
            if found := self._beside(project, home, path, budget):
                return found
        search, selector = Search(path), self.selector(project)
        if paths.is_standard(path):
            return self._dotless(project, search, None, budget)
        if found := self._in_goroot_vendor(project, path) or self._pinned(selector, search, budget):
            return found
        # A replace folder's tests import modules that the main module never needs.
        is_replacement = home and home.origin.source == "directory" and not home.origin.main
        if (
            home
            and is_replacement
            and not search.lacking
            and (found := self._beside(project, home, path, budget))
        ):
            return found
        if not search.lacking and (caveat := selector.survey(None).caveat):
            raise Unavailable(
                f"no module that provides {path} is known: {caveat}", "Run `go mod download`."
            )
        raise search.not_found(f"no required module provides {path}", f"Run `go get {path}`.")

    def _dotless(
        self, project: Project, search: Search, version: str | None, budget: Budget
    ) -> PackageSource:
        """Find a package of the standard library, or of a module with a name like "app"."""
        path, selector = search.import_path, self.selector(project)
        is_local = not project.own_goroot and any(
            project.main(module) or selector.names(module) for module in paths.prefixes(path)
        )
        try:
            library = self.standard(project, version, budget)
        except OUTAGES as error:
            if is_local and version is None and (found := self._pinned(selector, search, budget)):
                return found
            release = standard.normalize(version) if version else project.toolchain
            pinned = release is not None and release == project.toolchain
            asked = None if release == catalog.LATEST else release
            return self._stand_in(error, path, STD, asked, budget, pinned=pinned)
        if found := self._packages.package_in(library, path, path):
            return found
        if (
            version is None
            and not project.own_goroot
            and (found := self._pinned(selector, search, budget))
        ):
            return found
        release = library.origin.version or "this Go tree"
        hint = " ".join((*library.origin.notes, "Give the whole import path, such as net/http."))
        raise search.not_found(f"the standard library of {release} has no package {path}", hint)

    def _pinned(self, selector: Selector, search: Search, budget: Budget) -> PackageSource | None:
        if found := self._packages.in_build(selector, search, budget):
            return found
        if search.error is None:
            return None
        if search.wanted is None:
            raise search.error
        module, version = search.wanted
        if target := selector.replacement(module, version):
            if target.path != module:  # A folder or a fork: only its own files show what it has.
                raise search.error
            version = target.version
        pinned = not selector.is_foreign
        return self._stand_in(
            search.error, search.import_path, module, version, budget, pinned=pinned
        )

    def _beside(
        self, project: Project, home: ModuleSource, path: str, budget: Budget
    ) -> PackageSource | None:
        """Resolve an import as a module would by itself: in its own files, then by its go.mod."""
        module = home.origin.module
        folder = paths.folder_in(module, path)
        if folder is not None and (found := self._packages.package_in(home, folder, path)):
            return found
        if paths.is_standard(path):
            return None
        memo, search = self._memo(project), Search(path)
        key = home.tree.path(""), home.tree.stamp("go.mod") if home.tree.key is None else ""
        if (selector := memo.foreign.get(key)) is None:
            file = gomod.GoMod()
            with suppress(NotFound):
                file = catalog.parse_go_mod(home.tree.read("go.mod"))
            if len(memo.foreign) >= FOREIGN_SELECTORS:
                memo.foreign.clear()
            selector = Selector(project, self._downloads, self._attempts, (module, file))
            memo.foreign[key] = selector
        if found := self._pinned(selector, search, budget):
            origin = found.module.origin
            pinned = self._packages.is_pinned(memo.selector, origin.module, origin.version or "")
            return amended_package(found, pinned=pinned)
        if folder is not None:
            search.lacking.insert(0, home.origin)
        if search.lacking:
            raise search.not_found("", "")
        return None

    def _in_goroot_vendor(self, project: Project, path: str) -> PackageSource | None:
        if project.own_goroot is None:
            return None
        library = standard.installed(project.own_goroot, pinned=True)
        folder = _vendored(project.mains[0].path, path)
        return self._packages.package_in(library, folder, folder)

    def _nested(self, project: Project, path: str) -> PackageSource | None:
        """Find a package of a module that lies inside a main module's folder, but is not used."""
        for main in project.mains:
            name = paths.folder_in(main.path, path)
            for above in paths.prefixes(name) if name else ():
                root = os.path.join(main.folder, *above.split("/"))
                with suppress(NotFound):
                    tree = DirTree(root)
                    module = catalog.parse_go_mod(tree.read("go.mod")).module or ""
                    if (folder := paths.folder_in(module, path)) is not None:
                        private = self._workspace.settings.is_private(module)
                        origin = Origin(
                            module=module, version=None, source="directory", private=private
                        )
                        return self._packages.package_in(ModuleSource(origin, tree), folder, path)
        return None

    def _stand_in(
        self,
        error: GodocentError,
        path: str,
        module: str | None,
        version: str | None,
        budget: Budget,
        *,
        pinned: bool,
    ) -> PackageSource:
        """Ask the fallback for docs whose source cannot be had, or raise the error."""
        is_outage = isinstance(error, OUTAGES) and not isinstance(error, Pending)
        if not (self._fallback and is_outage) or self._workspace.settings.is_private(path):
            raise error
        try:
            return amended_package(self._fallback(path, module, version, budget), pinned=pinned)
        except Pending:
            raise
        except GodocentError:
            raise error from None


def _vendored(importer: str, path: str) -> str:
    """Return where, below GOROOT/src, std or cmd keeps another module's package."""
    return f"cmd/vendor/{path}" if importer.partition("/")[0] == CMD else f"vendor/{path}"
