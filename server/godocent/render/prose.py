"""Prepares a module's own Markdown for an editor's page."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote

from godocent.base.errors import GodocentError
from godocent.render import links, marks
from godocent.render.escape import fence, link

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_LABEL = r"(?:\\.|[^\[\]\\])*+"
_INLINE = re.compile(
    rf"""
      (?P<kept>\\.|(?P<ticks>`++)(?:[^`\n]++|\n(?!\n)|(?!(?P=ticks)(?!`))`++)*+(?P=ticks)|`++)
    | (?:\*\*)?\[!(?P<alert>NOTE|TIP|INFO|IMPORTANT|WARNING|CAUTION|DANGER)\]
    | (?P<image>!)?\[(?P<text>(?:\\.|[^\[\]\\]|\[{_LABEL}\])*+)\]
      (?:\(\s*+<?(?P<target>(?:[^()\s<>]|\([^()\s]*+\))*+)[^()]*+\)|\[(?P<name>{_LABEL})\])?
    | <(?P<address>[A-Za-z][\w+.-]++:[^\s<>]*+)>
    | (?P<stray>\]\()
    """,
    re.VERBOSE,
)
_EMPTY_LINE = re.compile(r"(?m)^ *+(?:#++|[-*+] )?[ ·•]*+\0[ \t\0|·•]*+(?:\x01.*)?$")
_WEB = ("http://", "https://")
_PAGE_ENDINGS = (".md", ".mdx", ".markdown")
_GONE = "\0"  # Stands where an image was, until the lines that had nothing else are known.


class Heading(NamedTuple):
    line: int
    level: int
    text: str  # Markdown.


def embedded(text: str, source: str, folder: str) -> str:
    """Return a README or a changelog as a part for `pages.page`, below one of its sections.

    It has no HTML, and its links to its own headings miss the page's headings of the same name.
    """
    from godocent.markdown.page import markdown_of, read_page

    try:
        sections = read_page("README.md", text.encode(errors="replace")).sections
    except GodocentError:
        return fence(text, "text")
    headed = [section for section in sections if section.level]
    shift = 3 - min((section.level for section in headed), default=3)
    anchors = {}
    for section in headed:
        heading, name = section.blocks[0], f"in-{section.anchor}"
        anchors[section.anchor] = name
        section.blocks[0] = heading._replace(level=min(heading.level + shift, 6))
    return relinked(markdown_of(sections), source, folder, anchors)


def readme(text: str, source: str, folder: str) -> str:
    """Return what `embedded` does, as Markdown that can stand by itself."""
    return marks.unmarked(embedded(text, source, folder)).markdown


def relinked(markdown: str, source: str, folder: str, anchors: dict[str, str] | None = None) -> str:
    """Point relative links at the source's guides. Drop images: editors would fetch them.

    `anchors` has the author's name for each heading in turn, and the name that it is to get.
    """
    lines = markdown.split("\n")
    found: dict[str, Any] = {}
    tokens = _parser().parse(markdown, found)
    code = {n for t in tokens if t.type in ("fence", "code_block") for n in range(*t.map or (0,))}
    references = found.get("references", {})
    for definition in [*references.values(), *found.get("duplicate_refs", ())]:
        for number in range(*definition["map"]):
            lines[number] = ""
    linker = _Linker(source, folder, {k: v["href"] for k, v in references.items()}, anchors)
    for heading, name in zip(_headings(tokens), (anchors or {}).values(), strict=False):
        lines[heading.line] += marks.anchor(name)
    runs = (
        (is_code, "\n".join(lines[n] for n in numbers))
        for is_code, numbers in groupby(range(len(lines)), code.__contains__)
    )
    return "\n".join(run if is_code else linker.prose(run) for is_code, run in runs).strip("\n")


def headings(markdown: str) -> Iterator[Heading]:
    return _headings(_parser().parse(markdown))


def _headings(tokens: list[Token]) -> Iterator[Heading]:
    for token, content in pairwise(tokens):
        if token.nesting > 0 and token.markup.startswith("#") and token.map and not token.level:
            yield Heading(token.map[0], int(token.tag[1]), content.content)


def without_links(markdown: str) -> str:
    """Keep only the labels of the links that a page was given."""
    return _INLINE.sub(lambda part: part["text"] if part["target"] else part[0], markdown)


class _Linker:
    def __init__(
        self, source: str, folder: str, references: dict[str, str], anchors: dict[str, str] | None
    ) -> None:
        self._source = source
        self._folder = folder
        self._references = references
        self._anchors = anchors

    def prose(self, text: str) -> str:
        text = _EMPTY_LINE.sub("", _INLINE.sub(self._part, text))
        return re.sub(r"\n{3,}", "\n\n", re.sub(r"\0 ?", "", text))

    def _part(self, found: re.Match[str]) -> str:
        if alert := found["alert"]:
            is_bold = found[0].startswith("**")
            return f"**{alert.capitalize()}:" + ("" if is_bold else "**")
        if address := found["address"]:
            return found[0] if address.startswith(_WEB) else f"\\{found[0]}"
        if found["text"] is None:
            return found["kept"] or "]\\("
        label, target = _INLINE.sub(self._part, found["text"]), found["target"]
        if target is None:
            target = self._references.get(
                " ".join((found["name"] or found["text"]).split()).upper()
            )
        if found["image"] and (target is not None or found["name"] is not None):
            return _GONE
        if _GONE in label and not label.replace(_GONE, "").strip():  # A badge.
            return _GONE
        if target is None and re.fullmatch(r"\[\^[\w-]+\]", found[0]):
            return f"(note {label[1:]})"
        if target is None:  # Only brackets.
            rest = "" if found["name"] is None else f"[{found['name']}]"
            closer = "\\]" if found.string.startswith("(", found.end()) and not rest else "]"
            return f"{found['image'] or ''}[{label}{closer}{rest}"
        address = self._address(target)
        return f"[{label}{link('', address)[1:]}" if address and label.strip() else label

    def _address(self, target: str) -> str | None:
        if target.startswith(_WEB):
            return target
        file, _, fragment = target.partition("#")
        if not file:
            if self._anchors is None:
                return target
            name = links.anchor_meant(unquote(fragment), self._anchors)
            return name and f"#{self._anchors[name]}"
        path = posixpath.normpath(posixpath.join(self._folder, unquote(file)))
        if ":" in path or path.startswith("..") or not path.lower().endswith(_PAGE_ENDINGS):
            return None
        return links.to_page("guide", self._source, path.lstrip("/")) + (
            fragment and f"#{fragment}"
        )


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).disable(["inline", "text_join"])
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # `_address` judges.
    return parser
