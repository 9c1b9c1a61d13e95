"""The one scan of a project's packages and files: what `./...` matches, buffers included."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from godocent.base.errors import GodocentError
from godocent.base.model.declarations import Import
from godocent.base.model.origin import STD, ModuleSource, PackageSource
from godocent.golang.modules import gomod, paths
from godocent.golang.syntax.constraints import builds, file_context
from godocent.golang.types.packages import File
from godocent.project.loader import TEST_SUFFIX, Session
from godocent.sources.modcache import relative


class GoFolder(NamedTuple):
    source: PackageSource
    names: tuple[str, ...]  # Its Go files for all platforms, tests too.

    @property
    def path(self) -> str:
        return self.source.module.tree.path(self.source.folder)

    def file(self, name: str) -> str:
        return os.path.join(self.path, name)


class ImportCount(NamedTuple):
    path: str
    alias: str
    files: int


def project_packages(session: Session) -> Iterator[GoFolder]:
    """Yield the packages of each main module or, with none, those below the project's folder."""
    for root in [main.folder for main in session.project.mains] or [session.project.root]:
        yield from _below(session, _place(session, root))


def built_packages(session: Session) -> list[GoFolder]:
    """Like `project_packages`, with those that a pattern skips but the others import."""
    found = list(project_packages(session))
    seen = {folder.source.import_path for folder in found}
    for folder in found:
        for path in sorted({each.path for each in imports_of(session, folder)} - seen):
            seen.add(path)
            if any(paths.folder_in(main.path, path) for main in session.project.mains):
                with suppress(GodocentError):
                    source = session.find_import(None, path, session.budget.disk_only())
                    if source.module.origin.main:
                        found.append(GoFolder(source, tuple(session.go_files(source))))
    return found


def packages_under(session: Session, folder: str) -> Iterator[GoFolder]:
    """Yield the packages that "folder/..." matches, for an absolute path."""
    project = session.project
    if folder == project.root and project.work_file and not _has(session, folder, "go.mod"):
        yield from project_packages(session)
    yield from _below(session, _place(session, folder))


def packages_below(session: Session, module: ModuleSource, top: str = "") -> Iterator[GoFolder]:
    """Yield the packages of a module from one of its folders down."""
    return _below(session, _package(module, top))


def package_at(session: Session, source: PackageSource) -> GoFolder:
    names = [*session.go_files(source), *session.go_files(source, tests=True)]
    return GoFolder(source, tuple(sorted(names)))


def packages_in(module: ModuleSource, folder: str = "") -> Iterator[PackageSource]:
    """Yield each folder of a module on disk, from `folder` down, with Go files other than tests."""
    go_mod = gomod.GoMod()
    if module.origin.main:
        with suppress(GodocentError):
            text = module.tree.read("go.mod")
            go_mod = gomod.parse(text) if re.search(rb"\bignore\b", text) else go_mod
    for name, listing in module.tree.walk(folder, _skipper(go_mod, folder)):
        if any(file.endswith(".go") and not file.endswith(TEST_SUFFIX) for file in listing.files):
            yield _package(module, name)


def texts(session: Session, folder: GoFolder) -> Iterator[tuple[str, bytes]]:
    """Yield each file's name and text. One that cannot be read goes into `session.missing`."""
    for name in folder.names:
        session.budget.check()
        try:
            yield name, session.read(folder.source, name)
        except GodocentError as error:
            session.missing[folder.file(name)] = error


def imports_of(session: Session, folder: GoFolder) -> list[ImportCount]:
    """Count the imports of a folder's files. They are read again only after a change."""

    def count() -> list[ImportCount]:
        from godocent.golang.syntax.outline import read_header

        specs: list[Import] = []
        for _, text in texts(session.fresh(), folder):
            specs += read_header(text).imports
        counts = Counter((spec.path, spec.alias) for spec in specs)
        return [ImportCount(*spelling, files) for spelling, files in counts.items()]

    unsaved = session.buffers_in(folder.path)
    key = f"imports {folder.path!a} {bool(unsaved):d}"
    stamp = stamp_of(session, folder)
    return session.memo(key, stamp, list[ImportCount], count, durable=not unsaved)


def stamp_of(session: Session, folder: GoFolder) -> str:
    """Return a text that changes whenever one of a folder's Go files does."""
    tree, unsaved = folder.source.module.tree, session.buffers_in(folder.path)
    stamps = [
        hash(unsaved[name])
        if name in unsaved
        else tree.stamp(paths.join(folder.source.folder, name))
        for name in folder.names
    ]
    return ascii((tree.key, folder.names, stamps))


def file_groups(
    session: Session,
    folder: GoFolder,
    names: Collection[str] | None = None,
    *,
    unbuilt: bool = False,
) -> list[list[str]]:
    """Group a folder's files, or just `names`, into those that are built together.

    A file that no platform builds is left out, unless `unbuilt` asks for it.
    """
    outlines = {o.name: o for t in (False, True) for o in session.outlines(folder.source, tests=t)}
    groups: dict[object, list[str]] = {}
    for name in folder.names if names is None else names:
        key: object = name
        if outline := outlines.get(name):
            context = file_context(name, outline.constraint, session.context)
            if context is None and not unbuilt:
                continue
            is_here = builds(name, outline.constraint, session.context)
            if context and (is_here or outline.package != "main"):  # A generator stands alone.
                key = context, outline.package, name.endswith(TEST_SUFFIX)
        groups.setdefault(key, []).append(name)
    return list(groups.values())


def open_group(
    session: Session, folder: GoFolder, names: Iterable[str]
) -> Iterator[tuple[Session, File]]:
    """Yield each file of one of `file_groups`, in a sibling session whose platform builds it."""
    sibling, files = session, dict[str, File]()
    for name in names:
        if name not in files:
            sibling, first = session.for_file(folder.file(name))
            files = {file.name: file for file in first.package.files}
        yield sibling, files[name]


def _below(session: Session, top: PackageSource) -> Iterator[GoFolder]:
    module = top.module
    main = session.project.main(module.origin.module) if module.origin.main else None
    skips = _skipper(main.go_mod if main else gomod.GoMod(), top.folder)
    unsaved = set(_unsaved_folders(session, top, skips)) if module.tree.key is None else set()

    def walk() -> Iterator[str]:
        for name, listing in module.tree.walk(top.folder, skips):
            session.budget.check()
            if name in unsaved or any(file.endswith(".go") for file in listing.files):
                unsaved.discard(name)
                yield name
        yield from sorted(unsaved)

    for name in walk():
        folder = package_at(session, top if name == top.folder else _package(module, name))
        if folder.names:
            yield folder


def _unsaved_folders(
    session: Session, top: PackageSource, skips: Callable[[str], bool]
) -> Iterator[str]:
    """Yield the folders that buffers put Go files in: they need not be on disk."""
    tree = top.module.tree
    is_module = partial(_has, session, name="go.mod")
    for path in {os.path.dirname(each) for each in session.unsaved() if each.endswith(".go")}:
        if (below := relative(path, tree.path(top.folder))) is not None:
            steps = [paths.join(top.folder, step) for step in paths.prefixes(below) if step]
            hidden = any(part[:1] == "." or part == "vendor" for part in below.split("/"))
            if not hidden and not any(skips(step) or is_module(tree.path(step)) for step in steps):
                yield paths.join(top.folder, below) if below else top.folder


def _skipper(go_mod: gomod.GoMod, top: str) -> Callable[[str], bool]:
    """Whoever starts inside a folder that go.mod ignores has asked for it."""
    obeys = bool(go_mod.ignored) and not (top and go_mod.ignores(top))

    def skips(folder: str) -> bool:
        name = folder.rpartition("/")[2]
        return name == "testdata" or name.startswith("_") or (obeys and go_mod.ignores(folder))

    return skips


def _has(session: Session, folder: str, name: str) -> bool:
    path = os.path.join(folder, name)
    return session.buffer(path) is not None or os.path.isfile(path)


def _place(session: Session, folder: str) -> PackageSource:
    return session.find_file(os.path.join(folder, "_.go"))


def _package(module: ModuleSource, folder: str) -> PackageSource:
    prefix = "" if module.origin.module == STD else module.origin.module
    return PackageSource(paths.join(prefix, folder), module, folder)
