"""Decides whether a name that was not found is certainly missing, or merely out of sight."""

from __future__ import annotations

import os

from godocent.base.errors import Cancelled, GodocentError, NotFound, Unavailable
from godocent.base.model.declarations import ANY_NAME, InterfaceOf, StructOf
from godocent.base.model.origin import STD, ModuleSource, Origin
from godocent.golang.modules import paths, releases
from godocent.golang.modules.gomod import GoMod
from godocent.golang.syntax.platforms import EXPERIMENT
from godocent.golang.types.bound import MaybeType
from godocent.golang.types.members import named_parts
from godocent.golang.types.packages import File, Package, Symbol
from godocent.project.loader import Session
from godocent.sources.catalog import parse_go_mod

_LOW_LEVEL = ("runtime", "syscall", "internal")


class Absence:
    """For one session, which must already be on the platform of the files that are checked."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._whole: dict[Package, bool] = {}
        self._doubted: dict[Package, bool] = {}
        self._others: dict[Package, Package] = {}

    def of_name(self, package: Package, name: str) -> bool:
        if not self._is_whole(package) or self._unbuilt(package).lookup(name):
            return False
        # The scan behind `lookup` can miss a name among comments. A hidden name is absent too.
        return bool(package.lookup(name)) or all(each.name != name for each in package.symbols())

    def doubts(self, symbol: Symbol) -> bool:
        """Tell whether a declaration that was read may not be the one that is compiled."""
        package = symbol.package
        if package not in self._doubted:
            self._doubted[package] = bool(
                package.origin.source == "pkgsite"
                or package.availability
                or not self._is_built_with(package.origin)
                or self._may_be_ported(package)
            )
        is_damaged = symbol.decl.damaged or bool(symbol.owner and symbol.owner.decl.damaged)
        return is_damaged or (self._doubted[package] and not symbol.local)

    def of_member(self, of: MaybeType, name: str) -> bool:
        """Ask only after the search has seen every embedded type."""
        return all(
            self._is_whole(part.symbol.package)
            and not part.symbol.decl.damaged
            and not self._has_elsewhere(part.symbol, name)
            for part in named_parts(of)
        )

    def of_package(self, importer: File, path: str) -> ModuleSource | None:
        """Return the pinned module that would have a package, if it certainly does not."""
        session = self._session
        owner = self.owner(importer, path)
        if owner is None or not self.is_not_found(path):
            return None
        if owner == STD and self._has_foreign_tags():
            return None  # Such a tag may stand for another compiler, with packages of its own.
        try:
            module = session.find_module(owner)
            origin = module.origin
            if origin.source == "vendor" and origin.version:  # It has only what is imported.
                module = session.find_module(owner, origin.version)
        except Cancelled:
            raise
        except GodocentError:
            return None
        files = module.tree.listing(path if owner == STD else paths.folder_in(owner, path) or "")
        has_files = any(name.endswith(".go") for name in files.files)
        return module if self._is_built_with(origin) and not has_files else None

    def is_not_found(self, path: str) -> bool:
        """Tell an import that nothing provides from one that could not be fetched."""
        error = self._session.missing.get(path)
        return isinstance(error, NotFound) and not isinstance(error, Unavailable)

    def owner(self, importer: File, path: str) -> str | None:
        """Return the module of the project that an import path lies in."""
        project, home = self._session.project, importer.package.source.module
        wanted = {entry.path for entry in go_mod_of(home).requires}
        for module in paths.prefixes(path):
            if module in project.requirements or project.main(module):
                return module if home.origin.pinned or not home.origin.module else None
            if module in wanted or paths.split_major(module)[1]:
                return None  # A module of its own, which the project does not have.
        return STD if paths.is_standard(path) else None

    def _is_built_with(self, origin: Origin) -> bool:
        """The standard library at hand says nothing about a newer Go."""
        if origin.module != STD or origin.version is None:
            return True
        go_line = releases.minor(self._session.project.go_version or "")
        return releases.minor(origin.version) >= max(self._session.context.go_minor, go_line)

    def _may_be_ported(self, package: Package) -> bool:
        """Another compiler, a patched Go or an unofficial port has low-level names of its own."""
        if package.origin.module != STD or package.path.partition("/")[0] not in _LOW_LEVEL:
            return False
        context = self._session.context
        entry_points = package.source.module.tree.listing("runtime").files
        is_official = f"rt0_{context.goos}_{context.goarch}.s" in entry_points
        return not is_official or self._has_foreign_tags()

    def _has_foreign_tags(self) -> bool:
        added = self._session.context.tags - self._session.project.context.tags
        return any(EXPERIMENT not in tag for tag in added)

    def _is_whole(self, package: Package) -> bool:
        if package not in self._whole:
            folder = package.source.module.tree.path(package.source.folder)
            self._whole[package] = (
                package.origin.source != "pkgsite"
                and self._is_built_with(package.origin)
                and not self._may_be_ported(package)
                and bool(package.files)
                and all(file.is_sound() for file in package.files)
                and all(os.path.dirname(path) != folder for path in self._session.missing)
            )
        return self._whole[package]

    def _unbuilt(self, package: Package) -> Package:
        """Gather the files for other platforms and tags, and those with no package clause yet."""
        if package not in self._others:
            source, built = package.source, {file.name for file in package.files}
            outlines = [*self._session.outlines(source)]
            if any(name.endswith("_test.go") for name in built):
                outlines += self._session.outlines(source, tests=True)
            rest = [o for o in outlines if o.name not in built and o.package in (package.name, "")]
            self._others[package] = Package(source, package.name, rest, self._session)
        return self._others[package]

    def _has_elsewhere(self, named: Symbol, member: str) -> bool:
        if named.local:
            return False
        others, name = self._unbuilt(named.package), named.decl.name
        if others.method(name, member):
            return True
        twins = (
            symbol.decl.type
            for file in others.files
            for span in file.outline.spans
            if f" {name} " in span.names or span.names == ANY_NAME
            for symbol in file.symbols_in(span)
            if symbol.name == name
        )
        return any(
            decl.name == member
            for twin in twins
            if isinstance(twin, StructOf | InterfaceOf)
            for decl in (twin.fields if isinstance(twin, StructOf) else twin.methods)
        )


def go_mod_of(module: ModuleSource) -> GoMod:
    try:
        return parse_go_mod(module.tree.read("go.mod"))
    except GodocentError:
        return GoMod()
