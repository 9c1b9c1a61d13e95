"""Brings the shelf of one module up to date."""

from __future__ import annotations

import os
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from msgspec.structs import replace

from godocent.base.budget import Budget, Progress
from godocent.base.errors import Unavailable
from godocent.base.model.origin import ModuleSource, PackageSource
from godocent.features.search.entries import PackageEntry
from godocent.features.search.index import Indexed, Snapshot, SymbolIndex
from godocent.features.search.ranking import standing
from godocent.project.loader import Loader, Session, is_internal
from godocent.project.scan import packages_in
from godocent.project.workspace import Project
from godocent.sources.trees import file_stamp

if TYPE_CHECKING:
    from godocent.features.search.usage import Usage

SYMBOLS_PER_WRITE = 1500


class IndexPlan(NamedTuple):
    """What a module's shelf should hold."""

    module: ModuleSource
    key: str
    stamps: dict[str, str] | None  # By import path, for a module that can change.

    def is_met(self, snapshot: Snapshot, complete: bool) -> bool:
        return complete and (self.stamps is None or self.stamps == snapshot.stamps(self.key))


def wanted_of(loader: Loader, project: Project, module: ModuleSource) -> IndexPlan:
    origin, tree, context = module.origin, module.tree, project.context
    content, stamps = tree.key, None
    if origin.source == "vendor" and origin.version:
        # `go mod vendor` always writes this file, and checking every other one would be slow.
        content = tree.path("") + file_stamp(os.path.join(project.vendor_folder, "modules.txt"))
    elif content is None:
        session = loader.session(project, Budget())
        stamps = {each.import_path: _stamp(session, each) for each in _searched(module)}
    build = context.goos, context.goarch, context.cgo, sorted(context.tags), context.go_minor
    identity = _digest(content or tree.path(""), origin.main, build)
    is_public = not (origin.private or origin.replacement)
    # Package search shows the first two words.
    version = origin.version if is_public and origin.version else ""
    return IndexPlan(module, f"{origin.module} {version} {identity}", stamps)


def shelve(
    index: SymbolIndex, loader: Loader, project: Project, wanted: IndexPlan, budget: Budget
) -> None:
    from godocent.features.search.usage import Usage

    module, key = wanted.module, wanted.key
    with index.reading() as snapshot:
        shelf = snapshot.shelves([key]).get(key)
        if shelf and wanted.is_met(snapshot, shelf.complete):
            return
    stamps = wanted.stamps
    sources = [each for each in _searched(module) if stamps is None or each.import_path in stamps]
    title = f"Indexing {module.origin.module}"
    usage, batch = Usage(), list[Indexed]()
    try:
        budget.report(Progress(title, 0, len(sources), "packages"))
        if stamps is None and sources:
            usage.scan(module, budget)
        stored = None
        for done, source in enumerate(sources, 1):
            if stored is None:
                with index.reading() as snapshot:
                    stored = snapshot.stamps(key)
            stamp = stamps[source.import_path] if stamps else ""
            if stored.get(source.import_path) != stamp:
                batch.append(
                    _read(loader.session(project, budget, bulk=True), source, stamp, usage)
                )
                budget.report(Progress(title, done, len(sources), "packages"))
            if batch and (
                done == len(sources) or sum(len(b.symbols) for b in batch) >= SYMBOLS_PER_WRITE
            ):
                budget.check()
                index.store(key, batch)
                batch, stored = [], None
        if stamps is None and not any(module.tree.listing("")):
            raise Unavailable(f"the files of {module.origin.module} are gone", "Search again.")
        index.finish(key, [source.import_path for source in sources])
    finally:
        budget.report(Progress(title, finished=True))


def _searched(module: ModuleSource) -> list[PackageSource]:
    return [
        source
        for source in packages_in(module)
        if source.import_path.isprintable()
        and (module.origin.main or not is_internal(source.import_path))
    ]


def _read(session: Session, source: PackageSource, stamp: str, usage: Usage) -> Indexed:
    from godocent.features.search import api
    from godocent.features.search.usage import symbols_used

    session.budget.check()
    package, is_own = session.load(source), source.module.origin.main
    is_foreign_program = package.name in ("main", "documentation") and not is_own
    if not package.name or is_foreign_program or "GOEXPERIMENT" in package.availability:
        return Indexed(PackageEntry(path=source.import_path, stamp=stamp), ())
    entries = api.entries(session, package, usage)
    described = api.package_entry(package, stamp, len(entries), usage)
    if is_own:
        uses = {used for file in package.files for used in symbols_used(file.source)}
        described = replace(described, uses=tuple(sorted(uses)))
    return Indexed(described, [(standing(entry), entry) for entry in entries])


def _stamp(session: Session, source: PackageSource) -> str:
    tree, workspace = source.module.tree, session.loader.workspace
    names = [f"{source.folder}/{name}".lstrip("/") for name in session.go_files(source)]
    buffers = (workspace.buffer(tree.path(name)) for name in names)
    stamps = (
        tree.stamp(name) if text is None else crc32(text)
        for name, text in zip(names, buffers, strict=True)
    )
    return _digest(names, *stamps)


def _digest(*parts: object) -> str:
    return blake2b(ascii(parts).encode(), digest_size=12).hexdigest()
