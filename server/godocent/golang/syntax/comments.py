"""Reads doc comments by the rules of go.dev/doc/comment. Any text parses, in linear time."""

from __future__ import annotations

from collections.abc import Iterator

from godocent.base.model.comment import Block, Code, Heading, Item, List, Paragraph
from godocent.golang.syntax.comment_links import (
    SCHEMES,
    LinkScope,
    link_at,
    linked,
    without_link_brackets,
)
from godocent.golang.syntax.lexical import compiled

__all__ = ["LinkScope", "deprecation", "link_at", "parse", "shared_margin", "synopsis"]

_INDENT = (" ", "\t")
_MARKER = compiled(r"\s*+(?:[-*+•]|([0-9]++)[.)])[ \t]\s*+(?=\S)")
_DEFINITION = compiled(rf"\[((?:(?!\]:).)*+)\]:[ \t]\s*+((?:{SCHEMES})://.*)")
_NOT_IN_TITLE = compiled(r"""[;:!?+*/=\[\]{}_^°&§~%#@<">\\]|'(?!s(?: |$))|\. """)
_SENTENCE_END = compiled(r"\.(?=[ \t\r\n])|[。．]")
_NOTICES = ("copyright", "all rights", "author")
_DEPRECATED = compiled(r"(?:\A|\n[ \t\r]*+\n)[ \t]*+(Deprecated:.*+(?:\n[ \t\r]*+\S.*+)*+)")


def parse(text: str, links: LinkScope | None = None) -> tuple[Block, ...]:
    """Parse a comment whose markers and directives are already removed."""
    urls: dict[str, str] = {}
    blocks = list(_blocks(text, urls))
    if "[" not in text and "://" not in text:
        return tuple(blocks)

    # A link may be defined below its use, so links are found in a second pass.
    def relink(paragraph: Paragraph) -> Paragraph:
        return Paragraph(linked(str(paragraph.text[0]), urls, links))

    for index, block in enumerate(blocks):
        if isinstance(block, Paragraph):
            blocks[index] = relink(block)
        elif isinstance(block, List):
            items = (Item(item.number, tuple(map(relink, item.paragraphs))) for item in block.items)
            blocks[index] = List(tuple(items))
    return tuple(blocks)


def synopsis(text: str) -> str:
    """Return the first sentence on one line, or "" if it is a legal notice or is not prose."""
    sentence = _first_sentence(text)
    if sentence[:10].lower().startswith(_NOTICES):
        return ""
    if "\n" in sentence or sentence.lstrip().startswith(("#", "[")):
        first = next(_blocks(sentence, {}), None)
        if not isinstance(first, Paragraph):
            return ""
        sentence = str(first.text[0])
    return " ".join(without_link_brackets(sentence).split())


def deprecation(text: str) -> str:
    """Return the paragraph that starts with "Deprecated:", on one line, or ""."""
    found = _DEPRECATED.search(text) if "Deprecated:" in text else None
    return " ".join(found[1].split()) if found else ""


def shared_margin(lines: list[str]) -> str:
    """Return the blanks that every line starts with."""
    first, last = min(lines, default=""), max(lines, default="")
    size = 0
    while first[size : size + 1] in _INDENT and first[size] == last[size]:
        size += 1
    return first[:size]


def _first_sentence(text: str) -> str:
    for stop in _SENTENCE_END.finditer(text):
        before = text[max(0, stop.start() - 2) : stop.start()]
        is_initial = before[-1:].isupper() and not before[:-1].isupper()  # "J. Doe"
        if stop[0] != "." or not is_initial:
            return text[: stop.end()]
    return text


def _blocks(text: str, urls: dict[str, str]) -> Iterator[Block]:
    """Yield blocks whose paragraphs are still one string, and collect link definitions."""
    lines = _dedent(text.replace("\r", "").split("\n"))
    start = 0
    inset_until = 0  # Lines before this one count as indented, though their author forgot to.
    while start < len(lines):
        line = lines[start]
        if not line:
            start += 1
            continue
        if start < inset_until or line.startswith(_INDENT):
            end = _inset_end(lines, start, inset_until)
            if _MARKER.match(line):
                yield _list(lines[start:end], urls)
            else:
                yield Code("\n".join(_dedent(lines[start:end])) + "\n")
        else:
            inset_until = start + 1
            while inset_until < len(lines) and _is_flush(lines[inset_until]):
                inset_until += 1
            end = _prose_end(lines, start, inset_until)
            if end == start + 1 and (title := _title(lines, start)):
                yield Heading(title)
            else:
                yield from _paragraph(lines[start:end], urls)
        start = end


def _is_flush(line: str) -> bool:
    return bool(line) and not line.startswith(_INDENT)


def _dedent(lines: list[str]) -> list[str]:
    filled = [index for index, line in enumerate(lines) if line and not line.isspace()]
    if not filled:
        return []
    margin = len(shared_margin([lines[index] for index in filled]))
    return ["" if line.isspace() else line[margin:] for line in lines[filled[0] : filled[-1] + 1]]


def _prose_end(lines: list[str], start: int, end: int) -> int:
    """Leave out the last lines of a flush run if they begin the list or code that follows."""
    if end == len(lines) or not lines[end] or _MARKER.match(lines[end]):
        return end
    if not _MARKER.match(lines[end - 1]):
        return end - 1 if lines[end - 1].endswith(("{", "\\")) else end
    while end > start and _MARKER.match(lines[end - 1]):
        end -= 1
    return end


def _inset_end(lines: list[str], start: int, inset_until: int) -> int:
    flush_items = start < inset_until and bool(_MARKER.match(lines[start]))
    end = start + 1
    for index in range(end, len(lines)):
        line = lines[index]
        if not line:
            flush_items = False
        elif index < inset_until or not _is_flush(line) or (flush_items and _MARKER.match(line)):
            end = index + 1
        else:
            break
    closes_code = end < len(lines) and lines[end].startswith("}")
    return end + 1 if closes_code else end


def _title(lines: list[str], index: int) -> str:
    """Return the heading that a line on its own is, in either style, or ""."""
    line = lines[index].rstrip()
    if line.startswith(("# ", "#\t")):
        return line[1:].strip()
    between_prose = (
        0 < index < len(lines) - 2
        and not lines[index - 1]
        and not lines[index + 1]
        and not lines[index + 2].startswith(_INDENT)
    )
    reads_as_title = line[0].isupper() and line[-1].isalnum()
    return line if between_prose and reads_as_title and not _NOT_IN_TITLE.search(line) else ""


def _paragraph(lines: list[str], urls: dict[str, str]) -> Iterator[Paragraph]:
    """Yield lines as a paragraph, unless every one of them defines a link."""
    definitions = []
    for line in lines:
        definition = _DEFINITION.match(line)
        if not definition:
            yield Paragraph(("\n".join(lines),))
            return
        definitions.append(definition)
    for definition in definitions:
        urls.setdefault(definition[1], definition[2].rstrip())


def _list(lines: list[str], urls: dict[str, str]) -> List:
    items: list[tuple[str, list[list[str]]]] = []
    for line in lines:
        marker = _MARKER.match(line)
        # Lists do not nest: a marker of the other kind is text.
        if marker and (not items or bool(marker[1]) == bool(items[0][0])):
            items.append((marker[1] or "", [[line[marker.end() :].strip()]]))
        elif line:
            items[-1][1][-1].append(line.strip())
        else:
            items[-1][1].append([])
    return List(
        tuple(
            Item(number, tuple(paragraph for run in runs for paragraph in _paragraph(run, urls)))
            for number, runs in items
        )
    )
