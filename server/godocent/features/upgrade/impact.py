"""Goes through a project's Go files, parsing only those that a change may reach."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from typing import NamedTuple

from godocent.base.budget import Budget, Progress
from godocent.base.errors import Cancelled, GodocentError
from godocent.base.model.changes import ApiChanges, Impact, Site
from godocent.base.model.origin import ModuleSource, PackageSource
from godocent.features.upgrade.builds import MAX_SPANS, Build
from godocent.features.upgrade.indirect_breaks import Fits
from godocent.features.upgrade.matching import Correspondence
from godocent.features.upgrade.sites import FileView, SpanView
from godocent.features.upgrade.uses import WORD, Uses, Watched
from godocent.golang.modules import paths
from godocent.golang.syntax.outline import read_header
from godocent.golang.types.packages import File, Package
from godocent.project import scan
from godocent.project.loader import TEST_SUFFIX, Loader
from godocent.project.workspace import Project

_TITLE = "Looking for uses in the project"


class _Folder(NamedTuple):
    source: PackageSource
    files: list[str]
    naming: set[str]  # The files that have a changed name or import in their text.
    imports: set[str]
    may_implement: bool  # True if it has the name of a method of a changed interface.


class ProjectScan:
    def __init__(
        self,
        loader: Loader,
        project: Project,
        budget: Budget,
        old: ModuleSource,
        new: ModuleSource,
        api: ApiChanges,
        errors: Collection[tuple[str, int]] | None = None,
    ) -> None:
        """`errors` has each file and line that stops compiling, if the build was checked."""
        self._errors = errors
        self.impact: list[Impact] = []
        self.unresolved: list[Site] = []
        self.missing: dict[str, GodocentError] = {}
        self._arguments = loader, project, budget
        self._budget = budget
        self._modules = old, new
        self._api = api
        self._watched = Watched(api.changes)

    def run(self) -> None:
        api, watched = self._api, self._watched
        is_structural = bool(
            api.interfaces or api.lost_methods or api.reshaped or api.lost_equality
        )
        if not (self._arguments[1].mains and (is_structural or watched.words or watched.packages)):
            return
        self._start_over()
        folders = list(self._folders())
        near = self._near(folders) if is_structural else set()
        try:
            # A type may be handed to the module through another one, which nothing here shows.
            is_everywhere = self._scan_types(folders, near)
            for done, folder in enumerate(folders):
                self._budget.report(Progress(_TITLE, done, len(folders), "packages"))
                is_whole = is_everywhere or folder.source.import_path in near
                for view in self._views(folder, set(folder.files) if is_whole else folder.naming):
                    self._scan_file(view, is_whole)
        finally:
            self._budget.report(Progress(_TITLE, len(folders), len(folders), "packages", True))
        self.impact = list({(i.file, i.line, i.symbol, i.kind): i for i in self.impact}.values())

    def _start_over(self) -> None:
        old, new = self._modules
        future = Build(*self._arguments, new, imported_as=old.origin.module)
        self._match = Correspondence(Build(*self._arguments, old), future)
        self._uses = Uses(self._watched, self._match)
        self._fits = Fits(self._api, self._match)

    def _scan_types(self, folders: list[_Folder], near: set[str]) -> bool:
        found = False
        for folder in folders if self._api.interfaces else ():
            if folder.may_implement or folder.source.import_path in near:
                for view in self._views(folder, set(folder.files)):
                    found |= self._fits.scan_types(view)
        return found

    def _scan_file(self, view: FileView, is_whole: bool) -> None:
        words = self._uses.words_in(view)
        spans, errors = view.file.outline.spans, self._errors
        rows = [line - 1 for file, line in errors or () if file == view.file.path]
        faulty = {spans[bisect_right(spans, row, key=lambda s: s.line) - 1].start for row in rows}
        for span in spans:
            self._budget.check()
            is_named = not words.isdisjoint(WORD.findall(view.source, span.start, span.end))
            is_suspect = is_whole and (errors is None or span.start in faulty)
            if is_named or is_suspect:
                both = SpanView(view, span)
                try:
                    if is_named:
                        self._uses.scan(both, words)
                    if is_suspect:
                        self._fits.scan(both)
                except RecursionError:
                    view.report_unresolved(span.line)

    def _folders(self) -> Iterator[_Folder]:
        build, method_words = self._match.old, self._fits.method_words
        for folder in scan.built_packages(build):
            files, naming, imports, may_implement = [], set(), set(), False
            for name, text in scan.texts(build, folder):
                files.append(name)
                words = set(WORD.findall(text))
                imported = {spec.path for spec in read_header(text).imports}
                if words & self._watched.words or imported & self._watched.packages.keys():
                    naming.add(name)
                imports |= imported
                may_implement |= not words.isdisjoint(method_words)
            unread = (folder.file(name) for name in folder.names if name not in files)
            self.unresolved += (Site(file=path, line=1, code="") for path in unread)
            if files:
                yield _Folder(folder.source, files, naming, imports, may_implement)

    def _near(self, folders: list[_Folder]) -> set[str]:
        """Return the packages that import the module, also by way of each other."""
        importers: dict[str, list[str]] = {}
        for folder in folders:
            for path in folder.imports:
                importers.setdefault(path, []).append(folder.source.import_path)
        waiting = [path for path in importers if self._match.old.folder_of(path) is not None]
        near: set[str] = set()
        while waiting:
            found = set(importers.get(waiting.pop(), ())) - near
            near |= found
            waiting += found
        return near

    def _views(self, folder: _Folder, names: set[str]) -> Iterator[FileView]:
        """Yield files in the package that each is built in, and keep what is found in them."""
        if self._match.old.spans_read + self._match.new.spans_read > MAX_SPANS:
            self._start_over()
        old, new = self._match.old, self._match.new
        contexts = old.context, new.context
        # A test is loaded with the files that it tests, so tests go first.
        waiting = sorted(names, key=lambda name: (not name.endswith(TEST_SUFFIX), name))
        while waiting:
            path = folder.source.module.tree.path(paths.join(folder.source.folder, waiting[0]))
            try:
                package = old.open(path).package
                future = cache(partial(_package_of, new, path))
                for file in package.files:
                    if file.name in waiting:
                        view = FileView(file, partial(_twin, future, file))
                        yield view
                        self.impact += view.impact.values()
                        self.unresolved += view.unresolved.values()
                done = {file.name for file in package.files}
            except Cancelled:
                raise
            except GodocentError:
                self.unresolved.append(Site(file=path, line=1, code=""))
                done = set()
            waiting = [name for name in waiting[1:] if name not in done]
            old.context, new.context = contexts  # Opening a file may move to its platform.
        self.missing |= old.missing | new.missing


def _package_of(build: Build, path: str) -> Package:
    return build.open(path).package


def _twin(future: Callable[[], Package], file: File) -> File:
    package = future()
    return next((f for f in package.files if f.name == file.name), File(package, file.outline))
