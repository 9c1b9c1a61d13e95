"""What the cache folder holds. A file that fits no rule here is somebody else's.

docs/cache.md describes the same layout. Links are never followed.
"""

from __future__ import annotations

import os
import re
import stat
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import msgspec

from godocent.base import sync_records
from godocent.golang.modules import paths, semver

FORMAT = 1

MODULES = "modules"
REPLIES = "replies"
GUIDES = "guides"
INDEXES = "indexes"
EXTRACTED = "extracted"
UNFINISHED = "unfinished"
STATE = "state"
PARTS = (MODULES, REPLIES, GUIDES, INDEXES, EXTRACTED, UNFINISHED, STATE)

DATABASE = re.compile(
    r"((?:docs|guides|symbols|search|packages|relations)-v?\d+\.sqlite)(?:-wal|-shm)?"
)
_PARTIAL = re.compile(r"(.+)\.[0-9a-f]{12}\.partial")
_DOWNLOAD = re.compile(r"(v.+)\.(zip|receipt|mod|info)")
_DIGEST = re.compile(r"[0-9a-f]{24}")
_REPLY = re.compile(r"[0-9a-f]{32}")
_SCRATCH = re.compile(r"[0-9a-f]{12}\.partial|old-[0-9a-f]{12}")
# Never pruned: by the folder that each lies in.
_STATE = {
    "": re.compile("mcp-token"),
    "feed": re.compile(r"[0-9a-f]{24}\.json"),
    "go-env": _REPLY,
    "upkeep": re.compile("ledger"),
    sync_records.FOLDER: sync_records.FILE_NAME,
}


class File(NamedTuple):
    path: str
    size: int
    modified: float
    writable: bool


class Item(NamedTuple):
    """Files that go together."""

    part: str
    files: tuple[File, ...]
    module: str = ""  # The module that they tell of.
    source: str = ""  # For a zip: module@version.
    group: str = ""  # For a reply: the service.
    folder: str = ""  # Set if this whole folder is scratch, with any links in it.
    shelf: str = ""  # Set if it is only one module's share of the search index.

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def used(self) -> float:
        return max((file.modified for file in self.files), default=0.0)


class _Head(msgspec.Struct):
    url: str


def survey(cache_dir: str) -> list[Item]:
    readers = {
        "mod": _downloads,
        "src": _extracted,
        "replies": _replies,
        "pkgsite": _pages,
        "index": _indexes,
        "guides": _guides,
        "sumdb": _tree_heads,
        "direct": _scratch_folders,
    }
    folders = {"": cache_dir, **_folders(cache_dir)}
    items: list[Item] = []
    for name, folder in folders.items():
        if name in readers:
            items += readers[name](folder)
        elif name in _STATE:
            items += _singly(STATE, folder, _STATE[name].fullmatch)
    return items


def _downloads(root: str) -> Iterator[Item]:
    for name, folder in _versioned(root):
        module, _, last = name.rpartition("/")
        if last != "@v" or not paths.is_fetchable(module):
            continue
        together: defaultdict[tuple[str, bool], list[File]] = defaultdict(list)
        for file in _files(folder):
            whole, is_partial = _published_name(file)
            parts = _DOWNLOAD.fullmatch(paths.unescape(whole))
            if parts is None or not semver.is_canonical(parts[1]):
                continue
            if is_partial:
                yield Item(UNFINISHED, (file,))
            else:
                together[parts[1], parts[2] in ("zip", "receipt")].append(file)
        for (version, is_source), files in together.items():
            yield Item(MODULES, tuple(files), module, f"{module}@{version}" if is_source else "")


def _extracted(root: str) -> Iterator[Item]:
    for name, folder in _versioned(root):
        module, _, version = name.partition("@")
        if paths.is_fetchable(module) and semver.is_canonical(version):
            yield from _copies(folder)


def _pages(root: str) -> Iterator[Item]:
    yield from _singly(REPLIES, root, "known.json".__eq__)
    for name, folder in _folders(root).items():
        if _DIGEST.fullmatch(name):
            yield from _copies(folder)


def _copies(folder: str) -> Iterator[Item]:
    """Files that were unpacked for an editor. Those are all written read-only."""
    for file in _all_files(folder):
        if not file.writable:
            yield Item(UNFINISHED if _published_name(file)[1] else EXTRACTED, (file,))


def _replies(root: str) -> Iterator[Item]:
    for group, folder in _folders(root).items():
        if group in ("proxy", "pkgsite", "vulndb", "service"):
            for item in _singly(REPLIES, folder, _REPLY.fullmatch):
                is_list = group == "proxy" and item.part == REPLIES
                yield item._replace(group=group, module=_subject(item.files[0]) if is_list else "")


def _subject(reply: File) -> str:
    with suppress(OSError, ValueError, msgspec.MsgspecError), open(reply.path, "rb") as file:
        return msgspec.json.decode(file.readline(), type=_Head).url.partition("/@")[0]
    return ""


def _indexes(root: str) -> Iterator[Item]:
    together: defaultdict[str, list[File]] = defaultdict(list)
    # The database goes last: a log that outlived it would be taken for its successor's.
    for file in sorted(_files(root), reverse=True):
        if parts := DATABASE.fullmatch(os.path.basename(file.path)):
            together[parts[1]].append(file)
    return (Item(INDEXES, tuple(files)) for files in together.values())


def _guides(root: str) -> Iterator[Item]:
    folders = _folders(root)
    if "sources" in folders:
        yield from _singly(STATE, folders["sources"], re.compile(r"[\w-]+\.json").fullmatch)
    for name, home in _folders(folders["checkouts"]).items() if "checkouts" in folders else ():
        if _DIGEST.fullmatch(name):
            yield from _singly(STATE, home, "state.json".__eq__)
            for child, folder in _folders(home).items():
                if not _SCRATCH.fullmatch(child):
                    yield Item(GUIDES, tuple(_all_files(folder)))
            yield from _scratch_folders(home)


def _scratch_folders(root: str) -> Iterator[Item]:
    for name, folder in _folders(root).items():
        if _SCRATCH.fullmatch(name):
            with suppress(OSError):  # Its own time counts: a new one has no files yet.
                itself = File(folder, 0, os.lstat(folder).st_mtime, True)
                yield Item(UNFINISHED, (itself, *_all_files(folder)), folder=folder)


def _tree_heads(root: str) -> Iterator[Item]:
    for folder in _folders(root).values():
        yield from _singly(STATE, folder, "latest".__eq__)


def _singly(part: str, folder: str, is_ours: Callable[[str], object]) -> Iterator[Item]:
    for file in _files(folder):
        name, is_partial = _published_name(file)
        if is_ours(name):
            yield Item(UNFINISHED if is_partial else part, (file,))


def _published_name(file: File) -> tuple[str, bool]:
    """Return the name that a file has when it is complete, and whether it is not yet."""
    name = os.path.basename(file.path)
    partial = _PARTIAL.fullmatch(name)
    return (partial[1], True) if partial else (name, False)


def _versioned(root: str) -> Iterator[tuple[str, str]]:
    """Yield the outermost folders with an @ in their name, as a module path would spell them."""
    waiting = [(name, path) for name, path in _folders(root).items() if "." in name[1:]]
    while waiting:
        name, path = waiting.pop()
        if "@" in name:
            yield paths.unescape(name), path
        else:
            below = _folders(path).items()
            waiting += ((f"{name}/{child}", at) for child, at in below if child[0] != ".")


def _all_files(folder: str) -> Iterator[File]:
    waiting = [folder]
    while waiting:
        current = waiting.pop()
        yield from _files(current)
        waiting += _folders(current).values()


def _folders(folder: str) -> dict[str, str]:
    return {each.name: each.path for each in _entries(folder) if each.is_dir(follow_symlinks=False)}


def _files(folder: str) -> Iterator[File]:
    for entry in _entries(folder):
        with suppress(OSError):  # Another process has just removed it.
            found = entry.stat(follow_symlinks=False)
            if stat.S_ISREG(found.st_mode):
                yield File(entry.path, found.st_size, found.st_mtime, bool(found.st_mode & 0o222))


def _entries(folder: str) -> Iterable[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:
        return ()
