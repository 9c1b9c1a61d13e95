"""Hovers as Markdown: the whole story, or only what gopls does not tell."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from godocent.base.model.comment import DocLink
from godocent.base.model.docs import ExampleDoc, PackageDoc, SymbolDoc
from godocent.base.model.editing import Hover
from godocent.base.model.marks import Mark
from godocent.base.model.origin import STD
from godocent.render import comment, links, origins, plain
from godocent.render.escape import code_span, fence, inline, link
from godocent.render.examples import example_source

MAX_CHARS = 4900
MAX_EXAMPLE_LINES = 25
MAX_EXAMPLE_CHARS = 1500
MAX_DECLARATION_CHARS = 1200
VISIBLE_LINES, LINE_CHARS = 8, 70  # What a hover shows with no scrolling, in VS Code.
MAX_NOTE_CHARS = 600
MAX_METHODS_CHARS = 400

_ADDRESS = re.compile(r"(?<=\])\([^()\s]*\)")

Doc = SymbolDoc | PackageDoc
# Turns a godocent: link into the address that this client follows; "" if it follows none.
LocalLinks = Callable[[str], str]


def no_links(link: str) -> str:
    return ""


def full(hover: Hover, site: str | None = None, local: LocalLinks = no_links) -> str:
    doc = hover.subject
    if doc is None:
        if hover.fetching:
            return f"Fetching {code_span(hover.fetching)}… Hover again in a moment."
        return inline(hover.problem[:MAX_NOTE_CHARS])
    code = _code(doc)
    if isinstance(doc, SymbolDoc) and doc.local:
        return f"{code}\n\n{prose(doc, site, MAX_CHARS - len(code) - 10)}".rstrip()
    after = [_methods(hover.method_names), _implementations(hover), _example(doc)]
    notices, footer = _notices(hover), _footer(hover, doc, site, local)
    room = MAX_CHARS - sum(len(part) + 2 for part in (code, *after, *notices, footer, footer))
    return _laid_out(doc, code, notices, [prose(doc, site, room), *after], footer)


def companion(hover: Hover, site: str | None = None, local: LocalLinks = no_links) -> str:
    """Return the example, the version and the warnings; nothing where gopls says it all."""
    doc = hover.subject
    if doc is None or (isinstance(doc, SymbolDoc) and doc.local):
        return ""
    first, notices, body = (
        _deprecation(doc),
        _notices(hover),
        [_implementations(hover), _example(doc)],
    )
    is_dependency = doc.origin.module != STD and not doc.origin.main
    is_told = (
        doc.origin.module
        and not doc.origin.main
        and (is_dependency or first or any(body + notices))
    )
    return _laid_out(doc, first, notices, body, _footer(hover, doc, site, local) if is_told else "")


def _laid_out(doc: Doc, first: str, notices: list[str], body: list[str], footer: str) -> str:
    """If an editor will make the reader scroll, the version and the warnings also stand on top."""
    text = "\n\n".join(filter(None, [first, *body, *notices, footer]))
    shown = (line for line in text.split("\n") if line and not line.startswith("```"))
    if sum(1 + len(_ADDRESS.sub("", line)) // LINE_CHARS for line in shown) <= VISIBLE_LINES:
        return text
    is_unsaid = doc.origin.version and origins.label(doc.origin) not in first
    version = code_span(origins.label(doc.origin)) if is_unsaid else ""
    return "\n\n".join(filter(None, [first, version, *notices, *body, footer]))


def missing(marks: Sequence[Mark], local: LocalLinks = no_links) -> str:
    """Say what became of a name that the pinned version lacks."""
    parts = []
    for mark in marks:
        parts.append(inline(_clipped(plain.message(mark.message), MAX_NOTE_CHARS * 2)))
        for each in mark.finding.replacements[:1] if mark.finding else ():
            if each.symbol and (address := local(links.to_page("doc", each.symbol))):
                parts.append(link(f"Docs of {each.short or each.symbol}", address))
    return "\n\n".join(parts)


def prose(doc: Doc, site: str | None = None, room: int = MAX_CHARS) -> str:
    """Return as much of the comment as fits. A deprecation notice is never what gets cut."""
    package = doc.path if isinstance(doc, PackageDoc) else doc.declared_in

    def address(target: DocLink) -> str | None:
        path = target.import_path or package
        # Another module's version is not known here, and its latest page could mislead.
        inside = origins.contains(doc.origin, path)
        return origins.web_page(doc.origin, path, target.name, site) if inside else None

    text = comment.markdown(doc.doc, link=address)
    if len(text) > room:
        text = comment.markdown(doc.doc)
    if len(text) <= room:
        return text
    warning = _deprecation(doc)
    return "\n\n".join(filter(None, [warning, _beginning(doc, room - len(warning))]))


def _code(doc: Doc) -> str:
    text = (
        f'package {doc.name} // import "{doc.path}"'
        if isinstance(doc, PackageDoc)
        else doc.declaration
    )
    if text.count("\n") >= VISIBLE_LINES - 2 and doc.origin.version:
        text = text.replace("\n", f" // {origins.label(doc.origin)}\n", 1)
    return fence(_clipped(text, MAX_DECLARATION_CHARS))


def _beginning(doc: Doc, room: int) -> str:
    text = ""
    for block in doc.doc:
        more = comment.markdown([block])
        if len(text) + len(more) + 2 > room:
            if not text and not more.startswith("```"):
                text = inline(comment.text([block])[: room // 2]) + "\n\n"
            break
        text += more + "\n\n"
    return text + "…"


def _deprecation(doc: Doc) -> str:
    notice = _clipped(doc.deprecated.removeprefix("Deprecated:"), MAX_NOTE_CHARS * 2)
    return f"**Deprecated:** {inline(notice)}" if doc.deprecated else ""


def _methods(names: tuple[str, ...]) -> str:
    shown: list[str] = []
    for name in names:
        if sum(map(len, shown)) + len(name) + 2 * len(shown) > MAX_METHODS_CHARS:
            break
        shown.append(code_span(name))
    more = f" and {len(names) - len(shown)} more" if len(shown) < len(names) else ""
    return f"**Methods:** {', '.join(shown)}{more}" if shown else ""


def _implementations(hover: Hover) -> str:
    names = ", ".join(map(code_span, hover.implementations))
    if hover.more_implementations or not hover.all_counted:
        names += f" and {hover.more_implementations} more" if hover.all_counted else " and others"
    return f"**Implemented by:** {names}" if hover.implementations else ""


def _example(doc: Doc) -> str:
    if not doc.examples:
        return ""
    first: ExampleDoc = doc.examples[0]
    source = example_source(first.example)
    if source.count("\n") < MAX_EXAMPLE_LINES and len(source) <= MAX_EXAMPLE_CHARS:
        return f"**Example**\n\n{fence(source)}"
    count = "An example is" if len(doc.examples) == 1 else f"{len(doc.examples)} examples are"
    return f"{count} on its page: {code_span('godocent doc ' + origins.target_of(doc))}"


def _notices(hover: Hover) -> list[str]:
    notes = hover.subject.origin.notes if hover.subject else ()
    return [inline(_clipped(each, MAX_NOTE_CHARS // 2)) for each in (*hover.notices, *notes)[:5]]


def _footer(hover: Hover, doc: Doc, site: str | None, local: LocalLinks) -> str:
    package, name = (doc.path, "") if isinstance(doc, PackageDoc) else (doc.package, doc.name)
    parts = [code_span(origins.label(doc.origin)), *map(inline, origins.facts(doc))]
    if hover.since and not doc.added_in:
        parts.append(f"since {inline(hover.since)}")
    if address := local(links.to_page("doc", origins.target_of(doc))):
        parts.append(link("Docs", address))
    if url := origins.web_page(doc.origin, package, name, site):
        parts.append(link(url.split("/")[2], url))
    return " · ".join(filter(None, parts))


def _clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit].rsplit(None, 1)[0] + " …"
