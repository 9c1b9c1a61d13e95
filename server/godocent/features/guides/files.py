"""Which files of a tree are guides. Nothing is parsed, so package pages can afford to ask."""

from __future__ import annotations

import os

from godocent.base.model.guides import path_slug as path_slug
from godocent.base.model.origin import FileTree

EXTENSIONS = (".md", ".mdx", ".markdown")
FOREIGN = frozenset({"node_modules"})
FOREIGN_TO_MODULES = FOREIGN | {"vendor", "testdata"}
MAX_DEPTH = 40


def guide_slugs(tree: FileTree) -> tuple[str, ...]:
    """List a module's guides by the slugs of their paths, its README first."""
    return tuple(dict.fromkeys(map(path_slug, guide_files(tree, module=True))))


def guide_files(tree: FileTree, module: bool) -> list[str]:
    """List the Markdown files that belong to a tree, leaving out links that lead out of it."""
    foreign = FOREIGN_TO_MODULES if module else FOREIGN
    names: list[str] = []
    pending = [""]
    while pending:
        prefix = pending.pop()
        files, folders = tree.listing(prefix.rstrip("/"))
        if module and prefix and "go.mod" in files:
            continue
        names += (prefix + file for file in files if _is_guide(file))
        if prefix.count("/") < MAX_DEPTH:
            wanted = (prefix + f for f in folders if f not in foreign and _is_shown(f))
            pending += (f"{folder}/" for folder in wanted if not os.path.islink(tree.path(folder)))
    if module and names and "go.mod" not in tree.listing("").files:
        # In vendor no go.mod shows where another module starts, but the tree knows.
        own = {folder for folder, _ in tree.walk()}
        names = [name for name in names if name.rpartition("/")[0] in own]
    return sorted((name for name in names if stays_inside(tree, name)), key=reading_order)


def stays_inside(tree: FileTree, name: str) -> bool:
    path = tree.path(name)
    if not os.path.islink(path):
        return True
    return os.path.realpath(path).startswith(os.path.join(os.path.realpath(tree.path("")), ""))


def reading_order(name: str) -> tuple[bool, str, str]:
    slug = path_slug(name).lower()
    return slug != "readme", slug, name


def _is_guide(file: str) -> bool:
    return file.lower().endswith(EXTENSIONS) and _is_shown(file)


def _is_shown(name: str) -> bool:
    return not name.startswith(".") and name.isprintable()
