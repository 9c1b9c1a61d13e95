"""Packages and releases that services tell of, whether or not a project uses them."""

from __future__ import annotations

import msgspec


class FoundPackage(msgspec.Struct, frozen=True):
    path: str
    name: str  # From the synopsis or the path, unless the package's page was read.
    synopsis: str
    module: str
    version: str  # "go1.26.3" for the standard library.


class PackageSearch(msgspec.Struct, frozen=True):
    packages: tuple[FoundPackage, ...]
    stale: bool = False  # True if the service could not be asked, and an old reply was used.


class Release(msgspec.Struct, frozen=True):
    module: str
    version: str
    timestamp: str  # RFC 3339: when the index first saw it.
