"""Digests of godocent's own code, so that no release takes what another derived for its own."""

from __future__ import annotations

import os
import zlib
from functools import cache

from godocent import __version__

_PACKAGE = os.path.dirname(os.path.dirname(__file__))


@cache
def code_stamp(*places: str) -> str:
    """Digest folders and files of this package, such as "golang" or "features/search/api.py".

    The same code gives the same stamp wherever it is installed. Ask when the code is loaded: an
    upgrade may replace the files under a running server.
    """
    digest = zlib.crc32(__version__.encode())
    for place in places:
        path = os.path.join(_PACKAGE, place)
        if not os.path.exists(path) and os.path.isdir(_PACKAGE):
            raise ValueError(f"{place} is no part of godocent")
        digest = _digest(path, digest)
    return f"{digest:08x}"


def _digest(path: str, digest: int) -> int:
    try:
        if path.endswith((".py", ".txt")):
            with open(path, "rb", buffering=0) as file:
                return zlib.crc32(file.read(), digest)
        for name in sorted(os.listdir(path)):
            if name.endswith(".py") or name.isalpha():
                digest = _digest(f"{path}{os.sep}{name}", digest)
    except OSError:
        pass  # As in a zipped install, where the version stands for the code.
    return digest
