"""The folders that hold module versions: Go's module cache, and godocent's own."""

from __future__ import annotations

import os
import threading
from contextlib import suppress
from typing import NamedTuple

import msgspec

from godocent.base.background import Queue
from godocent.base.errors import InvalidInput, NotFound, StorageError
from godocent.base.files import write_atomically
from godocent.golang.modules import gomod, paths, semver
from godocent.sources.size_tally import SizeTally
from godocent.sources.trees import read_file


class Receipt(msgspec.Struct, frozen=True):
    """What is known of a kept zip. It lies beside it, as <version>.receipt."""

    h1: str
    size: int
    verified: bool


class Place(NamedTuple):
    """Where a folder lies inside an unpacked module version."""

    module: str
    version: str
    root: str
    folder: str


class ModuleCache:
    """Downloads in the layout of a proxy, and unpacked files under module@version folders."""

    def __init__(self, downloads: str, unpacked: str) -> None:
        self.downloads = downloads
        self.unpacked = unpacked

    def folder(self, module: str) -> str:
        return os.sep.join((self.downloads, *paths.escape(module).split("/"), "@v"))

    def file(self, module: str, version: str, kind: str) -> str:
        return f"{self.folder(module)}{os.sep}{paths.escape(version)}.{kind}"

    def root(self, module: str, version: str) -> str:
        return os.sep.join((self.unpacked, *paths.escape(f"{module}@{version}").split("/")))

    def read(self, module: str, version: str, kind: str) -> bytes | None:
        try:
            return read_file(self.file(module, version, kind), gomod.MAX_BYTES)
        except (NotFound, InvalidInput):
            return None

    def versions(self, module: str, kind: str) -> list[str]:
        try:
            names = os.listdir(self.folder(module))
        except OSError:
            return []
        stems = (name.removesuffix(f".{kind}") for name in names if name.endswith(f".{kind}"))
        return [version for version in map(paths.unescape, stems) if semver.is_canonical(version)]

    def place(self, folder: str) -> Place | None:
        """Say which module version an absolute folder belongs to, if it is in this cache."""
        module, at, rest = (relative(folder, self.unpacked) or "").partition("@")
        version, _, inside = rest.partition("/")
        module, version = paths.unescape(module), paths.unescape(version)
        if not at or not semver.is_canonical(version):
            return None
        return Place(module, version, self.root(module, version), inside)


class GoModuleCache(ModuleCache):
    """GOMODCACHE, which is only ever read."""

    def __init__(self, modcache: str) -> None:
        super().__init__(os.path.join(modcache, "cache", "download"), modcache)

    def checksum(self, module: str, version: str) -> str | None:
        text = (self.read(module, version, "ziphash") or b"").strip().decode("ascii", "replace")
        return text if text.startswith("h1:") else None

    def is_unpacked(self, module: str, version: str) -> bool:
        partial = self.file(module, version, "partial")
        return os.path.isdir(self.root(module, version)) and not os.path.exists(partial)


class OwnModuleCache(ModuleCache):
    """<cache>/mod and <cache>/src."""

    def __init__(self, cache_dir: str) -> None:
        super().__init__(os.path.join(cache_dir, "mod"), os.path.join(cache_dir, "src"))
        self.tally = self.ledger = SizeTally(cache_dir)  # Released as `ledger`.
        # Stands in, until the process ends, for a cache folder that cannot be written.
        self.spare: OwnModuleCache | None = None
        self._spare_lock = threading.Lock()

    def with_spare(self) -> list[OwnModuleCache]:
        return [self, self.spare] if self.spare else [self]

    def receipt(self, module: str, version: str) -> Receipt | None:
        """Return the receipt of a zip that is there and still has its size."""
        with suppress(OSError, ValueError, msgspec.MsgspecError):
            size = os.path.getsize(self.file(module, version, "zip"))
            found = msgspec.json.decode(self.read(module, version, "receipt") or b"", type=Receipt)
            return found if found.size == size else None
        return None

    def write(self, module: str, version: str, kind: str, data: bytes) -> None:
        try:
            write_atomically(self.file(module, version, kind), data)
        except OSError as error:
            raise self.unwritable(error) from None
        self.tally.note(len(data))

    def writable(self, module: str) -> OwnModuleCache:
        """Return this cache if the module's files can be written to it, else the spare."""
        with suppress(OSError):
            os.makedirs(self.folder(module), exist_ok=True)
            if os.access(self.folder(module), os.W_OK):
                return self
        import atexit
        import shutil
        import tempfile

        with self._spare_lock:
            if self.spare is None:
                try:
                    folder = os.path.realpath(tempfile.mkdtemp(prefix="godocent-"))
                except OSError as error:
                    raise self.unwritable(error) from None
                atexit.register(shutil.rmtree, folder, ignore_errors=True)
                self.spare = OwnModuleCache(folder)
            return self.spare

    def unwritable(self, error: OSError) -> StorageError:
        return StorageError(
            f"cannot write to {self.downloads}: {error.strerror}",
            "Free some space, or set GODOCENT_CACHE_DIR.",
        )


class Chores(Queue):
    """Copies from Go's module cache, which the process finishes before it exits."""

    def __init__(self) -> None:
        super().__init__("copies", daemon=False)


def relative(path: str, root: str) -> str | None:
    """Return an absolute path's name below `root`, with forward slashes; None if outside."""
    inner, outer = os.path.normcase(path), os.path.normcase(root).rstrip(os.sep)
    if inner == outer or inner.startswith(outer + os.sep):
        return path[len(outer) + 1 :].replace(os.sep, "/")
    return None
