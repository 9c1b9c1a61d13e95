"""vendor/modules.txt."""

from __future__ import annotations

from typing import NamedTuple

from godocent.base.files import text_of
from godocent.golang.modules import paths, semver


class Vendored(NamedTuple):
    path: str
    version: str
    replacement: str | None  # "path@version" or a folder.


class VendorList(NamedTuple):
    modules: dict[str, Vendored]
    packages: dict[str, Vendored]  # By import path.
    workspace: bool


def parse(data: bytes) -> VendorList:
    lines = text_of(data).strip().splitlines()
    found = VendorList({}, {}, bool(lines) and lines[0].startswith("## workspace"))
    current = None
    for line in lines:
        if line.startswith("# "):
            module, _, target = line[2:].partition("=>")
            words, current = module.split(), None
            if len(words) == 2 and semver.is_valid(words[1]):
                path, _, version = target.strip().rpartition(" ")
                replacement = f"{path}@{version}" if semver.is_valid(version) else target.strip()
                current = Vendored(words[0], words[1], replacement or None)
        elif current and line.startswith("##"):
            found.modules.setdefault(current.path, current)
        elif current and paths.folder_in(current.path, package := line.strip()) is not None:
            found.modules[current.path] = found.packages[package] = current
    return found
