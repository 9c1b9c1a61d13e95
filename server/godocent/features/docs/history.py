"""The Go release that added each name of the standard library, from GOROOT/api."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from godocent.base.model.origin import STD
from godocent.golang.types.packages import Package
from godocent.project.loader import Loader

CHUNK_BYTES = 2**16  # The files have megabytes, which would stay in the heap.
_FILE = re.compile(r"go1(?:\.(\d+))?\.txt")
_DECLARATION = re.compile(
    rb"(?m)^pkg (\S+?)(?: \(\S+\))?, "
    rb"(?:method \(\*?(\w+)[^)]*\) (\w+)"
    rb"|type (\w+)(?:\[.*?\])? (?:struct|interface), (?:embedded \*?(?:\w+\.)?)?(\w+)"
    rb"|\w+ (\w+))"
)


def added_in(loader: Loader, package: Package, name: str = "") -> int:
    """Return the N of the go1.N that added "F", "T" or "T.M", or with no name the package.

    Gives 0 for what go1 had, for what is not known and for anything outside the standard library.
    """
    folder = loader.locator.api_folder() if package.origin.module == STD else None
    if folder is None:
        return 0
    key = f"api {folder} {package.path}"
    stamp = str(loader.workspace.settings.go.version)
    return loader.index.memo(key, stamp, dict[str, int], lambda: _read(folder, package.path)).get(
        name, 0
    )


def _read(folder: str, path: str) -> dict[str, int]:
    releases = filter(None, map(_FILE.fullmatch, os.listdir(folder)))
    first: dict[str, int] = {}
    for minor, name in sorted((int(found[1] or 0), found[0]) for found in releases):
        for declared in _declared(os.path.join(folder, name), path):
            first.setdefault(declared, minor)
    first[""] = min(first.values(), default=0)
    return {name: minor for name, minor in first.items() if minor}


def _declared(api_file: str, path: str) -> Iterator[str]:
    wanted = path.encode()
    with open(api_file, "rb") as file:
        while lines := file.read(CHUNK_BYTES) + file.readline():
            if b"pkg %s," % wanted in lines or b"pkg %s (" % wanted in lines:
                for package, *names in _DECLARATION.findall(lines):
                    if package == wanted:
                        yield b".".join(filter(None, names)).decode()
