"""Where a Markdown page has code, headings and nested blocks. Asks markdown-it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

WINDOW_LINES = 2000  # Tokens take 100 times their source, so a long page is parsed in parts.
CONTAINERS = ("bullet_list_open", "ordered_list_open", "blockquote_open")
RUN_LINE = re.compile(r"(?:(- )|(\* )|(\d\. )|(\| )|())(?:[A-Za-z\[]|\*\*[\w`\[]|`[^`])")
TAG_START = re.compile(r"<(?=[A-Za-z/!?])")


class Region(NamedTuple):
    """Whole lines that are code (level 0) or a heading."""

    start: int
    end: int
    level: int = 0
    title: str = ""


class Layout(NamedTuple):
    text: str  # The page, less the indentation that only JSX gave its blocks.
    regions: list[Region]
    nested: list[int]  # Start and end offsets, in turn, of lists and quotes.


def lay_out(text: str, mdx: bool) -> Layout:
    lines = text.split("\n")
    found: list[Region] = []
    nested: list[int] = []
    numbers = _telling_lines(lines)
    for offset, tokens in _windows([lines[n] for n in numbers[:-1]], _block_parser(mdx)):
        for number, token in enumerate(tokens):
            if token.map is None or token.type == "inline":
                continue
            first, last = numbers[token.map[0] + offset], numbers[token.map[1] + offset]
            if token.type in ("fence", "code_block"):
                found.append(Region(first, last))
            if token.level:
                continue
            # A table or a paragraph that a rule follows closely is rarely meant as a heading.
            if token.type == "heading_open" and last - first <= 2:
                found.append(Region(first, last, int(token.tag[1]), tokens[number + 1].content))
            elif token.type in CONTAINERS:
                nested += (first, last)
            if mdx:
                _dedent(lines, first, last)
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    return Layout(
        "\n".join(lines) + "\n",
        [Region(starts[r.start], starts[r.end], r.level, r.title) for r in found],
        [starts[line] for line in nested],
    )


def without_html(markdown: str) -> str:
    """Escape whatever a Markdown viewer would still take for HTML."""
    if not TAG_START.search(markdown):
        return markdown
    lines = markdown.split("\n")
    # Escaping one block can change how the next is read.
    for _ in range(4):
        live = [
            line
            for offset, tokens in _windows(lines, _viewer())
            for token in tokens
            if token.map and _has_html(token)
            for line in range(token.map[0] + offset, token.map[1] + offset)
        ]
        if not live:
            return "\n".join(lines)
        for line in live:
            lines[line] = TAG_START.sub("&lt;", lines[line])
    return TAG_START.sub("&lt;", markdown)


def _has_html(token: Token) -> bool:
    if token.type == "inline" and "<" in token.content:
        parts = _viewer(inline=True).parseInline(token.content)[0].children or ()
        return any(part.type == "html_inline" for part in parts)
    return token.type == "html_block"


def _telling_lines(lines: list[str]) -> list[int]:
    """Number the lines that can start or end a block that matters here, then the end.

    In a run of like lines, such as table rows or simple list items, only the first can. The parser
    is spared the others.
    """
    kinds = [found and found.lastindex for found in map(RUN_LINE.match, lines)]
    telling = [n for n, (a, b) in enumerate(pairwise([None, *kinds])) if not (b and a == b)]
    return [*telling, len(lines)]


def _windows(lines: list[str], parser: MarkdownIt) -> Iterator[tuple[int, list[Token]]]:
    """Yield the tokens of whole top-level blocks, with the line that their maps count from."""
    first, size = 0, WINDOW_LINES
    while first + size < len(lines):
        tokens = parser.parse("\n".join(lines[first : first + size]))
        tops = [(n, t.map[0]) for n, t in enumerate(tokens) if t.map and not t.level]
        if len(tops) < 2:
            size *= 4
            continue
        count, line = tops[-1]  # The last block may go on past the window.
        yield first, tokens[:count]
        first, size = first + line, WINDOW_LINES
    yield first, parser.parse("\n".join(lines[first:]))


def _dedent(lines: list[str], first: int, last: int) -> None:
    indent = lines[first][: len(lines[first]) - len(lines[first].lstrip())]
    if indent:
        lines[first:last] = [line.removeprefix(indent) for line in lines[first:last]]


@cache
def _block_parser(mdx: bool) -> MarkdownIt:
    # Tags are left to the caller, so that Markdown between them is still found.
    rules = ["inline", "text_join", "html_block", "reference"]
    return MarkdownIt("commonmark").disable([*rules, "code"] if mdx else rules)


@cache
def _viewer(inline: bool = False) -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("table")
    return parser if inline else parser.disable(["inline", "text_join"])
