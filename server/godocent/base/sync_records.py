"""What `sync` was asked to keep: one small file for each project or named module."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from hashlib import sha256

import msgspec

from godocent.base.errors import StorageError
from godocent.base.files import write_atomically

FOLDER = "kept"
FILE_NAME = re.compile(r"[0-9a-f]{24}\.json")
FORMAT = 1


class Kept(msgspec.Struct, frozen=True):
    format: int
    name: str
    sources: frozenset[str] = frozenset()  # Each is module@version.
    modules: frozenset[str] = frozenset()  # Their go.mod files, times and version lists are kept.


class KeptSets:
    def __init__(self, cache_dir: str) -> None:
        self.folder = os.path.join(cache_dir, FOLDER)

    def all(self) -> dict[str, Kept | None]:
        """Return each file's record; None for one that is damaged or from a later release."""
        try:
            names = sorted(filter(FILE_NAME.fullmatch, os.listdir(self.folder)))
        except OSError:
            return {}
        return {(path := os.path.join(self.folder, name)): _read(path) for name in names}

    def add(self, name: str, sources: set[str], modules: set[str]) -> None:
        """Keep more under a name, releasing nothing."""
        old = _read(self._path(name)) or Kept(FORMAT, name)
        self.replace(name, sources | old.sources, modules | old.modules)

    def replace(self, name: str, sources: set[str], modules: set[str]) -> None:
        shown = name.encode(errors="replace").decode()
        record = Kept(FORMAT, shown, frozenset(sources), frozenset(modules))
        try:
            write_atomically(self._path(name), msgspec.json.encode(record, order="deterministic"))
        except OSError as error:
            raise self._unwritable(error) from None

    def release(self, path: str) -> None:
        try:
            with suppress(FileNotFoundError):
                os.unlink(path)
        except OSError as error:
            raise self._unwritable(error) from None

    def _path(self, name: str) -> str:
        return os.path.join(self.folder, f"{sha256(os.fsencode(name)).hexdigest()[:24]}.json")

    def _unwritable(self, error: OSError) -> StorageError:
        return StorageError(
            f"cannot write to {self.folder}: {error.strerror}",
            "Free some space, or set GODOCENT_CACHE_DIR.",
        )


def _read(path: str) -> Kept | None:
    with suppress(OSError, ValueError, msgspec.MsgspecError), open(path, "rb") as file:
        record = msgspec.json.decode(file.read(), type=Kept)
        return record if record.format == FORMAT else None
    return None
