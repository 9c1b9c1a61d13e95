"""Whole Markdown pages for editors, linked to each other and to the source."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

import msgspec

from godocent.base.model.comment import Block, DocLink
from godocent.base.model.docs import Entry, ExampleDoc, PackageDoc, SymbolDoc, Usage
from godocent.base.model.guides import Guide
from godocent.base.model.origin import Origin
from godocent.render import comment, links, origins, prose
from godocent.render.escape import code_span, fence, inline, link
from godocent.render.examples import example_title

MAX_GUIDES = 30
_SECTIONS = {"func": "Functions", "type": "Types", "const": "Constants", "var": "Variables"}


class Page(msgspec.Struct, frozen=True):
    title: str
    link: str  # Opens this page again.
    markdown: str


def doc_page(doc: PackageDoc | SymbolDoc, site: str | None = None) -> Page:
    if isinstance(doc, PackageDoc):
        title, parts = doc.path, _Writer(doc.origin, doc.path, site).package(doc)
    else:
        title = f"{doc.package_name}.{doc.name}"
        parts = _Writer(doc.origin, doc.package, site).symbol(doc)
    text = "\n\n".join([f"# {inline(title)}", *filter(None, parts)])
    return Page(title, links.to_page("doc", origins.target_of(doc)), text + "\n")


def guide_page(guide: Guide) -> Page:
    facts = [code_span(guide.source.name), code_span(guide.source.revision or "")]
    if guide.url.startswith(("http://", "https://")):
        facts.append(link("on the web", guide.url))
    slug = guide.page.slug
    is_index = os.path.basename(guide.path).lower().startswith("index.")
    content = prose.relinked(
        guide.content, guide.source.name, slug if is_index else slug.rpartition("/")[0]
    )
    heading = f"# {inline(guide.page.title)}"
    if content.startswith("# "):
        heading, _, content = content.partition("\n")
    parts = [heading, " · ".join(filter(None, facts)), content.lstrip("\n")]
    address = links.to_page("guide", guide.source.name, guide.page.slug)
    return Page(guide.page.title, address, "\n\n".join(parts))


class _Writer:
    def __init__(self, origin: Origin, package: str, site: str | None) -> None:
        self.origin = origin
        self.path = package
        self.site = site

    def package(self, doc: PackageDoc) -> Iterator[str]:
        yield from self._facts(doc, "")
        yield fence(f'import "{doc.path}"') if doc.name else ""
        yield self._prose(doc.doc, doc.path)
        constructors = [each for each in doc.symbols if each.kind == "func" and each.parent]
        yield from _section("Constructors", [self._entries(constructors)])
        yield from self._examples(doc.examples, doc.usages)
        yield from _section("Index", self._index(doc.symbols))
        below = (
            f"- {link(each.removeprefix(doc.path + '/'), self._to(each))}"
            for each in doc.subdirectories
        )
        yield from _section("Subdirectories", ["\n".join(below)])
        source = self._versioned(self.origin.module)
        guides = (f"- {link(each, links.to_page('guide', source, each))}" for each in doc.guides)
        yield from _section("Guides", ["\n".join(list(guides)[:MAX_GUIDES])])
        folder = doc.path.removeprefix(self.origin.module).lstrip("/")
        yield from _section("README", [doc.readme and prose.readme(doc.readme, source, folder)])

    def symbol(self, doc: SymbolDoc) -> Iterator[str]:
        yield from self._facts(doc, doc.name)
        head, brace, _ = doc.declaration.partition(" {\n")
        is_long = doc.kind == "type" and doc.declaration.count("\n") > 25
        yield fence(f"{head} {{ … }}" if is_long and brace else doc.declaration)
        yield self._prose(doc.doc, doc.declared_in)
        if doc.declared_as:
            yield f"Declared as {link(doc.declared_as, self._to(doc.declared_as))}."
        yield from _section(
            "Constructors", [self._entries(e for e in doc.related if e.kind == "func")]
        )
        yield from self._examples(doc.examples, doc.usages)
        yield from _section("Definition", [fence(doc.declaration) if is_long and brace else ""])
        yield from _section("Values", [self._entries(e for e in doc.related if e.kind != "func")])
        yield from _section(
            "Methods", (part for each in doc.methods for part in self._method(each))
        )

    def _facts(self, doc: PackageDoc | SymbolDoc, name: str) -> Iterator[str]:
        parts = [code_span(origins.label(self.origin)), origins.standing(self.origin)]
        parts += map(inline, origins.facts(doc))
        if isinstance(doc, SymbolDoc):
            parts.append(link(f"package {doc.package_name}", self._to(doc.package)))
            if owner := name.rpartition(".")[0]:
                parts.append(link(f"type {owner}", self._to(doc.package, owner)))
            if doc.location:
                place = f"{os.path.basename(doc.location.path)}:{doc.location.position.line + 1}"
                parts.append(link(place, links.to_source(doc.location)))
        if url := origins.web_page(self.origin, self.path, name, self.site):
            parts.append(link(url.split("/")[2], url))
        yield " · ".join(filter(None, parts))
        yield from (f"> {inline(note)}" for note in self.origin.notes)

    def _method(self, doc: SymbolDoc) -> Iterator[str]:
        yield f"### {link(doc.name.rpartition('.')[2], self._to(doc.package, doc.name))}"
        yield fence(doc.declaration)
        yield self._prose(doc.doc, doc.declared_in, heading_level=4)

    def _examples(self, examples: Iterable[ExampleDoc], usages: Iterable[Usage]) -> Iterator[str]:
        parts = []
        for each in examples:
            example = each.example
            parts += [
                f"### {inline(example_title(each))}",
                inline(example.doc),
                fence(example.code),
            ]
            if example.output:
                parts += ["Output, in any order:" if example.unordered else "Output:"]
                parts += [fence(example.output, "text")]
        yield from _section("Examples", parts)
        used = ((f"From {code_span(f'{u.origin}:{u.line}')}:", fence(u.code)) for u in usages)
        yield from _section("Usages", (part for pair in used for part in pair))

    def _index(self, entries: Iterable[Entry]) -> Iterator[str]:
        children: dict[str, list[Entry]] = {}
        for each in entries:
            children.setdefault(each.parent, []).append(each)
        for kind, title in _SECTIONS.items():
            lines = []
            for each in children.get("", ()):
                if each.kind == kind:
                    lines.append(self._entries([each]))
                    below = (child for child in children.get(each.name, ()) if kind == "type")
                    names = [
                        link(c.name.rpartition(".")[2], self._to(self.path, c.name)) for c in below
                    ]
                    lines += [f"  - {', '.join(names)}"] if names else []
            yield from [f"### {title}", "\n".join(lines)] if lines else ()

    def _entries(self, entries: Iterable[Entry]) -> str:
        lines = []
        for each in entries:
            rest = each.signature.partition(each.name)[2].strip() if each.kind != "type" else ""
            parts = [link(each.name, self._to(self.path, each.name)), code_span(rest)]
            parts += ["*(deprecated)*"] * each.deprecated
            parts += [f"— {inline(each.synopsis)}"] if each.synopsis else []
            lines.append("- " + " ".join(filter(None, parts)))
        return "\n".join(lines)

    def _prose(self, blocks: Iterable[Block], package: str, heading_level: int = 3) -> str:
        def address(target: DocLink) -> str:
            return self._to(target.import_path or package, target.name)

        return comment.markdown(blocks, link=address, heading_level=heading_level)

    def _to(self, package: str, name: str = "") -> str:
        return links.to_page("doc", f"{self._versioned(package)} {name}".rstrip())

    def _versioned(self, path: str) -> str:
        """A page of a version that is not the pinned one links on within that version."""
        return origins.versioned(self.origin, path) if origins.contains(self.origin, path) else path


def _section(title: str, parts: Iterable[str]) -> list[str]:
    filled = [part for part in parts if part]
    return [f"## {title}", *filled] if filled else []
