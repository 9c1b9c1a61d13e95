"""From a file on disk to the package that it is part of."""

from __future__ import annotations

import os
from contextlib import suppress

from godocent.base.errors import GodocentError, NotFound
from godocent.base.model.origin import STD, ModuleSource, Origin, PackageSource
from godocent.golang.modules import gomod, paths, releases
from godocent.project.locator import standard
from godocent.project.locator.packages import Packages, amended
from godocent.project.locator.selector import Selected, Selector
from godocent.project.workspace import Project, Workspace
from godocent.sources.downloads import Downloads
from godocent.sources.goroot import Goroot
from godocent.sources.modcache import Place, relative
from godocent.sources.trees import DirTree, read_file

LONE_PACKAGE = "command-line-arguments"


class Placement:
    """Uses only what is on disk. The tree that it returns has the file at the path given."""

    def __init__(self, workspace: Workspace, packages: Packages, downloads: Downloads) -> None:
        self._workspace = workspace
        self._packages = packages
        self._downloads = downloads

    def package(self, selector: Selector, path: str) -> PackageSource:
        project, folder = selector.project, os.path.dirname(os.path.abspath(path))
        return (
            self._in_goroot(project, folder)
            or self._in_vendor(project, folder)
            or self._in_folders(selector, folder)
            or self._on_shelf(selector, folder)
            or self._alone(folder)
        )

    def _in_goroot(self, project: Project, folder: str) -> PackageSource | None:
        goroot = project.goroot
        name = relative(folder, goroot.source) if goroot else None
        if name is None and (name := self._workspace.below_goroot(folder)) is not None:
            goroot = Goroot.at(self._workspace.settings.go.goroot or "")
        if goroot is None or name is None:
            return None
        pinned = project.toolchain is None and goroot == project.goroot
        notes = (project.go_too_new,) if pinned and project.go_too_new else ()
        module = standard.installed(goroot, pinned=pinned, notes=notes)
        root = folder[: len(folder) - len(name)].rstrip(os.sep)
        return PackageSource(name, ModuleSource(module.origin, goroot.tree().moved(root)), name)

    def _in_vendor(self, project: Project, folder: str) -> PackageSource | None:
        if project.vendor is None or not (path := relative(folder, project.vendor_folder)):
            return None
        listed = project.vendor.packages.get(path)
        for module in [listed.path] if listed else paths.prefixes(path):
            if entry := project.vendor.modules.get(module):
                source = self._packages.vendored(project, entry)
                return PackageSource(path, source, paths.folder_in(module, path) or "")
        return None

    def _in_folders(self, selector: Selector, folder: str) -> PackageSource | None:
        project = selector.project
        mains = {main.folder: main for main in project.mains}
        root = folder
        while root not in mains and root not in project.replace_folders:
            if os.path.dirname(root) == root or os.path.isfile(os.path.join(root, "go.mod")):
                return None
            root = os.path.dirname(root)
        if root in mains:
            source = self._packages.main(mains[root])
        else:
            module = project.replace_folders[root]
            version = next(
                v
                for (m, v), to in project.replacements.items()
                if m == module and to.folder == root
            )
            source = self._packages.selected(selector, module, Selected(version), None)
        return _package(source, relative(folder, root) or "")

    def _on_shelf(self, selector: Selector, folder: str) -> PackageSource | None:
        place = self._workspace.place(folder)
        if place is None:
            return None
        project = selector.project
        if place.module == releases.TOOLCHAIN_MODULE:
            name = paths.folder_in("src", place.folder)
            release = releases.from_module_version(place.version)
            if name is None or release is None:
                return None
            source = self._files_at(project, place, os.path.join(place.root, "src"))
            pinned = release == standard.pinned_release(project)
            return PackageSource(
                name, amended(source, module=STD, version=release, pinned=pinned), name
            )
        source = self._files_at(project, place, place.root)
        for (module, _), target in project.replacements.items():
            if target[:2] == place[:2]:
                with suppress(GodocentError):
                    choice = selector.select(module, None)
                    if choice and project.replacement(module, choice.version) == target:
                        origin = self._packages.selected(selector, module, choice, None).origin
                        return _package(ModuleSource(origin, source.tree), place.folder)
        pinned = self._packages.is_pinned(selector, place.module, place.version)
        return _package(amended(source, pinned=pinned), place.folder)

    def _files_at(self, project: Project, place: Place, root: str) -> ModuleSource:
        private = self._workspace.settings.is_private(place.module)
        origin = Origin(
            module=place.module, version=place.version, source="modcache", private=private
        )
        for read in (self._downloads.source, self._downloads.kept):
            with suppress(GodocentError):
                copy = read(place.module, place.version, project.sums, None)
                found = ModuleSource(origin, copy.tree.moved(root))
                if (copy.source == "modcache") == self._is_gos(place):
                    return amended(
                        found, source=copy.source, verified=copy.verified, notes=copy.notes
                    )
        return ModuleSource(origin, DirTree(root))

    def _is_gos(self, place: Place) -> bool:
        modcache = self._workspace.settings.go.modcache
        spellings = modcache, os.path.realpath(modcache)
        return any(relative(place.root, folder) is not None for folder in spellings)

    def _alone(self, folder: str) -> PackageSource:
        """Place a file that the project has no part in: under its own go.mod, or by itself."""
        root = folder
        while not os.path.isfile(marker := os.path.join(root, "go.mod")):
            if os.path.dirname(root) == root:
                origin = Origin(module="", version=None, source="directory", pinned=True, main=True)
                return PackageSource(LONE_PACKAGE, ModuleSource(origin, DirTree(folder)), "")
            root = os.path.dirname(root)
        module = ""
        with suppress(NotFound):
            module = gomod.parse(read_file(marker)).module or ""
        name = relative(folder, root) or ""
        if module == STD and (goroot := Goroot.at(os.path.dirname(root))):
            return PackageSource(name, standard.installed(goroot, pinned=False), name)
        private = self._workspace.settings.is_private(module)
        origin = Origin(module=module, version=None, source="directory", private=private)
        return _package(ModuleSource(origin, DirTree(root)), name)


def _package(module: ModuleSource, folder: str) -> PackageSource:
    return PackageSource(paths.join(module.origin.module, folder) or LONE_PACKAGE, module, folder)
