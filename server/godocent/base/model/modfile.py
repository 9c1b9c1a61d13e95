"""What an editor shows for the modules that go.mod and go.work name."""

from __future__ import annotations

from typing import Literal

import msgspec

from godocent.base.model.check import Dependency
from godocent.base.model.modules import VersionInfo
from godocent.base.model.origin import Origin

# Why a version is the one described. Only a pinned one is known to be in the build.
Role = Literal["pinned", "named", "excluded", "folder"]


class Release(msgspec.Struct, frozen=True):
    version: str
    time: str | None = None  # RFC 3339.
    go: str | None = None  # Its go line.


class ModuleHover(msgspec.Struct, frozen=True, kw_only=True):
    """Whatever could be learned in time. `start` and `end` are byte offsets."""

    start: int
    end: int
    origin: Origin
    role: Role
    synopsis: str = ""
    release: Release  # Of the files that are built. A folder has no version.
    latest: Release | None = None
    standing: Dependency | None = None  # None for a module that is only a folder.
    project_go: str | None = None
    pending: bool = False  # True if a download was still under way.


class VersionChoices(msgspec.Struct, frozen=True, kw_only=True):
    """The versions that could replace the bytes from `start` to `end`, newest first."""

    start: int
    end: int
    versions: tuple[VersionInfo, ...] = ()
    latest: str | None = None
    partial: bool = False


class Requirement(msgspec.Struct, frozen=True):
    """A require line. The offsets are those of its path, and of its version's end."""

    path: str
    version: str
    indirect: bool
    start: int
    end: int
    version_end: int


class ModuleLink(msgspec.Struct, frozen=True):
    start: int
    end: int
    target: Origin | str  # A published version, or the path of a go.mod file.
