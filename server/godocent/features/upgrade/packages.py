"""Compares two versions of a module, a package at a time."""

from __future__ import annotations

import re
from functools import partial

from godocent.base.budget import Budget, Progress
from godocent.base.errors import Cancelled, GodocentError
from godocent.base.model.changes import ApiChanges
from godocent.base.model.declarations import is_exported
from godocent.base.model.origin import STD, ModuleSource
from godocent.features.upgrade.abilities import (
    MethodSet,
    is_interface,
    method_set,
    satisfies,
    shortfall,
)
from godocent.features.upgrade.builds import MAX_SPANS, Build, Pieces
from godocent.features.upgrade.findings import Findings, Subject
from godocent.features.upgrade.matching import Correspondence
from godocent.features.upgrade.reach.deltas import Deltas, Memory
from godocent.features.upgrade.reach.folders import Node
from godocent.features.upgrade.symbols import compare_symbols
from godocent.features.upgrade.typedefs import TypeComparison
from godocent.golang.modules import paths
from godocent.golang.syntax.constraints import builds
from godocent.golang.types.binding import declared_type
from godocent.golang.types.packages import Package, Symbol
from godocent.project.loader import Loader, is_internal
from godocent.project.scan import packages_in
from godocent.project.workspace import Project

_MAY_EXPORT = re.compile(r"\*| [^a-z_= ]")


class ModuleComparison:
    def __init__(
        self, loader: Loader, project: Project, budget: Budget, old: ModuleSource, new: ModuleSource
    ) -> None:
        self.missing: dict[str, GodocentError] = {}
        self._arguments = loader, project, budget
        self._budget = budget
        self._modules = old, new
        self._findings = Findings()
        self._compared: set[str] = set()  # Hidden types.
        before, after = self._sides = [Build(*self._arguments, each) for each in self._modules]
        needs_others = _required(before) != _required(after)
        self._deltas: Deltas = Deltas(
            Memory(),
            (before, partial(self._node, before)),
            (after, partial(self._node, after)),
            is_opaque=lambda path: needs_others and not paths.is_standard(path),
        )
        self._match = self._fresh_builds()

    def run(self) -> ApiChanges:
        old, new = self._modules
        folders = sorted(_public_folders(old) | _public_folders(new))
        if old.origin.source == "vendor":  # It has only what the project imports.
            folders = sorted(_public_folders(old))
        title = f"Comparing {old.origin.module}"
        try:
            for done, folder in enumerate(folders):
                self._budget.check()
                self._budget.report(Progress(title, done, len(folders), "packages"))
                if not self._is_untouched(folder):
                    self._compare_folder(folder)
                before, after = self._match.old, self._match.new
                self.missing |= before.missing | after.missing
                if before.spans_read + after.spans_read > MAX_SPANS:
                    self._match = self._fresh_builds()
        finally:
            self._budget.report(Progress(title, len(folders), len(folders), "packages", True))
        return self._findings.result()

    def _fresh_builds(self) -> Correspondence:
        pieces: Pieces = {}
        old, new = (Build(*self._arguments, each, pieces=pieces) for each in self._modules)
        return Correspondence(old, new)

    def _is_untouched(self, folder: str) -> bool:
        """Tell whether a package's files are the same, and nothing below reaches its API."""
        old, new = self._sides
        path = old.path_of(folder)
        if old.context != new.context or old.path != new.path:
            return False
        before, link = self._node(old, path), self._deltas.link(path)
        is_same = before and link.node and before.hash == link.node.hash
        return bool(is_same) and not (link.delta and link.delta.names)

    def _node(self, side: Build, path: str) -> Node | None:
        source = side.source_in(side.folder_of(path))
        try:
            return self._deltas.folders.node(side, source) if source else None
        except Cancelled:
            raise
        except GodocentError:
            return None  # Loading the package says which file it is.

    def _compare_folder(self, folder: str) -> None:
        match, findings = self._match, self._findings
        old, new = _built(match.old, folder), _built(match.new, folder)
        path = match.old.path_of(folder)
        whole = Subject(path, "", None, None, (path,))
        if old is None:
            if new and new.name != "main":
                findings.add(whole._replace(package=new.path, reached_as=()), "added", False)
        elif new is None:
            findings.add(whole, "removed", True, "it was a command" * (old.name == "main"))
        elif new.name == "main" and old.name != "main":
            findings.add(whole, "changed", True, "it is a command now, and cannot be imported")
        elif old.name != "main":
            if old.name != new.name:
                findings.add(whole, "changed", True, f"package {old.name} is now {new.name}")
            findings.compare_package_docs(whole, old.doc, new.doc)
            self._compare_packages(old, new)

    def _compare_packages(self, old: Package, new: Package) -> None:
        match, findings = self._match, self._findings
        before, after = _exported(old), _exported(new)
        both = before | after
        types = []
        # Types come first: they settle which hidden type goes on under which name.
        for name in sorted(both, key=lambda name: (both[name].decl.kind != "type", name)):
            self._budget.check()
            one, other = before.get(name), after.get(name)
            home, reached_as = (old.path, (one.full_name,)) if one else (new.path, ())
            subject = Subject(home, name, one, other, reached_as)
            compare_symbols(match, findings, subject)
            if one and other and one.decl.kind == other.decl.kind == "type" and not one.decl.alias:
                types.append(subject)
        while match.exposed:
            self._budget.check()
            one, other = match.exposed.pop()
            if one.full_name not in self._compared:
                self._compared.add(one.full_name)
                subject = Subject(one.package.path, one.name, one, other, (one.full_name,))
                TypeComparison(match, findings, subject, one, other).run()
                types += [subject] if one.package is old else []
        self._compare_implementations(types)

    def _compare_implementations(self, types: list[Subject]) -> None:
        """Find the package's types that stop implementing one of its interfaces."""
        contracts = [each for each in types if _are_interfaces(each.old, each.new)]
        if not contracts:
            return
        sets = {each.name: (_methods(each.old), _methods(each.new)) for each in types}
        for contract in contracts:
            self._budget.check()
            asked, asks = sets[contract.name]
            for subject in types:
                had, has = sets[subject.name]
                if subject is contract or not asked.methods.keys() <= had.methods.keys():
                    continue
                if asked.complete and shortfall(has, asks) and satisfies(had, asked):
                    detail = f"it no longer implements {contract.name}"
                    self._findings.add(subject, "changed", True, detail)
                    self._findings.lost_methods = True


def _are_interfaces(*symbols: Symbol | None) -> bool:
    return all(each and is_interface(declared_type(each, each.scope)) for each in symbols)


def _methods(symbol: Symbol | None) -> MethodSet:
    return method_set(declared_type(symbol, symbol.scope) if symbol else None)


def _public_folders(module: ModuleSource) -> set[str]:
    folders = {each.folder for each in packages_in(module) if not is_internal(each.folder)}
    if module.origin.module == STD:
        return {each for each in folders if each.partition("/")[0] not in ("cmd", "builtin", "")}
    return folders


def _required(build: Build) -> set[tuple[str, str]]:
    return {(entry.path, entry.version) for entry in build.go_mod.requires}


def _built(build: Build, folder: str) -> Package | None:
    """Load a folder's package, unless it has no file for the project's platform."""
    source = build.source_in(folder)
    package = build.load(source) if source else None
    first = package.files[0].outline if package and package.files else None
    return package if first and builds(first.name, first.constraint, build.context) else None


def _exported(package: Package) -> dict[str, Symbol]:
    found: dict[str, Symbol] = {}
    for file in package.files:
        for span in file.outline.spans:
            for symbol in file.symbols_in(span) if _MAY_EXPORT.search(span.names) else ():
                if is_exported(symbol.decl.name) and not symbol.decl.receiver:
                    found.setdefault(symbol.decl.name, symbol)
    return found
