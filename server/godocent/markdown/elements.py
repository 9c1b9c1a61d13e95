"""HTML and JSX elements written again as Markdown."""

from __future__ import annotations

import html
import re
from itertools import accumulate
from textwrap import dedent
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from godocent.base.errors import InvalidInput
from godocent.markdown.jsx import Scanner, string_value

# Elements whose content is not prose.
DROPPED = frozenset({"script", "style", "svg", "iframe", "template", "object", "select", "head"})
_BLOCKS = """
address article aside blockquote body caption center dd details dialog div dl dt fieldset
figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html li main nav ol p pre section
summary table tbody td tfoot th thead tr ul
"""
BLOCKS = frozenset(_BLOCKS.split())
_INLINES = """
a abbr area audio b base big br button canvas cite code col colgroup del dfn em embed font i img
input ins kbd label link mark meta noscript picture q s samp small source span strike strong sub
sup textarea time track tt u var video wbr
"""
INLINES = frozenset(_INLINES.split())
OFTEN_UNCLOSED = frozenset({"br", "dd", "dt", "hr", "li", "p", "td", "th", "tr", "wbr"})
CODE = frozenset({"code", "kbd", "tt", "samp"})
EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*"}
SAFE_TARGET = re.compile(r"(?:https?|mailto):|[^:]*(?:[/?#]|$)", re.IGNORECASE)
MAX_DEPTH = 60  # Below this, only text is kept.
MAX_OPEN_TAGS = 5000  # The HTML parser takes quadratic time in them.


def code_span(text: str) -> str:
    text = " ".join(text.split())
    ticks = _ticks_around(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else text and f"`{text}`"


def fence(code: str, language: str = "") -> str:
    code = dedent(code).strip("\n").rstrip()
    ticks = _ticks_around(code, 3)
    return f"{ticks}{language}\n{code}\n{ticks}"


def table(rows: list[list[str]]) -> str:
    width = max(map(len, rows), default=0)
    if not width:
        return ""
    header = [*rows[0], *[""] * (width - len(rows[0]))]
    lines = (
        " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in row)
        for row in (header, ["---"] * width, *rows[1:])
    )
    return "\n".join(f"| {line} |" for line in lines)


def to_markdown(source: str, mdx: bool) -> str:
    steps = (-1 if slash else 1 for slash in re.findall("<(/?)", source))
    if max(accumulate(steps, lambda depth, step: max(0, depth + step)), default=0) > MAX_OPEN_TAGS:
        raise InvalidInput(f"a page has more than {MAX_OPEN_TAGS} HTML elements open at once")
    body = LexborHTMLParser(_jsx_as_html(source) if mdx else source).body
    return _children(body, 0).strip() if body else ""


def _ticks_around(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _jsx_as_html(source: str) -> str:
    scanner, at = Scanner(source), 0
    parts: list[str] = []
    for mark in re.finditer("[<{]", source):
        start = mark.start()
        if start < at:
            continue
        if mark[0] == "{" and (end := scanner.expression_end(start)):
            parts += (source[at:start], html.escape(string_value(source[start:end]) or ""))
            at = end
        elif tag := scanner.tag(start):
            name = "a" if tag.name == "Link" else tag.name or "span"
            target = tag.attributes.get("href") or tag.attributes.get("to") or ""
            link = "" if target.startswith("{") else f' href="{html.escape(target)}"'
            opening = "" if tag.closing else f"<{name}{link}>"
            parts += (source[at:start], opening, f"</{name}>" if tag.closing or tag.empty else "")
            at = tag.end
    return "".join(parts) + source[at:]


def _children(node: LexborNode, depth: int) -> str:
    text = "".join(_element(child, depth + 1) for child in node.iter(include_text=True))
    return re.sub(r"\n\n(?:\n| (?! ))+", "\n\n", text)


def _element(node: LexborNode, depth: int) -> str:
    name = node.tag or ""
    if name in DROPPED or name == "-comment":
        return ""
    if name == "-text" or depth > MAX_DEPTH:
        return re.sub(r"\s+", " ", node.text()).replace("<", "\\<")
    if name in CODE:
        return code_span(node.text())
    if name == "pre":
        return f"\n\n{fence(node.text())}\n\n"
    if name == "img":
        return (node.attributes.get("alt") or "").replace("<", "\\<")
    if name == "table":
        rows = [row for part in node.iter() for row in part.iter() if row.tag == "tr"]
        return f"\n\n{table([[_children(c, depth) for c in row.iter()] for row in rows])}\n\n"
    inner = _children(node, depth)
    words = " ".join(inner.split())
    if name == "li":
        return f"\n- {words}"
    if name in BLOCKS:
        return f"\n\n{inner.strip()}\n\n"
    target = (node.attributes.get("href") or "").strip()
    if name == "a" and words and target and SAFE_TARGET.match(target):
        return f"[{words}]({quote(target, safe='/:#?&=%@+,;~')})"
    if name in EMPHASIS and words:
        return f"{EMPHASIS[name]}{words}{EMPHASIS[name]}"
    return " " if name == "br" else inner
