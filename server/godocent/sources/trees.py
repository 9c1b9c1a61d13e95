"""A module's files, in a folder or in a zip."""

from __future__ import annotations

import os
import stat
import threading
import time
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from copy import copy
from typing import TYPE_CHECKING, Self, TypeVar

from cachetools import LRUCache

from godocent.base.errors import InvalidInput, NotFound, StorageError
from godocent.base.files import write_atomically
from godocent.base.model.origin import Listing

if TYPE_CHECKING:
    import zipfile

T = TypeVar("T")

MAX_FILE_BYTES = 32 * 2**20
EMPTY = Listing((), ())

# File times advance in ticks, so a second write this soon after the first may not show in them.
_TICK_NS = 30_000_000
_LISTED_NAMES = 10_000
_ZIP_ENTRIES = 20_000
_ZIP_OVERHEAD = 500  # An open zip weighs this many entries, which bounds file descriptors.

_lock = threading.Lock()
_listings: LRUCache[tuple[str, str, str], Listing] = LRUCache(
    _LISTED_NAMES, lambda found: min(_LISTED_NAMES, 4 + len(found.files) + len(found.folders))
)
_archives: LRUCache[tuple[str, str | None], _Archive] = LRUCache(
    _ZIP_ENTRIES, lambda archive: min(_ZIP_ENTRIES // 2, _ZIP_OVERHEAD + len(archive.zip.filelist))
)


def file_stamp(path: str) -> str:
    """Return a short text that changes whenever the file does; it is empty for no file."""
    try:
        found = os.stat(path)
        stamp = f"{found.st_mtime_ns:x}.{found.st_ctime_ns:x}.{found.st_size:x}.{found.st_ino:x}"
        if abs(time.time_ns() - found.st_ctime_ns) < _TICK_NS and stat.S_ISREG(found.st_mode):
            return f"{stamp}.{zlib.crc32(read_file(path)):x}"
    except (OSError, ValueError, NotFound, InvalidInput):
        return ""
    return stamp


def read_file(path: str, limit: int | None = None) -> bytes:
    """Read a regular file. Raises NotFound, or InvalidInput if it is too large."""
    try:
        found = os.stat(path)
        if not stat.S_ISREG(found.st_mode):
            raise NotFound(f"{path} is not a regular file")
        _check_size(path, found.st_size, limit)
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise NotFound(f"cannot read {path}: {error.strerror}") from None


def _check_size(name: str, size: int, limit: int | None = None) -> None:
    limit = limit or MAX_FILE_BYTES
    if size > limit:
        raise InvalidInput(f"{name} has {size:,} bytes, more than the limit of {limit:,}")


class _Tree:
    def __init__(self, root: str, key: str | None) -> None:
        self.root = root
        self.key = key

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.root!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Tree) and (self.root, self.key) == (other.root, other.key)

    def __hash__(self) -> int:
        return hash((self.root, self.key))

    def listing(self, folder: str) -> Listing:
        raise NotImplementedError

    def moved(self, root: str) -> Self:
        """Return the same files under another name of their folder, such as a link's."""
        if root == self.root:
            return self
        twin = copy(self)
        twin.root = root
        return twin

    def path(self, name: str) -> str:
        if not name:
            return self.root
        if ".." in name or "\0" in name or os.sep != "/":
            parts = name.replace("\\", "/").split("/")
            if ".." in parts or "\0" in name or (os.sep != "/" and ":" in name):
                raise InvalidInput(f"{name!r} is not a name inside {self.root}")
        return f"{self.root}{os.sep}{name.replace('/', os.sep)}"

    def walk(
        self, folder: str = "", skips: Callable[[str], bool] | None = None
    ) -> Iterator[tuple[str, Listing]]:
        waiting = [folder]
        while waiting:
            current = waiting.pop()
            found = self.listing(current)
            # A toolchain's zip has its go.mod files under the second name.
            if current != folder and ("go.mod" in found.files or "_go.mod" in found.files):
                continue
            yield current, found
            for name in reversed(found.folders):
                child = f"{current}/{name}" if current else name
                hidden = name == "vendor" or name.startswith(".") or (skips and skips(child))
                if not hidden and not self._is_foreign(child):
                    waiting.append(child)

    def _is_foreign(self, folder: str) -> bool:
        return False


class DirTree(_Tree):
    """Files in a folder. With a key they are taken never to change, and listings are kept.

    `nested` names the folders of other modules that have no go.mod to show it, as in vendor.
    """

    def __init__(self, root: str, key: str | None = None, nested: Collection[str] = ()) -> None:
        super().__init__(root, key)
        self._nested = nested

    def listing(self, folder: str) -> Listing:
        if self.key is None:
            return self._scan(folder)
        entry = self.root, self.key, folder
        with _lock:
            known = _listings.get(entry)
        if known is not None:
            return known
        if (found := self._scan(folder)) != EMPTY:
            with _lock:
                _listings[entry] = found
        return found

    def read(self, name: str) -> bytes:
        return read_file(self.path(name))

    def stamp(self, name: str) -> str:
        return file_stamp(self.path(name)) if self.key is None else "0"

    def extract(self, name: str) -> str:
        return self.path(name)

    def _is_foreign(self, folder: str) -> bool:
        return folder in self._nested or (self.key is None and os.path.islink(self.path(folder)))

    def _scan(self, folder: str) -> Listing:
        files, folders = [], []
        with suppress(OSError), os.scandir(self.path(folder)) as entries:
            for entry in entries:
                with suppress(OSError):  # A link that loops.
                    if entry.is_file():
                        files.append(entry.name)
                    elif entry.is_dir():
                        folders.append(entry.name)
        return Listing(tuple(sorted(files)), tuple(sorted(folders)))


class _Archive:
    """An open zip. It closes when the last reader lets go of it."""

    def __init__(self, path: str) -> None:
        import zipfile

        self.zip: zipfile.ZipFile = zipfile.ZipFile(path, metadata_encoding="utf-8")
        self.names = sorted(self.zip.namelist())
        self.listings: dict[str, Listing] = {}
        self.reading = threading.Lock()

    def listing(self, prefix: str) -> Listing:
        from bisect import bisect_left

        if found := self.listings.get(prefix):
            return found
        names, files, folders = self.names, [], []
        at = bisect_left(names, prefix)
        while at < len(names) and names[at].startswith(prefix):
            name, slash, _ = names[at][len(prefix) :].partition("/")
            if slash:
                folders.append(name)
                at = bisect_left(names, f"{prefix}{name}0", at)  # "0" follows "/".
                continue
            if name:
                files.append(name)
            at += 1
        found = Listing(tuple(files), tuple(sorted(folders)))
        if found != EMPTY:
            self.listings[prefix] = found
        return found

    def read(self, name: str) -> bytes:
        try:
            entry = self.zip.getinfo(name)
        except KeyError:
            raise NotFound(f"there is no file {name}") from None
        _check_size(name, entry.file_size)
        with self.reading, self.zip.open(entry) as file:
            return file.read(entry.file_size + 1)


class ZipTree(_Tree):
    """The entries of a zip that lie under `prefix`. `root` is where `extract` puts them.

    `restore` is called when the zip turns out to be gone or damaged, to fetch it again.
    """

    def __init__(
        self,
        archive: str,
        prefix: str,
        root: str,
        key: str | None = None,
        restore: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(root, key)
        self.archive = archive
        self._prefix = prefix
        self._restore = restore

    def listing(self, folder: str) -> Listing:
        prefix = f"{self._prefix}{folder}/" if folder else self._prefix
        return self._use(lambda archive: archive.listing(prefix))

    def read(self, name: str) -> bytes:
        return self._use(lambda archive: archive.read(self._prefix + name))

    def stamp(self, name: str) -> str:
        return "0"

    def __reduce__(self) -> tuple[type[Self], tuple[str, str, str, str | None]]:
        """Another process reads the zip, but does not fetch it."""
        return type(self), (self.archive, self._prefix, self.root, self.key)

    def __copy__(self) -> Self:
        return type(self)(self.archive, self._prefix, self.root, self.key, self._restore)

    def extract(self, name: str) -> str:
        path, data = self.path(name), self.read(name)
        with suppress(NotFound, InvalidInput):
            if read_file(path) == data:
                return path
        try:
            write_atomically(path, data, 0o444)
        except OSError as error:
            raise StorageError(
                f"cannot write {path}: {error.strerror}", "Free space or set GODOCENT_CACHE_DIR."
            ) from None
        return path

    def _use(self, action: Callable[[_Archive], T], again: bool = True) -> T:
        entry = self.archive, self.key
        try:
            with _lock:
                archive = _archives.get(entry)
            if archive is None:
                archive = _Archive(self.archive)
                with _lock:
                    _archives[entry] = archive
            return action(archive)
        except zip_faults() as error:
            with _lock:
                _archives.pop(entry, None)
            if not (again and self._restore):
                raise StorageError(f"cannot read {self.archive}: {error}") from None
        self._restore()
        return self._use(action, again=False)


def zip_faults() -> tuple[type[Exception], ...]:
    """Return what reading a missing, damaged, encrypted or exotic zip can raise."""
    from zipfile import BadZipFile

    return BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError
