"""Cuts a module's upgrade guides and changelogs into rows, paragraphs and pairs of examples."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

import msgspec

from godocent.base.errors import GodocentError
from godocent.base.model.origin import FileTree, ModuleSource
from godocent.features.guides.files import guide_files, stays_inside
from godocent.project.loader import Session

if TYPE_CHECKING:
    from godocent.markdown.page import Section

MAX_FILES = 30
MAX_FILE_BYTES = 2**19  # A changelog has its newest entries first.
MAX_PASSAGES = 60
MAX_NEW_LINES = 3
_GUIDE = re.compile(r"(?i)upgrad|migrat|breaking|deprecat")
_CHANGELOG = re.compile(r"(?i)change[-_]?log|changes|history|news|release[-_]?notes|releases")
_PLAIN_FILE = re.compile(r"[^.]*(?:\.(?i:txt|rst|adoc))?")
_ITEM = re.compile(r"\n[ \t]*\n|\n(?=[ \t]*(?:[-*+]|\d+\.) )|\n(?=[ \t]*\|)")
_ITEM_MARK = re.compile(r"^\s*(?:(?:[-*+>]|\d+\.) +(?:\[[ x]\] )?)*|\*\*")
_LINK = re.compile(r"\[([^][]*)\]\([^()]*\)")
_CELL = re.compile(r"(?<!\\)\|")
_LABEL = re.compile(r"(?i)\W*(?:(before|old|previously)|(after|new|now)|v(\d+)\S*)\b.{0,30}")


class Passage(msgspec.Struct, frozen=True):
    file: str
    anchor: str
    context: str  # The headings above it and, for a row, its leading cells.
    in_guide: bool  # False in a changelog.
    form: Literal["row", "code", "prose"]
    old: str  # The text that has the name.
    new: str = ""  # The rest of a row, or the example that follows.


def passages_naming(session: Session, module: ModuleSource, word: str) -> list[Passage]:
    tree = module.tree

    def find() -> list[Passage]:
        files = (
            session.memo(f"upgrade guides {tree.key}", "", list[str], lambda: _files(tree))
            if tree.key
            else _files(tree)
        )
        found: list[Passage] = []
        for name in files:
            with suppress(GodocentError):
                found += _in_file(name, tree.read(name)[:MAX_FILE_BYTES], word)
        return found[:MAX_PASSAGES]

    return (
        session.memo(f"passages {tree.key} {word}", "", list[Passage], find) if tree.key else find()
    )


def upgrade_guide(tree: FileTree) -> str:
    """Return the name of a module's guide to upgrading, if it has one."""
    return next((each for each in _files(tree) if _GUIDE.search(each)), "")


def _files(tree: FileTree) -> list[str]:
    """List the guides, the changelogs and then the README, which may have a part on upgrading."""
    plain = [
        n for n in tree.listing("").files if _PLAIN_FILE.fullmatch(n) and stays_inside(tree, n)
    ]
    names = sorted([*guide_files(tree, module=True), *plain], key=lambda each: each.count("/"))
    guides = [each for each in names if _GUIDE.search(each)]
    logs = [each for each in names if _CHANGELOG.match(each.rpartition("/")[2])]
    readme = [each for each in names if each.lower() == "readme.md"]
    return [*dict.fromkeys([*guides[: MAX_FILES // 2], *logs])][:MAX_FILES] + readme


def _in_file(name: str, data: bytes, word: str) -> Iterator[Passage]:
    if word.encode() not in data:
        return
    from godocent.markdown.page import read_page

    naming = re.compile(rf"\b{re.escape(word)}\b")
    is_changelog = bool(_CHANGELOG.match(name.rpartition("/")[2]))
    above: list[Section] = []
    for section in read_page(name, data).sections:
        above = [*(each for each in above if each.level < section.level), section]
        titles = " / ".join(each.title for each in above)
        in_guide = bool(_GUIDE.search(f"{name} {titles}"))
        if (in_guide or is_changelog) and any(word in each.text for each in section.blocks):
            for form, lead, old, new in _parts(section, naming):
                context = f"{name.rpartition('/')[0]} {titles} {lead}"
                yield Passage(name, section.anchor, context, in_guide, form, old, new)


def _parts(
    section: Section, naming: re.Pattern[str]
) -> Iterator[tuple[Literal["row", "code", "prose"], str, str, str]]:
    for block in section.blocks:
        if block.kind == "code":
            continue
        for item in _ITEM.split(block.text):
            if not naming.search(item):
                continue
            text = " ".join(_ITEM_MARK.sub("", _LINK.sub(r"\1", item)).split())
            if block.kind == "heading" or not _is_row(item):
                yield "prose", "", text, ""
                continue
            cells = [each.strip() for each in _CELL.split(text.strip("|"))]
            at = next((i for i, cell in enumerate(cells[:-1]) if naming.search(cell)), None)
            if at is not None:
                yield (
                    "row",
                    " ".join(cells[:at]),
                    cells[at],
                    "; ".join(filter(None, cells[at + 1 :])),
                )
    for before, after in _examples(section):
        old = next((line for line in before if naming.search(line)), None)
        if old and (new := _counterpart(old, before, after, naming)):
            yield "code", "", f"`{old}`", "; ".join(f"`{line}`" for line in new)


def _is_row(item: str) -> bool:
    return item.lstrip().startswith("|")


def _examples(section: Section) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the lines of old and new code, as a diff or labels like "// Before" set them apart."""
    sides: tuple[list[str], list[str]] = [], []
    side: int | None = None
    for block in section.blocks:
        lines = [each.strip() for each in block.text.strip().split("\n")]
        is_diff = block.kind == "code" and lines[0].endswith("diff")
        if is_diff:
            old, new = ([x[1:].strip() for x in lines if x[:1] == mark] for mark in "-+")
            yield old, new
        for line in () if is_diff else lines if block.kind == "code" else lines[-1:]:
            is_comment = block.kind != "code" or line.startswith("//")
            if label := _LABEL.fullmatch(line) if is_comment else None:
                is_old = bool(label[1]) or bool(label[3] and side != 0)
                if is_old and sides[1]:
                    yield sides
                    sides = [], []
                side = 0 if is_old else 1
            elif side is not None and not is_comment and line and not line.startswith("```"):
                sides[side].append(line)
    yield sides


def _counterpart(
    old: str, before: list[str], after: list[str], naming: re.Pattern[str]
) -> list[str]:
    """Return the new lines that stand for an old one: the one most like it, else the first."""
    from difflib import get_close_matches

    if old in after:
        return []
    fresh = [line for line in after if line not in before and re.search(r"\w", line)]
    word = naming.findall(old)[0]
    close = get_close_matches(old, [x for x in fresh if word in x] or fresh, 1, cutoff=0.5)
    return close or fresh[:MAX_NEW_LINES]
