"""Prepares a module's own Markdown for an editor's page."""

from __future__ import annotations

import posixpath
import re
from urllib.parse import unquote

from godocent.base.errors import GodocentError
from godocent.render import links
from godocent.render.escape import fence

_CODE_OR_LINK = re.compile(
    r"(?P<code>^ *(?P<fence>`{3,}|~{3,})[\s\S]*?^ *(?P=fence)|`[^`\n]*`)"
    r"|(?P<badge>\[)?!\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])(?(badge)\](?:\([^()]*\)|\[[^\[\]]*\]))"
    r"|\[(?P<text>[^\[\]]*)\]\((?P<target>[^()\s]*)[^()]*\)",
    re.MULTILINE,
)
_PAGE_ENDINGS = (".md", ".mdx", ".markdown")


def readme(text: str, source: str, folder: str) -> str:
    """Return a README with no HTML in it, and its headings below the page's own."""
    from godocent.features.guides.page import markdown_of, read_page

    try:
        sections = read_page("README.md", text.encode()).sections
    except GodocentError:
        return fence(text, "text")
    for blocks in (section.blocks for section in sections if section.level):
        blocks[0] = blocks[0]._replace(level=min(blocks[0].level + 2, 6))
    return relinked(markdown_of(sections), source, folder)


def relinked(markdown: str, source: str, folder: str) -> str:
    """Point relative links at the source's guides. Drop images: editors would fetch them."""

    def replace(found: re.Match[str]) -> str:
        target = found["target"]
        if target is None:
            return found["code"] or ""
        if target.startswith(("http://", "https://", "#")):
            return found[0]
        path = posixpath.normpath(posixpath.join(folder, unquote(target.partition("#")[0])))
        if ":" in path or path.startswith("..") or not path.lower().endswith(_PAGE_ENDINGS):
            return found["text"]
        return f"[{found['text']}]({links.to_page('guide', source, path.lstrip('/'))})"

    return _CODE_OR_LINK.sub(replace, markdown)
