"""Unsaved buffers, and the project that each file belongs to."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from godocent.base.errors import InvalidInput
from godocent.base.settings import Settings
from godocent.project.workspace.inputs import Inputs
from godocent.project.workspace.project import MainModule, Project, Requirement
from godocent.sources.modcache import GoModuleCache, OwnModuleCache, Place, relative

__all__ = ["MainModule", "Project", "Requirement", "Workspace"]

MAX_PROJECTS = 32


class _Anchor(NamedTuple):
    """Which files make a project."""

    root: str
    work_file: str | None = None
    is_module: bool = True
    problem: str | None = None


class Workspace:
    """Safe to share between threads. Paths are absolute."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.folders: tuple[str, ...] = ()
        self._lock = threading.Lock()
        self._buffers: dict[str, bytes] = {}
        self._projects: dict[_Anchor, tuple[Project, Inputs]] = {}  # The last used comes last.
        go = settings.go
        self._goroots = _spellings(go.goroot) if go.goroot else []
        self._go_shelves = [GoModuleCache(folder) for folder in _spellings(go.modcache)]
        self.own_cache = OwnModuleCache(settings.cache_dir)
        self._own_shelves = [OwnModuleCache(folder) for folder in _spellings(settings.cache_dir)]

    def open(self, path: str, data: bytes) -> None:
        self._buffers[os.path.normpath(path)] = data

    def close(self, path: str) -> None:
        self._buffers.pop(os.path.normpath(path), None)

    def buffer(self, path: str) -> bytes | None:
        return self._buffers.get(path)

    def buffers(self) -> dict[str, bytes]:
        """Return the open files as they are now, by path."""
        return self._buffers.copy()

    def buffers_in(self, folder: str) -> dict[str, bytes]:
        """Return the open files directly inside a folder, by name."""
        prefix = os.path.join(folder, "")
        return {
            path[len(prefix) :]: data
            for path, data in self._buffers.copy().items()
            if path.startswith(prefix) and os.sep not in path[len(prefix) :]
        }

    def set_folders(self, folders: list[str]) -> None:
        self.folders = tuple(map(os.path.abspath, folders))

    def project(self, path: str) -> Project:
        """Return the project of a file or folder: the same object while no input has changed.

        A file of the standard library or of a dependency gets the project that led there. A
        folder is taken as a choice, and gets the module that it lies in.
        """
        if "\0" in path:
            raise InvalidInput(f"{path!r} is not a file name")
        path = os.path.abspath(path)
        if os.path.isdir(path):
            return self._owner(path)
        folder = os.path.dirname(path)
        place = self.place(folder)
        if place or self.below_goroot(folder) is not None:
            return self._visitor(folder, place)
        module = self._module_root(folder)
        if module and (user := self._replacer(module)):
            return user
        return self._load(self._anchor(folder, module))

    def requires(self, module: str) -> bool:
        """Tell whether a project in use needs the published files of a module."""
        return any(project.requires(module) for _, project in self._used())

    def place(self, folder: str) -> Place | None:
        """Say which module version a folder of Go's module cache, or of ours, belongs to."""
        if "@" not in folder:
            return None
        spare = [self.own_cache.spare] if self.own_cache.spare else []
        shelves = (*self._go_shelves, *self._own_shelves, *spare)
        return next(filter(None, (shelf.place(folder) for shelf in shelves)), None)

    def below_goroot(self, folder: str) -> str | None:
        """Return a folder's name below the installed GOROOT/src, or None if it is elsewhere."""
        for goroot in self._goroots:
            if (name := relative(folder, f"{goroot}{os.sep}src")) is not None:
                return name
        return None

    def _owner(self, folder: str) -> Project:
        return self._load(self._anchor(folder, self._module_root(folder)))

    def _chosen_folders(self) -> Iterator[str]:
        yield from self.folders
        with suppress(OSError):  # It has been deleted.
            yield os.getcwd()

    def _is_chosen(self, module: str) -> bool:
        return any(
            relative(folder, module) is not None and self._module_root(folder) == module
            for folder in self._chosen_folders()
        )

    def _visitor(self, folder: str, place: Place | None) -> Project:
        """Return the project for a file in GOROOT or in a module cache."""
        module = self._module_root(folder)
        if module and self._is_chosen(module):
            return self._load(self._anchor(folder, module))
        used = [(anchor, project) for anchor, project in self._used() if project.mains]
        for anchor, project in used if place else ():
            assert place
            required = project.requirements.get(place.module)
            if required and required.version == place.version:
                return self._owner(anchor.root)
        if used:
            return self._owner(used[0][0].root)
        for chosen in self._chosen_folders():
            if (project := self._owner(chosen)).mains:
                return project
        return self._load(_Anchor(folder, is_module=False))

    def _replacer(self, module: str) -> Project | None:
        """Return a project that uses this module folder through a replace directive."""
        if self._is_chosen(module):
            return None
        if not self._projects:
            for chosen in self._chosen_folders():
                self._owner(chosen)
        for anchor, known in self._used():
            if anchor.root == module:
                break
            if module in known.replace_folders:
                project = self._owner(anchor.root)
                return project if module in project.replace_folders else None
        return None

    def _used(self) -> list[tuple[_Anchor, Project]]:
        with self._lock:
            return [(anchor, entry[0]) for anchor, entry in reversed(self._projects.items())]

    def _nearest(self, folder: str, name: str) -> str | None:
        """Return the closest folder, from this one up, that has a file of this name."""
        while True:
            path = f"{folder.rstrip(os.sep)}{os.sep}{name}"
            if path in self._buffers or (os.access(path, os.F_OK) and os.path.isfile(path)):
                return folder
            if (parent := os.path.dirname(folder)) == folder:
                return None
            folder = parent

    def _module_root(self, folder: str) -> str | None:
        root = self._nearest(folder, "go.mod")
        above, vendor, _ = folder.rpartition(f"{os.sep}vendor{os.sep}")
        if vendor and os.path.isfile(f"{above}{vendor}modules.txt"):
            # Before Go 1.17 a vendored module kept its go.mod.
            return self._nearest(above, "go.mod")
        return root

    def _anchor(self, folder: str, module: str | None) -> _Anchor:
        alone = _Anchor(module or folder, is_module=module is not None)
        setting = self.settings.go.work
        if setting == "off":
            return alone
        if setting and setting != "auto":
            work_file = os.path.abspath(setting)
            if not os.path.isfile(work_file):
                return alone._replace(problem=f"GOWORK names {work_file}, which is no file.")
        elif above := self._nearest(module or folder, "go.work"):
            work_file = os.path.join(above, "go.work")
        else:
            return alone
        shared = _Anchor(os.path.dirname(work_file), work_file)
        if module is None or folder == shared.root:
            return shared
        if any(main.folder == module for main in self._load(shared).mains):
            return shared
        problem = f"{work_file} does not use {module}, so it is read as a module of its own."
        return alone._replace(problem=problem)

    def _load(self, anchor: _Anchor) -> Project:
        known, go = self._projects.get(anchor), self.settings.go_in(anchor.root)
        if known and known[0].go is not go and known[0].go != go:
            known = None
        if known is None or not known[1].are_current():
            inputs = Inputs(self._buffers)
            project = Project(
                go,
                inputs,
                anchor.root,
                work_file=anchor.work_file,
                problems=filter(None, [anchor.problem]),
                is_module=anchor.is_module,
            )
            unchanged = known is not None and known[1].contents == inputs.contents
            known = (known[0] if known and unchanged else project), inputs
        with self._lock:
            self._projects.pop(anchor, None)
            self._projects[anchor] = known
            if len(self._projects) > MAX_PROJECTS:
                del self._projects[next(iter(self._projects))]
        return known[0]


def _spellings(folder: str) -> list[str]:
    return list(dict.fromkeys((folder, os.path.realpath(folder))))
