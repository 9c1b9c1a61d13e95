"""Checking a module's zip against Go's rules and limits, and hashing it."""

from __future__ import annotations

import os
import struct
import zipfile
from hashlib import file_digest
from io import BufferedIOBase
from typing import cast

from godocent.base.errors import InvalidInput, ParseError
from godocent.golang.modules import gomod, paths, sums

MAX_BYTES = 500 * 2**20  # Packed, and also unpacked.
MAX_ENTRIES = 100_000
MAX_DIRECTORY_BYTES = 24 * 2**20

_TAIL_BYTES = 2**16 + 128


def checksum(path: str, what: str) -> str:
    """Return the h1 of the zip of `what`, which is "module@version".

    Raises ParseError for a name that breaks the rules, InvalidInput past a limit, and one of
    `trees.zip_faults()` if the file is no sound zip.
    """
    _check_directory(path, what)
    # Go takes a name's bytes as they are, also where the zip does not flag them as UTF-8.
    with zipfile.ZipFile(path, metadata_encoding="utf-8") as archive:
        entries = archive.infolist()
        _limit(what, "entries", len(entries), MAX_ENTRIES)
        _limit(what, "bytes unpacked", sum(entry.file_size for entry in entries), MAX_BYTES)
        _check_entries(entries, what)
        return sums.h1((entry.filename, _digest(archive, entry)) for entry in entries)


def _limit(what: str, unit: str, amount: int, limit: int) -> None:
    if amount > limit:
        raise InvalidInput(f"the zip of {what} has {amount:,} {unit}; the limit is {limit:,}")


def _check_directory(path: str, what: str) -> None:
    """Refuse a huge directory from its end record, before zipfile loads all of it."""
    with open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - _TAIL_BYTES))
        tail = file.read()
    end = tail.rfind(b"PK\5\6")
    if end < 0 or len(tail) < end + 22:
        raise zipfile.BadZipFile("it is not a zip")
    count, size = struct.unpack_from("<HI", tail, end + 10)
    if end >= 76 and tail.startswith(b"PK\6\6", end - 76):
        count, size = struct.unpack_from("<QQ", tail, end - 76 + 32)
    _limit(what, "entries", count, MAX_ENTRIES)
    _limit(what, "bytes of names", size, MAX_DIRECTORY_BYTES)


def _check_entries(entries: list[zipfile.ZipInfo], what: str) -> None:
    seen: dict[str, str] = {}  # By folded name; a folder's spelling ends with a slash.
    for entry in entries:
        whole = entry.orig_filename
        name = whole.removeprefix(f"{what}/")
        if name == whole:
            fault: str | None = "lies outside the module's folder"
        elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            fault = "has an unknown compression"
        elif name.lower().rpartition("/")[2] == "go.mod" and name != "go.mod":
            fault = "is a go.mod outside the module's root"
        elif name:
            fault = paths.file_name_fault(name.removesuffix("/")) or _clash(name, seen)
        else:
            continue
        if fault:
            raise ParseError(f"the zip of {what} is refused: its entry {whole[:200]!r} {fault}")
        if name in ("go.mod", "LICENSE"):
            _limit(what, f"bytes of {name}", entry.file_size, gomod.MAX_BYTES)


def _clash(name: str, seen: dict[str, str]) -> str | None:
    while name:
        folded = name.removesuffix("/").lower()
        if other := seen.get(folded):
            return None if other == name and name.endswith("/") else f"clashes with {other!r}"
        seen[folded] = name
        name = name[: name.rfind("/", 0, -1) + 1]
    return None


def _digest(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> str:
    with archive.open(entry) as file:
        return file_digest(cast(BufferedIOBase, file), "sha256").hexdigest()
