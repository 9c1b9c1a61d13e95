"""Prints a parsed doc comment as Markdown or as terminal text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from godocent.base.model.comment import Block, Code, DocLink, Heading, Inline, Link, List, Paragraph
from godocent.render import escape

Linker = Callable[[DocLink], str | None]

_WEB = ("http://", "https://")
_SPACES = re.compile(r"\s+")
_MIN_WIDTH = 20


def markdown(blocks: Iterable[Block], *, link: Linker | None = None, heading_level: int = 3) -> str:
    """Return Markdown with each paragraph on one line. `link` gives the URL of a doc link."""
    printed = []
    for block in blocks:
        if isinstance(block, Paragraph):
            printed.append(_markdown_line(block, link))
        elif isinstance(block, Heading):
            title = escape.inline(block.text)
            if title.rstrip("#").endswith(" "):  # Markdown would drop the closing run.
                title = title[:-1] + "\\#"
            printed.append(f"{'#' * min(heading_level, 6)} {title}")
        elif isinstance(block, Code):
            printed.append(escape.fence(block.text))
        else:
            printed.append(_markdown_list(block, link))
    return "\n\n".join(filter(None, printed))


def text(blocks: Iterable[Block], *, width: int = 80, indent: str = "") -> str:
    """Return text wrapped to a width that includes the indent, with link targets at its end."""
    printed = []
    targets: dict[str, str] = {}

    def wrapped(paragraph: Paragraph, first: str, rest: str) -> str:
        words = "".join(_terminal_part(part, targets) for part in paragraph.text)
        room = max(_MIN_WIDTH, width - len(rest.expandtabs()))
        return first + f"\n{rest}".join(_wrap(escape.printable(words).split(), room))

    for block in blocks:
        if isinstance(block, Paragraph):
            printed.append(wrapped(block, indent, indent))
        elif isinstance(block, Heading):
            printed.append(f"{indent}# {block.text}")
        elif isinstance(block, Code):
            lines = block.text.rstrip("\n").split("\n")
            printed.append("\n".join(line and f"{indent}    {line}" for line in lines))
        else:
            items = []
            for item in block.items:
                marker = f" {item.number}. " if item.number else "  - "
                hanging = indent + " " * min(len(marker), 8)
                paragraphs = (
                    wrapped(paragraph, hanging if index else indent + marker, hanging)
                    for index, paragraph in enumerate(item.paragraphs)
                )
                items.append("\n\n".join(paragraphs))
            printed.append(_item_gap(block).join(items))
    if targets:
        printed.append("\n".join(f"{indent}[{label}]: {url}" for label, url in targets.items()))
    return escape.printable("\n\n".join(printed))


def _terminal_part(part: Inline, targets: dict[str, str]) -> str:
    if isinstance(part, str):
        return part
    if isinstance(part, Link) and part.text != part.url:
        targets[_SPACES.sub(" ", part.text)] = part.url
        return f"[{part.text}]"
    return part.text


def _wrap(words: list[str], width: int) -> Iterator[str]:
    line = ""
    for word in words:
        if line and len(line) + 1 + len(word) > width:
            yield line
            line = word
        else:
            line = f"{line} {word}" if line else word
    yield line


def _item_gap(block: List) -> str:
    return "\n\n" if any(len(item.paragraphs) > 1 for item in block.items) else "\n"


def _markdown_list(block: List, link: Linker | None) -> str:
    items = []
    for item in block.items:
        marker = f"{item.number}. " if item.number else "- "
        gap = "\n\n" + " " * len(marker) if len(item.number) <= 9 else " "
        items.append(marker + gap.join(_markdown_line(each, link) for each in item.paragraphs))
    return _item_gap(block).join(items)


def _markdown_line(paragraph: Paragraph, link: Linker | None) -> str:
    if len(paragraph.text) == 1 and isinstance(paragraph.text[0], str):
        return escape.inline(paragraph.text[0])
    prose: list[str] = []
    pieces: list[str] = []
    for part, is_code in _with_code_spans(paragraph):
        if isinstance(part, str):
            shown, piece = ("", part) if is_code else (part, "")
        else:
            shown, piece = _markdown_link(part, link)
        if piece:
            pieces.append(piece)
        prose.append(escape.SLOT if piece else _SPACES.sub(" ", escape.printable(shown)))
    return escape.filled("".join(prose).strip(), pieces)


def _markdown_link(part: Link | DocLink, link: Linker | None) -> tuple[str, str]:
    """Return either plain text or finished Markdown for a link."""
    if isinstance(part, DocLink):
        url = link(part) if link else None
        return ("", escape.link(part.text, url)) if url else (part.text, "")
    is_bare = part.text == part.url
    if not part.url.startswith(_WEB):
        return part.text if is_bare else f"{part.text} ({part.url})", ""
    is_autolink = is_bare and not re.search(r"[^!-~]|[<>`]", part.url)
    return "", f"<{part.url}>" if is_autolink else escape.link(part.text, part.url)


def _with_code_spans(paragraph: Paragraph) -> Iterator[tuple[Inline, bool]]:
    """Yield the parts again, with each code span as one part, whatever links were found in it."""
    written = [_as_written(part) for part in paragraph.text]
    line = "".join(written)
    spans = escape.code_spans(line)
    span = next(spans, None)
    done = end = 0
    for part, source in zip(paragraph.text, written, strict=True):
        start, end = end, end + len(source)
        if not isinstance(part, str) and done == start and (span is None or span[0] >= end):
            yield part, False
            done = end
        while span and span[0] < end:
            yield line[done : span[0]], False
            yield line[span[0] : span[1]], True
            done, span = span[1], next(spans, None)
        if done < end:
            yield line[done:end], False
            done = end


def _as_written(part: Inline) -> str:
    if not isinstance(part, str):
        is_bare = isinstance(part, Link) and part.text == part.url
        part = part.text if is_bare else f"[{part.text}]"
    return _SPACES.sub(" ", escape.printable(part))
