"""Finds and reads a folder's README."""

from __future__ import annotations

from typing import NamedTuple

from godocent.base.errors import InvalidInput
from godocent.base.files import text_of
from godocent.base.model.origin import FileTree

MAX_README_CHARS = 200_000
_NAMES = ("readme.md", "readme.markdown", "readme", "readme.txt", "readme.rst")


class Readme(NamedTuple):
    name: str = ""  # Within the module.
    text: str = ""


def read_readme(tree: FileTree, folder: str) -> Readme:
    files = {name.lower(): name for name in tree.listing(folder).files}
    name = next((f"{folder}/{files[each]}".lstrip("/") for each in _NAMES if each in files), None)
    if name is None:
        return Readme()
    try:
        data = tree.read(name)
    except InvalidInput:  # Past the size limit.
        return Readme()
    return Readme(name, text_of(data).replace("\r\n", "\n")[:MAX_README_CHARS])
