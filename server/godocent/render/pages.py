"""Whole Markdown pages for editors, with a table of contents and a name for each heading."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from urllib.parse import unquote

import msgspec

from godocent.base.model.docs import PackageDoc, SymbolDoc
from godocent.base.model.guides import Guide, PageList
from godocent.base.model.history import History
from godocent.base.model.views import Relations, Signatures, Source
from godocent.render import links, marks, origins, prose
from godocent.render.doc_parts import MAX_GUIDES as MAX_GUIDES
from godocent.render.doc_parts import DocWriter, guide_list
from godocent.render.escape import code_span, fence, inline, link
from godocent.render.history import history_markdown

# A page with fewer lines or sections has no table of contents.
LONG_PAGE_LINES = 50
LONG_PAGE_SECTIONS = 3
MAX_CONTENTS = 40


class GoGet(msgspec.Struct, frozen=True):
    get: tuple[str, ...]  # The arguments of `go get`.
    folder: str = ""  # Of the main module whose go.mod it changes.


class Page(msgspec.Struct, frozen=True, omit_defaults=True, rename="camel"):
    title: str
    link: str  # Opens this page again.
    markdown: str
    code_links: tuple[marks.CodeLink, ...] = ()
    anchors: dict[str, int] = {}  # The line, from 0, that each `#name` link leads to.
    line: int = 0  # Of the section that the link to the page named.
    apply: tuple[GoGet, ...] = ()  # What makes the upgrade that the page is about.

    def opened_by(self, address: str) -> Page:
        """Return the page at the section that a link names."""
        name = links.anchor_meant(unquote(address.partition("#")[2]), self.anchors)
        return msgspec.structs.replace(self, line=self.anchors[name]) if name else self


def page(title: str, link: str, parts: Iterable[str], get: Iterable[str] = ()) -> Page:
    """Put Markdown blocks below a title. The first stays above the table of contents."""
    return _assembled(title, link, [f"# {inline(title)}", *filter(None, parts)], tuple(get))


def doc_page(
    doc: PackageDoc | SymbolDoc,
    site: str | None = None,
    guide_titles: Mapping[str, str] | None = None,
    glance: tuple[Relations | None, History] | None = None,
) -> Page:
    address = links.to_page("doc", origins.target_of(doc))
    if isinstance(doc, PackageDoc):
        parts = DocWriter(doc.origin, doc.path, site).package(doc, guide_titles or {})
        return page(doc.path, address, parts)
    writer = DocWriter(doc.origin, doc.package, site)
    parts = writer.symbol(doc, writer.glance(doc.name, *glance) if glance else ())
    return page(f"{doc.package_name}.{doc.name}", address, parts)


def view_page(viewed: Signatures | Source | Relations | History, view: str, target: str) -> Page:
    origin = viewed.origin if isinstance(viewed, History) else viewed.doc.origin
    facts = code_span(origins.label(origin)), origins.standing(origin)
    parts = [" · ".join([*facts, link("Docs", links.to_page("doc", target))])]
    match viewed:
        case History():
            parts.append(history_markdown(viewed))
        case Source():
            parts.append(fence(viewed.code))
        case Signatures():
            parts.append(fence("\n".join(each.signature for each in viewed.entries)))
        case Relations():
            parts += (f"> {inline(gap)}" for gap in viewed.gaps)
            parts += DocWriter(origin, viewed.doc.package, None).relations(viewed)
    name = ".".join(target.rpartition("/")[2].split())
    return page(f"{view.capitalize()} of {name}", links.to_page(view, target), parts)


def guide_page(guide: Guide) -> Page:
    origin, source = guide.source.origin, guide.source.name
    facts = [code_span(source), code_span(guide.source.revision or "")]
    if origin:
        facts.append(origins.standing(origin))
        source = origins.versioned(origin, source)
    if guide.url.startswith(("http://", "https://")):
        facts.append(link("on the web", guide.url))
    slug = guide.page.slug
    is_index = os.path.basename(guide.path).lower().startswith("index.")
    anchors = {each.anchor: each.anchor for each in guide.headings}
    folder = slug if is_index else slug.rpartition("/")[0]
    content = prose.relinked(guide.content, source, folder, anchors)
    heading = f"# {inline(guide.page.title)}"
    if content.startswith("# "):
        heading, _, content = content.partition("\n")
    parts = [heading, " · ".join(filter(None, facts)), content.lstrip("\n")]
    return _assembled(guide.page.title, links.to_page("guide", source, slug), parts)


def guides_page(listed: PageList, source: str) -> Page:
    titles = {each.slug: each.title for each in listed.pages}
    parts = [code_span(listed.source.revision or ""), guide_list(source, titles)]
    return page(f"Guides of {listed.source.name}", links.to_page("guide", source), parts)


def _assembled(title: str, address: str, parts: list[str], get: tuple[str, ...] = ()) -> Page:
    whole = marks.unmarked("\n\n".join(parts)).markdown
    named = _named(prose.headings(whole))
    contents = _contents(named) if whole.count("\n") >= LONG_PAGE_LINES else ""
    above = "\n\n".join(parts[:2]).count("\n")
    text, code_links, anchors = marks.unmarked(
        "\n\n".join(filter(None, [*parts[:2], contents, *parts[2:]])) + "\n"
    )
    for name, heading in named.items():
        anchors.setdefault(name, heading.line + (2 if contents and heading.line > above else 0))
    return Page(title, address, text, code_links, anchors, apply=(GoGet(get),) if get else ())


def _named(headings: Iterable[prose.Heading]) -> dict[str, prose.Heading]:
    """Name headings as GitHub does, so that the contents also work in a Markdown viewer."""
    named = {}
    seen: Counter[str] = Counter()
    for heading in headings:
        text = prose.without_links(heading.text)
        name = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
        named[f"{name}-{seen[name]}" if seen[name] else name] = heading._replace(text=text)
        seen[name] += 1
    return named


def _contents(named: Mapping[str, prose.Heading]) -> str:
    """List the sections or, where they are few, the headings one level down as well."""
    for depth in (2, 3):
        listed = [f"[{h.text}](#{name})" for name, h in named.items() if 1 < h.level <= depth]
        if len(listed) >= LONG_PAGE_SECTIONS:
            more = ["…"] * (len(listed) > MAX_CONTENTS)
            return "**Contents:** " + " · ".join([*listed[:MAX_CONTENTS], *more])
    return ""
