"""From the files, folders, import paths and patterns that were asked for to Go files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from godocent.base.errors import InvalidInput, NotFound, Unavailable
from godocent.base.model.origin import STD, ModuleSource, PackageSource
from godocent.features.docs import targets
from godocent.features.docs.service import Reference
from godocent.golang.modules import paths
from godocent.project import scan
from godocent.project.loader import Session

WILDCARD = "..."
_WHOLE_PROJECT = (None,)
_HINT = "Give a Go file, a folder, an import path, or a pattern such as ./..."


class Folder(NamedTuple):
    path: str
    names: tuple[str, ...]
    named: bool = False  # True if the files were asked for one by one.
    imported: bool = False  # True if it was found through the project's build list.


def select(session: Session, base: str, arguments: Iterable[str]) -> list[Folder]:
    """Expand arguments; with none, to the whole project. Relative ones start at `base`."""
    chosen: dict[tuple[str, bool], Folder] = {}
    seen: set[tuple[str, str]] = set()
    for argument in [*arguments] or _WHOLE_PROJECT:
        folders = project_folders(session) if argument is None else _expand(session, base, argument)
        if not (matched := list(folders)):
            raise NotFound(f"there are no Go files in {argument or session.project.root}", _HINT)
        for folder in matched:
            names = tuple(name for name in folder.names if (folder.path, name) not in seen)
            seen.update((folder.path, name) for name in names)
            before = chosen.get((folder.path, folder.named))
            names = before.names + names if before else names
            chosen[folder.path, folder.named] = folder._replace(names=names)
    return [folder for folder in chosen.values() if folder.names]


def project_folders(session: Session) -> Iterator[Folder]:
    return _folders(scan.project_packages(session))


def absolute(base: str, path: str) -> str:
    if "\0" in path or not path.strip() or len(path) > 4096:
        raise InvalidInput(f"{path[:80]!r} is not a path", _HINT)
    return os.path.normpath(os.path.join(base, os.path.expanduser(path)))


def _expand(session: Session, base: str, argument: str) -> Iterable[Folder]:
    head, wildcard, tail = argument.partition(WILDCARD)
    if wildcard and "@" in tail and "/" in head:  # "m/...@v" is "m@v/...".
        top, _, prefix = head.rpartition("/")
        tail, _, version = tail.partition("@")
        return _expand(session, base, f"{top}@{version}/{prefix}{WILDCARD}{tail}")
    start = head.rpartition("/")[0] if wildcard else argument
    path = absolute(base, start or "." if wildcard else argument)
    if not wildcard and os.path.isfile(path):
        folder, name = os.path.split(path)
        if not name.lower().endswith(".go"):
            raise InvalidInput(f"{argument} is not a Go file", _HINT)
        return [Folder(folder, (name,), named=True)]
    if os.path.isdir(path):
        below = _folders(scan.packages_under(session, path))
        if wildcard:
            return _matching(below, path, argument[len(start) :])
        # A folder is one package, as for the go command; one with no Go files is all below it.
        return _only(session, session.find_file(os.path.join(path, "_.go"))) or below
    if targets.is_folder(start) or (argument.endswith(".go") and "/" not in argument):
        raise InvalidInput(f"{start} does not exist", _HINT)
    if not wildcard and argument in (STD, "cmd"):
        return _imported(_folders(scan.packages_below(session, session.find_module(argument))))
    try:
        source = _source(session, start)
    except NotFound:
        if argument.endswith(".go"):
            raise InvalidInput(f"{argument} does not exist", _HINT) from None
        raise
    if not wildcard and (package := _only(session, source)):
        return _imported(package)
    below = _folders(scan.packages_below(session, source.module, source.folder))
    rest = argument[len(start) :] or f"/{WILDCARD}"
    return _imported(_matching(below, source.module.tree.path(source.folder), rest))


def _source(session: Session, text: str) -> PackageSource:
    """Find a package, or a folder of a module that only has packages below it."""
    target = targets.target_from(text, "", None)
    if module := None if target.version else _holder(session, target.package):
        name = module.origin.module
        folder = target.package if name == STD else paths.folder_in(name, target.package) or ""
        return PackageSource(target.package, module, folder)
    source = next(Reference(session.loader).sources(session, target))
    if source.module.origin.source == "pkgsite":
        raise Unavailable(f"the source of {text} cannot be had", "Run `go mod download`.")
    return source


def _holder(session: Session, path: str) -> ModuleSource | None:
    project = session.project
    paths.check_import_path(path)
    owners = [m for m in paths.prefixes(path) if m in project.requirements or project.main(m)]
    for owner in owners or [STD] * paths.is_standard(path):
        module = session.find_module(owner)
        listing = module.tree.listing(path if owner == STD else paths.folder_in(owner, path) or "")
        if listing.files or listing.folders:
            return module
    return None


def _folders(found: Iterable[scan.GoFolder]) -> Iterator[Folder]:
    return (Folder(each.path, each.names) for each in found if each.names)


def _only(session: Session, source: PackageSource) -> list[Folder]:
    return list(_folders([scan.package_at(session, source)]))


def _matching(folders: Iterable[Folder], top: str, pattern: str) -> Iterator[Folder]:
    """Keep what the rest of a pattern matches, where "x/..." also matches "x" itself."""
    from fnmatch import fnmatchcase

    glob = re.sub(r"[*?\[]", r"[\g<0>]", "/" + pattern.strip("/")).replace(WILDCARD, "*")
    for folder in folders:
        below = folder.path.removeprefix(top).replace(os.sep, "/")
        if any(fnmatchcase(each, glob) for each in (below, f"{below}/")):
            yield folder


def _imported(folders: Iterable[Folder]) -> Iterator[Folder]:
    return (folder._replace(imported=True) for folder in folders)
