"""Where documentation comes from."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, Protocol

import msgspec

STD = "std"

Source = Literal["goroot", "modcache", "download", "vendor", "directory", "pkgsite"]


class Origin(msgspec.Struct, frozen=True, kw_only=True):
    """The module version that an answer describes. Every answer carries one."""

    module: str  # "std" for the standard library; empty for a file outside any module.
    version: str | None  # "go1.26.3" for std; None for a directory that can still change.
    source: Source
    pinned: bool = False  # True if the project builds with exactly this.
    main: bool = False  # True for the project's own modules.
    private: bool = False  # True if the path must not be sent to, or linked on, a public service.
    verified: bool | None = None  # Whether a download matched a checksum; None if not downloaded.
    replacement: str | None = None  # What a replace directive put here: "path@version" or a folder.
    notes: tuple[str, ...] = ()  # Caveats for the reader, as plain sentences.


class Listing(NamedTuple):
    """The sorted names directly inside one folder."""

    files: tuple[str, ...]
    folders: tuple[str, ...]


class FileTree(Protocol):
    """A module's files: in GOROOT, the module cache, vendor, a folder or a zip.

    Names are relative to the root, with forward slashes; the root itself is "".
    """

    @property
    def key(self) -> str | None:
        """Identifies the content for good, across processes; None if the files can change."""

    def listing(self, folder: str) -> Listing:
        """List a folder; a missing one is empty."""

    def read(self, name: str) -> bytes:
        """Return a file as it is on disk. Raises NotFound, or InvalidInput if it is too large."""

    def stamp(self, name: str) -> str:
        """Return a short text that changes whenever the file does."""

    def path(self, name: str) -> str:
        """Return the absolute path that the file has, or gets from `extract`. Does no I/O."""

    def extract(self, name: str) -> str:
        """Return `path(name)` after making sure that an editor can open it."""

    def walk(
        self, folder: str = "", skips: Callable[[str], bool] | None = None
    ) -> Iterator[tuple[str, Listing]]:
        """Yield a folder and all below it, but no hidden folder, vendor or nested module.

        It does not enter a folder that `skips` is true of.
        """


class ModuleSource(msgspec.Struct, frozen=True):
    """One module version and its files. The standard library's root is GOROOT/src."""

    origin: Origin
    tree: FileTree


class PackageSource(msgspec.Struct, frozen=True):
    """The folder of one package."""

    import_path: str
    module: ModuleSource
    folder: str


class BuildContext(msgspec.Struct, frozen=True):
    """What decides which files of a package are built."""

    goos: str
    goarch: str
    cgo: bool
    tags: frozenset[str] = frozenset()  # From -tags and GOEXPERIMENT.
    go_minor: int = 1000  # Release tags go1.1 to go1.N hold; all of them if Go is unknown.
