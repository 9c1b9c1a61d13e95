"""The Go release that added each name of the standard library, from GOROOT/api."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

import msgspec

from godocent.base.model.origin import STD
from godocent.golang.types.packages import Package
from godocent.project.loader import Session

CHUNK_BYTES = 2**16  # The files have megabytes, which would stay in the heap.
_FILE = re.compile(r"go1(?:\.(\d+))?\.txt")
_DECLARATION = re.compile(
    rb"(?m)^pkg (\S+?)(?: \(\S+\))?, "
    rb"(?:method \(\*?(\w+)[^)]*\) (\w+)"
    rb"|type (\w+)(?:\[.*?\])? (?:struct|interface), (?:embedded \*?(?:\w+\.)?)?(\w+)"
    rb"|\w+ (\w+))( //deprecated)?"
)


class Dates(msgspec.Struct, frozen=True):
    """The N of go1.N, by "F", "T" or "T.M"; "" is the package."""

    added: dict[str, int] = {}
    deprecated: dict[str, int] = {}


def added_in(session: Session, package: Package, name: str = "") -> int:
    """Return the N of the go1.N that added "F", "T" or "T.M", or with no name the package.

    Gives 0 for what go1 had, for what is not known and for anything outside the standard library.
    """
    is_std = package.origin.module == STD
    return std_dates(session, package.path).added.get(name, 0) if is_std else 0


def std_dates(session: Session, path: str) -> Dates:
    if (folder := session.api_folder()) is None:
        return Dates()
    stamp = str(session.settings.go.version)
    return session.memo(f"dates {folder} {path}", stamp, Dates, lambda: _read(folder, path))


def _read(folder: str, path: str) -> Dates:
    releases = filter(None, map(_FILE.fullmatch, os.listdir(folder)))
    dates = Dates()
    for minor, name in sorted((int(found[1] or 0), found[0]) for found in releases):
        for declared, is_deprecated in _declared(os.path.join(folder, name), path):
            (dates.deprecated if is_deprecated else dates.added).setdefault(declared, minor)
            dates.added.setdefault("", minor)
    return dates


def _declared(api_file: str, path: str) -> Iterator[tuple[str, bool]]:
    wanted = path.encode()
    with open(api_file, "rb") as file:
        while lines := file.read(CHUNK_BYTES) + file.readline():
            if b"pkg %s," % wanted in lines or b"pkg %s (" % wanted in lines:
                for package, *names, mark in _DECLARATION.findall(lines):
                    if package == wanted:
                        yield b".".join(filter(None, names)).decode(), bool(mark)
