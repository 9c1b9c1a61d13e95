"""Brings one module's part of the index up to date."""

from __future__ import annotations

from godocent.base.budget import Budget, Progress
from godocent.base.errors import Unavailable
from godocent.base.model.origin import ModuleSource, PackageSource
from godocent.features.docs.relations.facts import facts_of
from godocent.features.docs.relations.index import (
    CODE,
    Indexed,
    PackageHead,
    RelationIndex,
    edition_of,
)
from godocent.features.docs.relations.stubs import stub_of
from godocent.project.indexing import can_change, module_key, package_stamps
from godocent.project.loader import Session
from godocent.project.scan import packages_in

SPANS_PER_WRITE = 150  # Also how much parsed source is in memory at once.


def current_edition(session: Session, module: ModuleSource) -> str | None:
    """Return the edition that a module's index must have; None if any will do."""
    return edition_of(package_stamps(session, _sources(module))) if can_change(module) else None


def update(index: RelationIndex, session: Session, module: ModuleSource, budget: Budget) -> None:
    """`session` reads in bulk, and from disk only. Progress goes to `budget`."""
    key = module_key(session.project, module) + CODE
    with index.reading() as reading:
        edition = reading.editions([key]).get(key)
        if edition and not can_change(module):
            return
        stored = {(head.path, head.stamp) for head in reading.heads(key).values()}
    sources = _sources(module)
    stamps = {each.import_path: "" for each in sources}
    stamps = package_stamps(session, sources) if can_change(module) else stamps
    if edition == edition_of(stamps):
        return
    stale = [each for each in sources if (each.import_path, stamps[each.import_path]) not in stored]
    title, batch, spans = f"Indexing the types of {module.origin.module}", list[Indexed](), 0
    try:
        for done, source in enumerate(stale):
            budget.report(Progress(title, done, len(stale), "packages"))
            budget.check()
            batch.append(_read(session, source, stamps[source.import_path]))
            spans += session.load(source).span_count
            if spans >= SPANS_PER_WRITE or source is stale[-1]:
                index.store(key, batch)
                session, batch, spans = session.fresh(), [], 0
        if not can_change(module) and not any(module.tree.listing("")):
            raise Unavailable(f"the files of {module.origin.module} are gone", "Ask again.")
        index.finish(key, stamps)
    finally:
        if stale:
            budget.report(Progress(title, finished=True))


def _sources(module: ModuleSource) -> list[PackageSource]:
    """Internal packages count too: a public type may embed theirs, or be an alias of one."""
    return [each for each in packages_in(module) if each.import_path.isprintable()]


def _read(session: Session, source: PackageSource, stamp: str) -> Indexed:
    package = session.load(source)
    if not package.name or package.availability or package.is_foreign_program:
        return Indexed(PackageHead(source.import_path, source.folder, stamp), b"", {})
    imports = {spec.path for file in package.files for spec in file.header.imports}
    head = PackageHead(package.path, source.folder, stamp, package.name, tuple(sorted(imports)))
    return Indexed(head, stub_of(package), facts_of(package))
