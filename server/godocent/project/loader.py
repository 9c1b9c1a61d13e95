"""Turns import paths and files into packages, reading through the index."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from copy import copy
from typing import TYPE_CHECKING, Self, TypeVar

from msgspec.structs import replace

from godocent.base.budget import Budget
from godocent.base.derived_cache import DerivedCache
from godocent.base.errors import Cancelled, GodocentError, NotFound
from godocent.base.model.declarations import FileOutline, Header, Span, SpanDecls
from godocent.base.model.origin import BuildContext, PackageSource
from godocent.golang.modules import paths
from godocent.golang.syntax.constraints import builds, describe, file_context
from godocent.golang.syntax.lexical import BOM
from godocent.golang.types.packages import File, Importer, Package
from godocent.project.build import BuildSources
from godocent.project.locator import Locator
from godocent.project.workspace import Project, Workspace

if TYPE_CHECKING:
    from godocent.sources.http import Http

T = TypeVar("T")

TEST_SUFFIX = "_test.go"
KEPT_SOURCE_BYTES = 2**20
_NOT_LIBRARIES = ("main", "documentation", "")


class Loader:
    """Starts sessions. Features use its methods, `settings` and `http`, and no other part."""

    def __init__(self, workspace: Workspace, locator: Locator, index: DerivedCache) -> None:
        self.workspace = workspace
        self.locator = locator
        self.index = index
        self.settings = workspace.settings

    @property
    def http(self) -> Http:
        return self.locator.http

    def hit_counts(self) -> tuple[int, int]:
        """Return how often derived data was found and missed, by all who share the cache."""
        return self.index.counts() if os.path.exists(self.index.database.path) else (0, 0)

    def project_of(self, path: str) -> Project:
        """Return the project of a file or folder: the same object while no input has changed."""
        return self.workspace.project(path)

    def session(self, project: Project, budget: Budget, *, bulk: bool = False) -> Session:
        """Start one request's view of the packages.

        `bulk` is for reading whole modules once: what it parses is not put in the index.
        """
        return Session(self, project, budget, bulk)

    def open(self, path: str, budget: Budget, text: bytes | None = None) -> tuple[Session, File]:
        """Start a session for a file in its own project; see `Session.for_file`."""
        session = self.session(self.project_of(path), budget)
        return session, session.open(path, text)


class Session(BuildSources):
    """A snapshot of one build: its versions, platform and buffers never change.

    It loads each package once, so that symbols can be compared by identity. A sibling, which the
    `for_` and `with_` methods return, shares no package with it. Not thread-safe.
    """

    def __init__(self, loader: Loader, project: Project, budget: Budget, bulk: bool) -> None:
        super().__init__(loader.locator, project, budget)
        self.loader = loader
        self.settings = loader.settings
        self.context: BuildContext = project.context
        self._bulk = bulk
        self._index = loader.index
        self._buffers: Mapping[str, bytes | None] = loader.workspace.buffers()
        self._overlays: Mapping[str, bytes] = {}  # Texts that count in a module version too.
        self._changeable: set[str] = set()
        self._start()

    def _start(self) -> None:
        """Begin with nothing loaded."""
        self.missing: dict[str, GodocentError] = {}  # By import path or file, in the order met.
        self.volatile = False  # True once something that can change was read.
        self._packages: dict[tuple[str, BuildContext], Package] = {}
        self._imports: dict[tuple[str, str | None, str], Package | None] = {}
        self._sources: dict[str, bytes] = {}
        self._stamps: dict[str, str] = {}
        self._headers: dict[File, Header] = {}

    def fresh(self, budget: Budget | None = None) -> Self:
        """Return the same snapshot with nothing loaded, to bound memory or to wait differently."""
        sibling = copy(self)
        sibling.budget = budget or self.budget
        sibling._start()
        return sibling

    def for_platform(self, context: BuildContext) -> Self:
        sibling = self.fresh()
        sibling.context = context
        return sibling

    def for_file(self, path: str, text: bytes | None = None) -> tuple[Self, File]:
        """Return a sibling on a platform that builds a file, and the file in its package.

        A test comes with the package's other tests. `text` stands in for the file's content.
        """
        sibling = self.fresh()
        return sibling, sibling.open(path, text)

    def with_buffers(self, files: Mapping[str, bytes | None]) -> Self:
        """Return a sibling in which files, go.mod too, have these contents; None means absent."""
        sibling = self._in_project(self.project.with_files(files))
        sibling._buffers = {**self._buffers, **files}
        return sibling

    def with_versions(self, versions: Mapping[str, str]) -> Self:
        """Return a sibling that requires other versions; see `Project.with_versions`."""
        return self._in_project(self.project.with_versions(versions))

    def _in_project(self, project: Project) -> Self:
        sibling = self.fresh()
        sibling.project = project
        if project is not self.project:
            sibling.context = replace(self.context, go_minor=project.context.go_minor)
        return sibling

    def resume(self, budget: Budget) -> None:
        """Go on under the budget of a later request, with all that is loaded."""
        self.budget = budget

    def buffer(self, path: str) -> bytes | None:
        """Return a file's unsaved text, if it had one when the session began."""
        return self._buffers.get(path)

    def unsaved(self) -> list[str]:
        """Return the paths that had unsaved text when the session began."""
        return [path for path, text in self._buffers.items() if text is not None]

    def changeable_folders(self) -> set[str]:
        """Return the folders that can change, of all that this session and its siblings read."""
        return set(self._changeable)

    def buffers_in(self, folder: str) -> dict[str, bytes | None]:
        """Return the unsaved files directly inside a folder, by name; None if it is absent."""
        return {
            os.path.basename(path): text
            for path, text in self._buffers.items()
            if os.path.dirname(path) == folder
        }

    def memo(
        self, key: str, stamp: str, kind: type[T], derive: Callable[[], T], *, durable: bool = True
    ) -> T:
        """Derive a value once for a key and a stamp, which together name all of its inputs."""
        return self._index.memo(key, stamp, kind, derive, durable=durable)

    def recall(self, key: str, stamp: str, kind: type[T]) -> T | None:
        return self._index.get(key, stamp, kind)

    def remember(self, key: str, stamp: str, value: object) -> None:
        self._index.put(key, stamp, value)

    def deriving(self) -> AbstractContextManager[None]:
        """Leave what is read within out of `hit_counts`."""
        return self._index.deriving()

    def lasting(self, key: str, stamp: str, kind: type[T], build: Callable[[], T]) -> T:
        """Like `memo`, but keep the value only if all that `build` read is there for good."""
        if (known := self.recall(key, stamp, kind)) is not None:
            return known
        before, self.volatile = self.volatile, False
        try:
            with self._index.deriving():
                value = build()
            if not self.volatile and not self.missing:
                self.remember(key, stamp, value)
            return value
        finally:
            self.volatile |= before

    def package(self, import_path: str, version: str | None = None) -> Package:
        """Load the pinned version of a package, else the latest, unless a version is given."""
        return self.load(self.find_package(import_path, version))

    def find_import(
        self, importer: PackageSource | None, path: str, budget: Budget | None = None
    ) -> PackageSource:
        try:
            return super().find_import(importer, path, budget)
        except NotFound:
            for main in self.project.mains:  # A package may exist in this session's buffers alone.
                if (folder := paths.folder_in(main.path, path)) is not None:
                    unsaved = self.buffers_in(os.path.normpath(os.path.join(main.folder, folder)))
                    if any(text and name.endswith(".go") for name, text in unsaved.items()):
                        return PackageSource(path, self.find_module(main.path), folder)
            raise

    def load(self, source: PackageSource, context: BuildContext | None = None) -> Package:
        """Load a folder's package. One that is only for other platforms is loaded for those."""
        context = context or self.context
        key = _folder_path(source), context
        if key not in self._packages:
            outlines = self.outlines(source, named_for=context)
            if not any(each.package for each in _built(outlines, context)):
                outlines = self.outlines(source)
            self._packages[key] = assemble(source, outlines, context, self)
        return self._packages[key]

    def open(self, path: str, text: bytes | None = None) -> File:
        """Make a new session the one for a file: it takes on the file's text and platform.

        Only `for_file` and `Loader.open` call this, before anyone else has seen the session.
        """
        source = self.find_file(path)
        name = os.path.basename(path)
        others = [*self.outlines(source)]
        if name.endswith(TEST_SUFFIX):
            others += self.outlines(source, tests=True)
        if text is not None:  # Only now: the outlines of a module version are kept for good.
            own_path = source.module.tree.path(_tree_name(source, name))
            self._overlays = {**self._overlays, own_path: text}
            self._sources.pop(own_path, None)
            self._stamps.pop(own_path, None)
        own = self._outline(source, name)
        self.context = file_context(name, own.constraint, self.context) or self.context
        built = [each for each in _built(others, self.context) if each.name != name]
        if own.package == "main" and not builds(name, own.constraint, self.context):
            built = []  # A generator stands alone.
        tested = own.package.removesuffix("_test") if name.endswith(TEST_SUFFIX) else own.package
        key = _folder_path(source), self.context
        if tested != own.package:
            inside = [each for each in built if each.package == tested]
            self._packages[key] = Package(source, tested, inside, self)
            source = PackageSource(source.import_path + "_test", source.module, source.folder)
        files = [own, *(each for each in built if each.package == own.package)]
        package = Package(source, own.package, files, self)
        if tested == own.package and built:
            self._packages[key] = package
        self._imports.clear()
        return package.files[0]

    def outlines(
        self, source: PackageSource, *, tests: bool = False, named_for: BuildContext | None = None
    ) -> tuple[FileOutline, ...]:
        """Outline a folder's Go files: its tests, or all the others.

        They are for all platforms, unless `named_for` leaves out those whose names rule it out.
        """
        tree = source.module.tree

        def scan() -> tuple[FileOutline, ...]:
            outlines = []
            for name in self.go_files(source, tests=tests):
                # Not `check`: background work would pause here while a request waits for it.
                if self.budget.cancelled:
                    raise Cancelled
                if named_for and not builds(name, "", named_for):
                    continue
                try:
                    outlines.append(self._outline(source, name))
                except GodocentError as error:
                    if tree.key is not None and isinstance(error, NotFound):
                        raise  # Do not remember a package with files missing.
                    self.missing[tree.path(_tree_name(source, name))] = error
            return tuple(outlines)

        if tree.key is None:
            return scan()
        platform = f"{named_for.goos}/{named_for.goarch}" if named_for else ""
        key = f"outlines {tree.key} {source.folder} {tests:d} {platform}"
        return self._index.memo(key, "", tuple[FileOutline, ...], scan)

    def go_files(self, source: PackageSource, *, tests: bool = False) -> list[str]:
        tree = source.module.tree
        names = set(tree.listing(source.folder).files)
        if tree.key is None:
            self.volatile = True
            self._changeable.add(_folder_path(source))
            for name, text in self.buffers_in(_folder_path(source)).items():
                (names.discard if text is None else names.add)(name)
        return sorted(name for name in names if is_go_file(name, tests=tests))

    def derived(
        self, what: str, source: PackageSource, name: str, kind: type[T], derive: Callable[[], T]
    ) -> T:
        """Return something that depends on one file of a package alone, through the index."""
        if self._bulk:
            return derive()
        tree, tree_name = source.module.tree, _tree_name(source, name)
        if tree.key is not None and not (self._overlays and tree.path(tree_name) in self._overlays):
            return self._index.memo(f"{what} {tree.key} {tree_name}", "", kind, derive)
        self.volatile = True
        path = tree.path(tree_name)
        if path not in self._stamps:
            text = self._unsaved(source, path)
            self._stamps[path] = tree.stamp(tree_name) if text is None else str(hash(text))
        stamp = self._stamps[path]
        return self._index.memo(f"{what} {path}", stamp, kind, derive, durable=False)

    def read(self, source: PackageSource, name: str) -> bytes:
        """Return a file of a package, as the editor has it if it is open."""
        tree, tree_name = source.module.tree, _tree_name(source, name)
        path = tree.path(tree_name)
        text = self._sources.get(path)
        if text is None:
            text = self._unsaved(source, path)
            text = (tree.read(tree_name) if text is None else text).removeprefix(BOM)
            if len(self._sources) > 32 or sum(map(len, self._sources.values())) > KEPT_SOURCE_BYTES:
                # The largest stays: it is the dearest to read again.
                self._sources = dict([max(self._sources.items(), key=lambda each: len(each[1]))])
            self._sources[path] = text
        return text

    def header(self, file: File) -> Header:
        def derive() -> Header:
            from godocent.golang.syntax.outline import read_header

            return read_header(file.source)

        if file not in self._headers:
            source = file.package.source
            self._headers[file] = self.derived("header", source, file.name, Header, derive)
        return self._headers[file]

    def piece(self, file: File, span: Span) -> SpanDecls:
        def derive() -> SpanDecls:
            from godocent.golang.syntax.declarations import read_piece

            return read_piece(file.source[span.start : span.end], span.line)

        self.budget.check()
        source = file.package.source
        path = source.module.tree.path(_tree_name(source, file.name))
        if not self._bulk and self._unsaved(source, path) is not None:
            # A keystroke changes one span, so the others need not be parsed again.
            self.volatile = True
            stamp = str(hash(file.source[span.start : span.end]))
            return self.memo(f"span {span.line} {path}", stamp, SpanDecls, derive, durable=False)
        return self.derived(f"piece {span.start}", source, file.name, SpanDecls, derive)

    def source(self, file: File) -> bytes:
        return self.read(file.package.source, file.name)

    def imported(self, importer: Package, path: str) -> Package | None:
        key = importer.origin.module, importer.origin.version, path
        if key not in self._imports:
            try:
                self._imports[key] = self.load(self.find_import(importer.source, path))
            except GodocentError as error:
                self.missing.setdefault(path, error)
                self._imports[key] = None
        return self._imports[key]

    def _outline(self, source: PackageSource, name: str) -> FileOutline:
        def derive() -> FileOutline:
            from godocent.golang.syntax.outline import outline

            return outline(name, self.read(source, name))

        tree = source.module.tree
        if tree.key is not None and tree.path(_tree_name(source, name)) not in self._overlays:
            return derive()  # Its whole folder is one entry of the index.
        return self.derived("outline", source, name, FileOutline, derive)

    def _unsaved(self, source: PackageSource, path: str) -> bytes | None:
        return self._overlays.get(path, None if source.module.tree.key else self._buffers.get(path))


def assemble(
    source: PackageSource,
    outlines: Iterable[FileOutline],
    context: BuildContext,
    importer: Importer,
) -> Package:
    """Make the package of a folder's files. One only for other platforms is made for those."""
    outlines = [each for each in outlines if each.package]
    built, availability = _built(outlines, context), ""
    if not built:
        contexts = (file_context(each.name, each.constraint, context) for each in outlines)
        if other := next(filter(None, contexts), None):
            built = _built(outlines, other)
            availability = describe([(o.name, o.constraint) for o in outlines], context)
    counts = Counter(each.package for each in built)
    name = max(counts, key=lambda each: (each not in _NOT_LIBRARIES, counts[each]), default="")
    return Package(source, name, [o for o in built if o.package == name], importer, availability)


def is_go_file(name: str, *, tests: bool = False) -> bool:
    return name.endswith(".go") and name.endswith(TEST_SUFFIX) == tests and name[0] not in "._"


def is_internal(import_path: str) -> bool:
    return "/internal/" in f"/{import_path}/"


def _built(outlines: Iterable[FileOutline], context: BuildContext) -> list[FileOutline]:
    return [each for each in outlines if builds(each.name, each.constraint, context)]


def _tree_name(source: PackageSource, name: str) -> str:
    return f"{source.folder}/{name}" if source.folder else name


def _folder_path(source: PackageSource) -> str:
    return source.module.tree.path(source.folder)
