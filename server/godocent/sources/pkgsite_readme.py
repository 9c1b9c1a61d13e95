"""Turns the README of a pkgsite page back into Markdown. Images are left out."""

from __future__ import annotations

import re

from selectolax.lexbor import LexborNode

_MAX_DEPTH = 40
_SPACES = re.compile(r"\s+")
_ACTIVE = re.compile(r"[\\`*<\[]")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = (*_HEADINGS, "p", "pre", "ul", "ol", "table", "blockquote", "div", "details", "summary")
_EMPHASIS = {"strong": "**", "b": "**", "em": "*", "i": "*"}


def readme_markdown(node: LexborNode) -> str:
    return _blocks(node, 0) + "\n"


def _blocks(parent: LexborNode, depth: int, gap: str = "\n\n") -> str:
    blocks = [""]
    for node in parent.iter(include_text=True):
        if node.tag in _BLOCKS and depth < _MAX_DEPTH:
            blocks += [_block(node, depth + 1), ""]
        else:
            blocks[-1] += _inline(node, depth + 1)
    return gap.join(filter(None, map(str.strip, blocks)))


def _block(node: LexborNode, depth: int) -> str:
    if node.tag == "pre":
        return _ticked(node.text().rstrip("\n"), "\n", 3)
    if node.tag in _HEADINGS:
        written = node.attributes.get("class") or ""  # The tag itself is shifted down.
        size = int((written if written in _HEADINGS else node.tag)[1])
        return f"{'#' * size} {_inline(node, depth).replace('¶', '').strip()}"
    if node.tag in ("ul", "ol"):
        items = []
        for count, item in enumerate(node.iter(), 1):
            marker = "- " if node.tag == "ul" else f"{count}. "
            items.append(
                marker + _blocks(item, depth, "\n").replace("\n", "\n" + " " * len(marker))
            )
        return "\n".join(items)
    if node.tag == "table":
        rows = [
            [_inline(cell, depth).strip().replace("|", "\\|") for cell in row.iter()]
            for section in node.iter()
            for row in section.iter()
        ]
        ruled = [*rows[:1], ["-"] * len(rows[0]), *rows[1:]] if rows else []
        return "\n".join(f"| {' | '.join(row)} |" for row in ruled)
    text = _blocks(node, depth)
    return "> " + text.replace("\n", "\n> ") if node.tag == "blockquote" else text


def _inline(node: LexborNode, depth: int) -> str:
    if node.is_text_node or depth > _MAX_DEPTH:
        return _ACTIVE.sub(r"\\\g<0>", _SPACES.sub(" ", node.text()))
    if node.tag == "code":
        code = _SPACES.sub(" ", node.text())
        return _ticked(code, " " * ("`" in code), 1)
    if not node.is_element_node or node.tag == "br":
        return " "
    text = "".join(_inline(child, depth + 1) for child in node.iter(include_text=True))
    href = node.attributes.get("href") or ""
    if not text.strip():
        return text
    if node.tag == "a" and re.fullmatch(r"https?://[^\s()<>]+", href):
        return f"[{text}]({href})"
    mark = _EMPHASIS.get(node.tag or "", "")
    return f"{mark}{text}{mark}"


def _ticked(code: str, padding: str, least: int) -> str:
    ticks = "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{ticks}{padding}{code}{padding}{ticks}"
