"""Hover, version completion and links in go.mod and go.work."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TypeVar

from godocent.base.budget import Budget
from godocent.base.errors import ChecksumMismatch, GodocentError, Pending
from godocent.base.model.editing import Cursor
from godocent.base.model.modfile import (
    ModuleHover,
    ModuleLink,
    Release,
    Requirement,
    Role,
    VersionChoices,
)
from godocent.base.model.modules import BuildModule
from godocent.base.model.origin import ModuleSource, Origin, PackageSource
from godocent.features.check.vulnerabilities import coordinates
from godocent.features.deps.graph import Lookups
from godocent.features.editor.modlines import Mention, ModuleText, version_slot
from godocent.golang.modules import gomod, paths
from godocent.golang.syntax import comments
from godocent.project.loader import Loader
from godocent.project.newer import newer_version
from godocent.project.workspace import Project
from godocent.sources.trees import DirTree, read_file
from godocent.sources.vulndb import VulnDb

T = TypeVar("T")

MAX_VERSIONS = 200


class ModuleFiles:
    def __init__(self, loader: Loader, vulndb: VulnDb) -> None:
        self._loader = loader
        self._vulndb = vulndb

    def hover(self, at: Cursor, budget: Budget) -> ModuleHover | None:
        """Describe the module at the cursor with what can be learned within the budget."""
        mention = ModuleText(at.text).at(at.offset)
        if mention is None:
            return None
        project = self._loader.project_of(at.path)

        def describe(wait: Budget) -> ModuleHover | None:
            return _Inquiry(self._loader, self._vulndb, project, at.path, wait).hover(mention)

        if budget.remaining() != 0:
            describe(
                budget.no_wait()
            )  # Start every download, so that a slow one holds up no other.
        return describe(budget)

    def versions(self, at: Cursor, budget: Budget) -> VersionChoices | None:
        """List the versions that fit what is typed, or return None where no version belongs."""
        slot = version_slot(at.text, at.offset)
        if slot is None:
            return None
        session = self._loader.session(self._loader.project_of(at.path), budget)
        try:
            listed = session.published(slot.module)
        except Pending:
            return VersionChoices(start=slot.start, end=slot.end, partial=True)
        typed = "v" + at.text[slot.start : at.offset].decode().lower().removeprefix("v")
        fitting = [each for each in listed.versions if each.version.lower().startswith(typed)]
        return VersionChoices(
            start=slot.start,
            end=slot.end,
            versions=tuple(fitting[:MAX_VERSIONS]),
            latest=listed.latest,
            # Deleting a character widens the list, so the editor must ask again.
            partial=min(len(fitting), MAX_VERSIONS) < len(listed.versions),
        )

    def requirements(self, text: bytes) -> list[Requirement]:
        return list(ModuleText(text).requirements())

    def newer(self, path: str, module: str, version: str, budget: Budget) -> str:
        """Return a requirement's latest version if the project could move to it, else ""."""
        session = self._loader.session(self._loader.project_of(path), budget)
        return newer_version(session, module, version) or ""

    def links(self, path: str, text: bytes) -> list[ModuleLink]:
        """Say where each module and folder leads, without the network."""
        project = self._loader.project_of(path)
        inquiry = _Inquiry(self._loader, self._vulndb, project, path, Budget().disk_only())
        links = []
        for mention in ModuleText(text).mentions():
            target: Origin | str
            if folder := inquiry.folder(mention, mention.version):
                target = os.path.join(folder, "go.mod")
                if not os.path.isfile(target):
                    continue
            else:
                target = inquiry.origin(mention, mention.version)
            links.append(ModuleLink(mention.start, mention.end, target))
        return links


class _Inquiry:
    """Reads one file's lines in the light of its project. What fails is left out."""

    def __init__(
        self, loader: Loader, vulndb: VulnDb, project: Project, path: str, budget: Budget
    ) -> None:
        self._loader = loader
        self._vulndb = vulndb
        self._project = project
        self._path = path
        self._budget = budget
        self._session = loader.session(project, budget)
        # A dependency's go.mod can be open too, and it does not decide the build.
        self._decides = path in (project.work_file, *(main.file for main in project.mains))
        self._pending = False
        self._notes: list[str] = []

    def folder(self, mention: Mention, version: str) -> str | None:
        """Return the folder that a line names, or that the build puts in its module's place."""
        if mention.is_folder:
            written = mention.path.replace("\0", "")
            return os.path.normpath(os.path.join(os.path.dirname(self._path), written))
        if not self._is_in_build(mention):
            return None
        if main := self._project.main(mention.path):
            return main.folder
        target = self._project.replacement(mention.path, version)
        return target.folder if target else None

    def origin(self, mention: Mention, version: str) -> Origin:
        in_build = self._is_in_build(mention)
        target = self._project.replacement(mention.path, version) if in_build else None
        names = (mention.path, target.path) if target and not target.folder else (mention.path,)
        return Origin(
            module=mention.path,
            version=version or None,
            source="download",
            private=any(map(self._loader.settings.is_private, names)),
            replacement=str(target) if target else None,
            notes=tuple(self._notes),
        )

    def hover(self, mention: Mention) -> ModuleHover | None:
        if mention.is_folder or (self._is_in_build(mention) and self._project.main(mention.path)):
            return self._of_folder(mention, self.folder(mention, "") or "")
        if paths.import_path_fault(mention.path):
            return None
        role, version = self._version(mention)
        built = coordinates(origin := self.origin(mention, version))
        folder = self.folder(mention, version)
        newest = None if folder else self._try(lambda: self._session.latest(mention.path))
        latest = self._release(mention.path, newest) if newest else None
        if folder:
            file, synopsis = self._read_folder(folder)
            release = Release("", go=file.go if file else None)
        else:
            release = self._release(*built)
            synopsis = self._synopsis(mention.path, built, role) if built[1] else ""
        module = BuildModule(
            path=mention.path, version=origin.version, replacement=origin.replacement
        )
        standing = Lookups(self._session, self._vulndb).one(module)
        return ModuleHover(
            start=mention.start,
            end=mention.end,
            origin=self.origin(mention, version),
            role=role,
            synopsis=synopsis,
            release=release,
            latest=latest if standing.latest else None,
            standing=standing,
            project_go=self._project.go_version if self._decides else None,
            pending=self._pending,
        )

    def _is_in_build(self, mention: Mention) -> bool:
        return self._decides and mention.verb in ("require", "replace")

    def _version(self, mention: Mention) -> tuple[Role, str]:
        """Choose the version to describe: the build's for a requirement, else the line's own."""
        module, written = mention.path, mention.version
        if not self._is_in_build(mention):
            return "excluded" if mention.verb == "exclude" else "named", written
        if problem := self._project.unsettled.get(module):
            self._notes.append(problem)
            return "named", written
        # Waiting for the whole module graph would leave no time for the rest.
        pinned = self._session.pinned(module, self._budget.no_wait())
        if pinned is None or (mention.verb == "replace" and written not in ("", pinned)):
            return "named", written
        if written not in ("", pinned):
            self._notes.append(f"This line asks for {written}, but the build uses {pinned}.")
        return "pinned", pinned

    def _release(self, module: str, version: str) -> Release:
        if not version:
            return Release("")
        time = self._session.times(module, [version]).get(version)
        file = self._try(lambda: self._session.go_mod_at(module, version))
        return Release(version, time, file.go if file else None)

    def _synopsis(self, module: str, built: tuple[str, str], role: Role) -> str:
        # With no version, the locator gives what the build reads, which may be vendored.
        path, version = (module, None) if role == "pinned" else built
        source = self._try(lambda: self._session.find_module(path, version))
        return self._root_synopsis(source) if source else ""

    def _root_synopsis(self, source: ModuleSource) -> str:
        root = PackageSource(source.origin.module, source, "")
        return self._try(lambda: comments.synopsis(self._session.load(root).doc)) or ""

    def _of_folder(self, mention: Mention, folder: str) -> ModuleHover:
        file, synopsis = self._read_folder(folder)
        module = (file and file.module) or mention.path
        return ModuleHover(
            start=mention.start,
            end=mention.end,
            origin=Origin(
                module=module,
                version=None,
                source="directory",
                main=any(main.folder == folder for main in self._project.mains),
                notes=tuple(self._notes),
            ),
            role="folder",
            synopsis=synopsis,
            release=Release("", go=file.go if file else None),
            project_go=self._project.go_version if self._decides else None,
        )

    def _read_folder(self, folder: str) -> tuple[gomod.GoMod | None, str]:
        path = os.path.join(folder, "go.mod")
        data = self._session.buffer(path)
        if data is None and (data := self._try(lambda: read_file(path))) is None:
            self._notes.append(f"{path} cannot be read.")
            return None, ""
        file = gomod.parse(data)
        origin = Origin(module=file.module or "", version=None, source="directory")
        return file, self._root_synopsis(ModuleSource(origin, DirTree(folder)))

    def _try(self, look_up: Callable[[], T]) -> T | None:
        try:
            return look_up()
        except Pending:
            self._pending = True
        except ChecksumMismatch as error:
            self._notes.append(str(error))
        except GodocentError:
            pass
        return None
