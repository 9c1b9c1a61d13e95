"""Compares one symbol with a newer version's, from what is on disk alone."""

from __future__ import annotations

from typing import cast

from godocent.base.budget import Budget
from godocent.base.english import first_few
from godocent.base.model.changes import Change
from godocent.base.model.declarations import is_exported
from godocent.features.upgrade.builds import Build
from godocent.features.upgrade.findings import Findings, Subject
from godocent.features.upgrade.matching import Correspondence
from godocent.features.upgrade.symbols import compare_symbols
from godocent.features.upgrade.typedefs import TypeComparison
from godocent.golang.types.binding import declared_type
from godocent.golang.types.bound import Named, actual
from godocent.golang.types.packages import Package, Symbol
from godocent.project.loader import Session, is_internal

_NAMED_MEMBERS = 3
_FROM_DISK = cast(Budget, None)  # With no budget, the locator starts no load.


def fate_of(session: Session, package: Package, symbol: Symbol | None, version: str) -> str:
    """Say in a sentence how a symbol or a package differs in a version; "" if it does not."""
    loader, project, module = session.loader, session.project, package.source.module
    newer = session.find_module(module.origin.module, version, _FROM_DISK)
    builds = [Build(loader, project, session.budget, m, local_only=True) for m in (module, newer)]
    for build in builds:
        build.context = session.context
    match, findings = Correspondence(*builds), Findings()
    old, new = (
        build.load(source) if (source := build.source_in(package.source.folder)) else None
        for build in builds
    )
    if old is None or (new is None and is_internal(package.path)):
        return ""
    if new is None:
        return f"Its package is gone in {version}." if symbol else f"Gone in {version}."
    if symbol is None:
        findings.compare_package_docs(Subject(old.path, "", None, None), old.doc, new.doc)
    else:
        _compare(match, findings, old, new, symbol)
    changes = [each for each in findings.changes.values() if each.kind != "doc"]
    return _sentence(changes, symbol.name if symbol else "", version)


def _compare(
    match: Correspondence, findings: Findings, old: Package, new: Package, symbol: Symbol
) -> None:
    name, _, member = symbol.name.partition(".")
    if symbol.decl.kind in ("field", "method") and not member:
        return  # Of a type that has no name.
    before, after = old.lookup(name), new.lookup(name)
    subject = Subject(old.path, name, before, after)
    if before is None or (after is None and (is_internal(old.path) or not is_exported(name))):
        return  # A hidden type may go on under another name.
    if not member:
        compare_symbols(match, findings, subject)
    elif after is None:
        findings.add(subject._replace(name=symbol.name), "removed", True)
    elif isinstance(heir := actual(declared_type(after, after.scope)), Named):
        TypeComparison(match, findings, subject, before, heir.symbol).compare_member(member)


def _sentence(changes: list[Change], name: str, version: str) -> str:
    own = {each.kind: each for each in changes if each.name == name}
    if "removed" in own:
        return f"Gone in {version}."
    changed = own.get("changed")
    if "deprecated" in own and not (changed and changed.breaking):
        notice = own["deprecated"].detail.removeprefix("Deprecated:").strip()
        return f"Deprecated in {version}: {notice}" if notice else f"Deprecated in {version}."
    if changed:
        return f"Changed in {version}: {changed.detail or f'it is now {changed.after}'}."
    broken = list(dict.fromkeys(c.name.rpartition(".")[2] for c in changes if c.breaking))
    listed = first_few(broken, _NAMED_MEMBERS)
    return f"Changed in {version}, with breaking changes to {listed}." if broken else ""
