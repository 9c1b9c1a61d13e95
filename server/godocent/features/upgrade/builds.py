"""The project's packages as they would be with one module at a given version."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from godocent.base.budget import Budget
from godocent.base.errors import Cancelled, GodocentError, NotFound, Unavailable
from godocent.base.model.declarations import Span, SpanDecls
from godocent.base.model.origin import STD, ModuleSource, PackageSource
from godocent.golang.modules import gomod, paths, releases, semver
from godocent.golang.types.packages import File, Package, Symbol
from godocent.project.loader import Loader, Session
from godocent.project.workspace import Project
from godocent.sources.catalog import parse_go_mod

# Past this many parsed spans, long work starts over with new builds, to bound its memory.
MAX_SPANS = 700

Pieces = dict[tuple[str, int, int], SpanDecls]


class Build(Session):
    """A session in which every import of the module, by anyone, leads to the one version."""

    def __init__(
        self,
        loader: Loader,
        project: Project,
        budget: Budget,
        module: ModuleSource,
        *,
        imported_as: str = "",
        pieces: Pieces | None = None,
        local_only: bool = False,
    ) -> None:
        """`imported_as` is the path that the project writes, if this is another major version.

        Builds that share `pieces` parse the text that they have in common once, past the index.
        With `local_only`, no dependency is read, since that might take a download.
        """
        super().__init__(loader, project, budget, bulk=pieces is not None)
        self.module = module
        self.path = module.origin.module
        self.spans_read = 0
        self._imported_as = imported_as or self.path
        self._pieces = pieces
        self._local_only = local_only
        self._found: dict[str, Package | None] = {}
        if self.path == STD and module.origin.version:
            self.context = replace(self.context, go_minor=releases.minor(module.origin.version))

    @cached_property
    def go_mod(self) -> gomod.GoMod:
        return go_mod_of(self.module)

    def folder_of(self, import_path: str) -> str | None:
        """Return where a package would lie in the module, going by its path alone."""
        if self.path == STD:
            return import_path if paths.is_standard(import_path) else None
        return paths.folder_in(self.path, import_path)

    def path_of(self, folder: str) -> str:
        return folder if self.path == STD else paths.join(self.path, folder)

    def source_in(self, folder: str | None) -> PackageSource | None:
        if folder is None:
            return None
        source = PackageSource(self.path_of(folder), self.module, folder)
        with suppress(GodocentError):
            return source if self.go_files(source) else None
        return None

    def owns(self, symbol: Symbol) -> bool:
        return symbol.package.source.module.tree == self.module.tree

    def at(self, import_path: str) -> Package | None:
        """Return the package that the module would get for a path, which it may never import."""
        is_new = import_path not in self._found
        found = self._import(PackageSource(self.path, self.module, ""), import_path)
        if is_new and type(self.missing.get(import_path)) is NotFound:
            del self.missing[import_path], self._found[import_path]
        return found

    def imported(self, importer: Package, path: str) -> Package | None:
        if importer.origin.main and self._imported_as != self.path:
            source = self.source_in(paths.folder_in(self._imported_as, path))
            path = source.import_path if source else path
        if importer.origin.main and self.folder_of(path) is None:
            return super().imported(importer, path)
        if importer.origin.module == STD and not paths.is_standard(path):
            return super().imported(importer, path)  # From the library's own vendor folder.
        return self._import(importer.source, path)

    def piece(self, file: File, span: Span) -> SpanDecls:
        self.spans_read += 1
        if self._pieces is None or file.package.source.module is not self.module:
            return super().piece(file, span)
        key = file.tree_name, span.line, hash(file.source[span.start : span.end])
        if key not in self._pieces:
            self._pieces[key] = super().piece(file, span)
        return self._pieces[key]

    def _import(self, importer: PackageSource, path: str) -> Package | None:
        if path not in self._found:
            try:
                source = self.source_in(self.folder_of(path)) or self._dependency(importer, path)
                self._found[path] = self.load(source)
            except Cancelled:
                raise
            except GodocentError as error:
                self.missing.setdefault(path, error)
                self._found[path] = None
        return self._found[path]

    def _dependency(self, importer: PackageSource, path: str) -> PackageSource:
        """Find a package at the higher of the versions that the module and the project ask for."""
        project = self.project
        if self._local_only and not (paths.is_standard(path) and self._has_library):
            raise Unavailable(f"{path} may need a download")
        if paths.is_standard(path):
            if self.path == STD and not importer.module.origin.main:
                raise NotFound(f"{self.module.origin.version} has no package {path}")
            return self.find_import(None, path)
        for module in paths.prefixes(path):
            wanted, pinned = self._required.get(module), project.requirements.get(module)
            is_settled = project.main(module) or project.replacement(module, "")
            if is_settled or (pinned and semver.key(pinned.version) >= semver.key(wanted or "")):
                return self.find_import(None, path)
            if wanted:
                found = self.find_module(module, wanted)
                source = PackageSource(path, found, paths.folder_in(module, path) or "")
                if self.go_files(source):
                    return source
        return self.find_import(importer, path)

    @cached_property
    def _required(self) -> dict[str, str]:
        return {entry.path: entry.version for entry in self.go_mod.requires}

    @cached_property
    def _has_library(self) -> bool:
        if self.project.toolchain:
            return self.project.toolchain in self.cached_versions(STD)
        return self.project.goroot is not None


def go_mod_of(module: ModuleSource) -> gomod.GoMod:
    if module.origin.module != STD:
        with suppress(NotFound):
            return parse_go_mod(module.tree.read("go.mod"))
    return gomod.GoMod()


def version_key(module: str, version: str | None) -> tuple[object, ...]:
    return releases.key(version) if module == STD else semver.key(version or "")
