"""The entries of a module's own changelog that lie between two versions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from godocent.base.errors import InvalidInput, NotFound
from godocent.base.files import text_of
from godocent.base.model.changes import ChangelogEntry
from godocent.base.model.origin import FileTree
from godocent.golang.modules import semver

_FOLDERS = ("", "docs", "doc")
_FILE = re.compile(
    r"(?i)(change[-_]?log|changes|history|news|release[-_]?notes|releases)"
    r"([-_.]v?[\d.x]+)?(\.(md|markdown|txt|rst|adoc))?"
)
_VERSION = r"(?<![\w.])[vV]?(\d+\.\d+(?:\.\d+)?(?:-(?:alpha|beta|rc|pre|dev)[\w.]*)?)(?![\w]|\.\d)"
_ANY_VERSION = re.compile(_VERSION)
_LEADING_VERSION = re.compile(rf"(?i)[\[*]*(?:(?:version|release) +)?{_VERSION}")
_UNRELEASED = re.compile(r"(?i)\W*unreleased\b")
_MARKED = re.compile(r"(#{1,6}|={1,6}(?= )) *(.*)")
_UNDERLINE = re.compile(r"(={3,}|-{3,}|~{3,})\s*")
_LINK_TARGET = re.compile(r"\]\([^)]*\)")
_LINK_DEFINITION = re.compile(r"\[[^\]]+\]: ")
_PLAIN_LEVEL = 7
UNRELEASED = "Unreleased"


class _Heading(NamedTuple):
    line: int
    level: int
    title: str


def entries_between(tree: FileTree, low: str, high: str) -> Iterator[ChangelogEntry]:
    """Yield the entries after `low`, up to and including `high`, in the order of their files."""
    seen: set[str] = set()
    for name in _files(tree):
        with suppress(NotFound, InvalidInput):
            found = [
                ChangelogEntry(version, name, text)
                for version, text in _entries(text_of(tree.read(name)))
                if version not in seen and _is_between(version, low, high)
            ]
            seen.update(each.version for each in found)
            yield from found


def _files(tree: FileTree) -> Iterator[str]:
    for folder in _FOLDERS:
        for name in filter(_FILE.fullmatch, tree.listing(folder).files):
            yield f"{folder}/{name}" if folder else name


def _is_between(version: str, low: str, high: str) -> bool:
    if version == UNRELEASED:
        return semver.is_pseudo(high)
    return semver.key(low) < semver.key(version) <= semver.key(high)


def _entries(text: str) -> Iterator[tuple[str, str]]:
    lines = text.splitlines()
    current: tuple[_Heading, str] | None = None
    for heading in [*_headings(lines), _Heading(len(lines), 0, "")]:
        # A deeper heading such as "Go 1.21" belongs to the entry above it.
        is_inner = current is not None and heading.level > current[0].level
        version = _version_in(heading.title, leading=is_inner)
        if is_inner and not version:
            continue
        if current and (version or heading.level < _PLAIN_LEVEL):
            body = lines[current[0].line : heading.line]
            yield current[1], "\n".join(x for x in body if not _LINK_DEFINITION.match(x)).strip()
        current = (heading, version) if version else None


def _version_in(title: str, *, leading: bool) -> str:
    if _UNRELEASED.match(title):
        return UNRELEASED
    title = _LINK_TARGET.sub("]", title)
    found = _LEADING_VERSION.match(title) if leading else _ANY_VERSION.search(title)
    return (semver.canonical(f"v{found[1]}") or "") if found else ""


def _headings(lines: list[str]) -> list[_Heading]:
    """Return Markdown's headings or, if none names a version, lines that start with one."""
    marked, plain, fenced = [], [], False
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=False)):
        if line.lstrip().startswith("```"):
            fenced = not fenced
        elif fenced or not line[:1].strip():
            continue
        elif found := _MARKED.fullmatch(line):
            marked.append(_Heading(number, len(found[1]), found[2]))
        elif _UNDERLINE.fullmatch(below) and line[0] not in "-*+":
            marked.append(_Heading(number, "=-~".index(below[0]) + 1, line))
        elif _LEADING_VERSION.match(line) and not _LINK_DEFINITION.match(line):
            plain.append(_Heading(number, _PLAIN_LEVEL, line))
    return marked if any(_ANY_VERSION.search(each.title) for each in marked) else plain
