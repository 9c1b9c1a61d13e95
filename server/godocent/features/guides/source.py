"""A source whose files are at hand, and the addresses of its pages."""

from __future__ import annotations

import os
import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from godocent.base.model.guides import GuideSource
from godocent.base.model.origin import STD, FileTree, ModuleSource, Origin

GITHUB = re.compile(
    r"(?:https://|ssh://git@|git@)?github\.com[/:]([\w.-]+/[\w.-]+?)(?:\.git)?(/.*)?"
)
PSEUDO_COMMIT = re.compile(r"[-.]\d{14}-([0-9a-f]{12})$")
BLOB_PATH = re.compile(r"/[^/]+/[^/]+/(?:-/)?(?:blob|tree|raw)/[^/]+(/.*)")


class Opened(NamedTuple):
    source: GuideSource
    tree: FileTree
    place: str  # Stays the same when the files change.
    site: str = ""  # The URL that slugs go under.
    browse: str = ""  # The URL that file names go under.
    subfolder: str = ""  # Where the tree is in its repository.

    def url(self, slug: str, name: str) -> str:
        if self.site:
            return f"{self.site}/{'' if slug == 'index' else quote(slug)}"
        if self.browse:
            return f"{self.browse}/{quote(name)}"
        path = self.tree.path(name).replace(os.sep, "/")
        return f"file:///{quote(path.lstrip('/'), safe='/:@!', errors='surrogateescape')}"

    def prefixes(self) -> tuple[str, ...]:
        """What may stand before a slug in a path or a URL."""
        roots = (split_reference(self.site)[0], self.subfolder, self.tree.path(""), "docs")
        return tuple(root.replace(os.sep, "/").strip("/") for root in roots if root)


def open_module(module: ModuleSource) -> Opened:
    origin = module.origin
    # The name must lead back to this version when it is given as a source.
    implied = origin.pinned or origin.main or not origin.version
    name = origin.module if implied else f"{origin.module}@{origin.version}"
    source = GuideSource(
        name=name, kind="module", revision=origin.version, origin=origin, notes=origin.notes
    )
    browse, subfolder = _module_on_github(origin)
    return Opened(source, module.tree, module.tree.path(""), browse=browse, subfolder=subfolder)


def repository_on_github(url: str, commit: str, subfolder: str) -> str:
    found = GITHUB.fullmatch(url.rstrip("/"))
    return _blob_url(found[1], commit, subfolder) if found else ""


def split_reference(reference: str) -> tuple[str, str]:
    """Return the path and the anchor of a slug, a docs path or a URL."""
    path, _, anchor = reference.strip().replace("\\", "/").partition("#")
    path = re.sub(r"^[a-zA-Z]+://[^/]*", "", path).partition("?")[0]
    if "://" in reference and (blob := BLOB_PATH.fullmatch(path)):
        path = blob[1]
    return unquote(path).removeprefix("./"), unquote(anchor)


def _module_on_github(origin: Origin) -> tuple[str, str]:
    if origin.private or origin.replacement or not origin.version:
        return "", ""
    if origin.module == STD:
        return _blob_url("golang/go", origin.version, "src"), "src"
    found = GITHUB.fullmatch(origin.module)
    subfolder = (found[2] or "").strip("/") if found else ""
    # The path does not say whether a major version lives in a folder or on a branch.
    if not found or re.search(r"(^|/)v\d+$", subfolder):
        return "", subfolder
    version = origin.version.removesuffix("+incompatible")
    pseudo = PSEUDO_COMMIT.search(version)
    ref = pseudo[1] if pseudo else f"{subfolder}/{version}".lstrip("/")
    return _blob_url(found[1], ref, subfolder), subfolder


def _blob_url(repository: str, ref: str, subfolder: str) -> str:
    return f"https://github.com/{repository}/blob/{quote(ref)}/{quote(subfolder)}".rstrip("/")
