"""What a search for symbols or packages finds."""

from __future__ import annotations

import msgspec

from godocent.base.model.declarations import Kind
from godocent.base.model.origin import Origin
from godocent.base.model.packages import FoundPackage

USUAL_RESULTS = 10
MAX_RESULTS = 100


class SymbolHit(msgspec.Struct, frozen=True, kw_only=True):
    package: str
    name: str  # "Name" or "Type.Member".
    kind: Kind
    signature: str
    synopsis: str
    origin: Origin
    deprecated: bool = False
    indirect: bool = False  # True if go.mod marks its module so.
    availability: str = ""  # Such as "Windows only", if it does not build here.
    package_name: str = ""  # As declared: "chi" for github.com/go-chi/chi/v5.

    @property
    def label(self) -> str:
        """The name as code writes it."""
        return f"{self.package_name or self.package}.{self.name}"

    @property
    def symbol(self) -> str:
        return f"{self.package}.{self.name}"


class Skipped(msgspec.Struct, frozen=True):
    """A module that could not be searched."""

    module: str
    reason: str


class SymbolHits(msgspec.Struct, frozen=True):
    hits: tuple[SymbolHit, ...]
    partial: bool = False  # True while some modules are still being fetched or indexed.
    skipped: tuple[Skipped, ...] = ()


class PackageHits(msgspec.Struct, frozen=True):
    packages: tuple[FoundPackage, ...]  # One that is known by its path alone has no version.
    cached: bool = False  # True if pkgsite did not give this answer just now.
    note: str = ""  # Why not.
