"""Modules, their versions, and the list that a project builds with."""

from __future__ import annotations

import msgspec


class VersionInfo(msgspec.Struct, frozen=True):
    version: str
    retracted: str | None = None  # The author's reason, which may be empty; None if not retracted.


class ModuleVersions(msgspec.Struct, frozen=True, kw_only=True):
    path: str
    latest: str | None  # None if every version is retracted or excluded.
    pinned: str | None = None  # The version that the project selects.
    deprecated: str | None = None  # The author's message.
    newer_major: str | None = None  # The module path of the highest later major version.
    stale: bool = False  # True if the proxy could not be asked, so there may be newer versions.
    versions: tuple[VersionInfo, ...] = ()  # Newest first.


class BuildModule(msgspec.Struct, frozen=True, kw_only=True):
    path: str
    version: str | None  # None for a main module.
    direct: bool = False  # True if a main module requires it without an "indirect" comment.
    main: bool = False
    replacement: str | None = None  # "path@version", or a folder.


class Edge(msgspec.Struct, frozen=True):
    """One requirement, as in `go mod graph`. A main module's version is None."""

    module: str
    version: str | None
    requires: str
    required_version: str


class BuildList(msgspec.Struct, frozen=True, kw_only=True):
    modules: tuple[BuildModule, ...]  # The main modules, then the others by path.
    edges: tuple[Edge, ...] = ()
    problems: tuple[str, ...] = ()  # With any, the list may be incomplete.
