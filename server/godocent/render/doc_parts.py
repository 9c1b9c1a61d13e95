"""The parts of a package's or a symbol's page, linked to other pages and to the source."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from godocent.base.model.comment import Block, DocLink
from godocent.base.model.docs import Entry, ExampleDoc, PackageDoc, SymbolDoc, TypeLink, Usage
from godocent.base.model.history import History
from godocent.base.model.origin import Origin
from godocent.base.model.views import Related, Relations
from godocent.render import comment, links, marks, origins, prose, views
from godocent.render.escape import code_span, fence, inline, link
from godocent.render.examples import example_title
from godocent.render.history import history_markdown

MAX_GUIDES = 30
MAX_EVENTS = 4
_SECTIONS = {"func": "Functions", "type": "Types", "const": "Constants", "var": "Variables"}


class DocWriter:
    def __init__(self, origin: Origin, package: str, site: str | None) -> None:
        self.origin = origin
        self.path = package
        self.site = site

    def package(self, doc: PackageDoc, guide_titles: Mapping[str, str]) -> Iterator[str]:
        yield from self._facts(doc, "")
        yield fence(f'import "{doc.path}"') if doc.name else ""
        yield self._prose(doc.doc, doc.path)
        by_name = {each.name: each for each in doc.symbols}
        yield from section("Start here", [self._entries(by_name[name] for name in doc.way_in)])
        listed = [each for each in doc.symbols if not doc.is_folded(each.name)]
        constructors = [each for each in listed if each.kind == "func" and each.parent]
        yield from section("Constructors", [self._entries(constructors)])
        yield from self._examples(doc.examples, doc.usages)
        yield from section("Index", self._index(listed))
        folded = ", ".join(f"{code_span(f'{e.prefix}…')} ({e.size})" for e in doc.families)
        yield from section("Folded", [folded, folded and self._view("All names", "signatures")])
        below = (
            f"- {link(each.removeprefix(doc.path + '/'), self._to(each))}"
            for each in doc.subdirectories
        )
        yield from section("Subdirectories", ["\n".join(below)])
        source = self._versioned(self.origin.module)
        titles = guide_titles or {slug: slug for slug in doc.guides}
        guides = guide_list(source, dict(list(titles.items())[:MAX_GUIDES]))
        if len(titles) > MAX_GUIDES:
            guides += f"\n- {link(f'All {len(titles)} guides', links.to_page('guide', source))}"
        yield from section("Guides", [guides])
        folder = doc.path.removeprefix(self.origin.module).lstrip("/")
        yield from section("README", [doc.readme and prose.embedded(doc.readme, source, folder)])

    def symbol(self, doc: SymbolDoc, glance: Iterable[str] = ()) -> Iterator[str]:
        yield from self._facts(doc, doc.name)
        head, brace, _ = doc.declaration.partition(" {\n")
        is_long = doc.kind == "type" and doc.declaration.count("\n") > 25
        whole = self.fenced(doc.declaration, doc.type_links)
        in_head = [each for each in doc.type_links if each.end <= len(head)]
        yield self.fenced(f"{head} {{ … }}", in_head) if is_long and brace else whole
        yield self._prose(doc.doc, doc.declared_in)
        if doc.declared_as:
            yield f"Declared as {link(doc.declared_as, self._to(doc.declared_as))}."
        yield from section(
            "Constructors", [self._entries(e for e in doc.related if e.kind == "func")]
        )
        yield from self._examples(doc.examples, doc.usages)
        yield from glance
        yield from section("Definition", [whole if is_long and brace else ""])
        yield from section("Values", [self._entries(e for e in doc.related if e.kind != "func")])
        yield from section("Methods", (part for each in doc.methods for part in self._method(each)))

    def relations(self, found: Relations) -> Iterator[str]:
        """A list that was cut short links to the page with all of it."""
        for name, listed in views.lists(found):
            more = self._view("More…", "relations", found.doc.name) if name in found.more else ""
            yield from section(views.TITLES[name], ["\n".join(map(self._related, listed)), more])

    def glance(self, name: str, relations: Relations | None, history: History) -> Iterator[str]:
        """Show what is known of a symbol's kin and past, and link to the rest."""
        if relations:
            yield from self.relations(relations)
        if relations and relations.partial:
            everything = self._view("Wait for all relations", "relations", name)
            yield f"The index of types is incomplete. {everything}"
        known = replace(history, events=history.events[-MAX_EVENTS:], notes=())
        if history.origin.version:
            is_all = history.complete and known.events == history.events
            more = "" if is_all else self._view("The whole history", "history", name)
            yield from section("History", [history_markdown(known) * history.complete, more])

    def _view(self, title: str, view: str, name: str = "") -> str:
        return link(title, links.to_page(view, f"{self._versioned(self.path)} {name}".rstrip()))

    def _related(self, each: Related) -> str:
        rest = each.signature.partition(each.name.rpartition(".")[2])[2].strip()
        rest = rest if each.kind in ("func", "method") and rest[:1] in "([" else ""
        spans = self._spans(each.type_links, each.signature.rfind(rest))
        parts = [link(each.label, self._to(each.package, each.name))]
        parts += [marks.linked(code_span(rest), rest, spans)] if rest else []
        return "- " + " ".join([*parts, *(f"*({mark})*" for mark in views.remarks(each))])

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
                parts.append(self._view("source", "source", name))
        if url := origins.web_page(self.origin, self.path, name, self.site):
            parts.append(link(url.split("/")[2], url))
        yield " · ".join(filter(None, parts))
        yield from (f"> {inline(note)}" for note in self.origin.notes)

    def _method(self, doc: SymbolDoc) -> Iterator[str]:
        yield f"### {link(doc.name.rpartition('.')[2], self._to(doc.package, doc.name))}"
        yield self.fenced(doc.declaration, doc.type_links)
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
        yield from section("Examples", parts)
        used = ((f"From {code_span(f'{u.origin}:{u.line}')}:", fence(u.code)) for u in usages)
        yield from section("Usages", (part for pair in used for part in pair))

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
            skipped = each.signature.rfind(rest)
            typed = marks.linked(code_span(rest), rest, self._spans(each.type_links, skipped))
            parts = [link(each.name, self._to(self.path, each.name)), rest and typed]
            parts += ["*(deprecated)*"] * each.deprecated
            parts += [f"— {inline(each.synopsis)}"] if each.synopsis else []
            lines.append("- " + " ".join(filter(None, parts)))
        return "\n".join(lines)

    def fenced(self, code: str, types: Iterable[TypeLink]) -> str:
        return marks.linked(fence(code), code, self._spans(types))

    def _spans(self, types: Iterable[TypeLink], skipped: int = 0) -> Iterator[marks.Span]:
        for each in types:
            if each.start >= skipped:
                yield each.start - skipped, each.end - skipped, self._to(each.package, each.name)

    def _prose(self, blocks: Iterable[Block], package: str, heading_level: int = 3) -> str:
        def address(target: DocLink) -> str:
            return self._to(target.import_path or package, target.name)

        return comment.markdown(blocks, link=address, heading_level=heading_level)

    def _to(self, package: str, name: str = "") -> str:
        return links.to_page("doc", f"{self._versioned(package)} {name}".rstrip())

    def _versioned(self, path: str) -> str:
        """A page of a version that is not the pinned one links on within that version."""
        return origins.versioned(self.origin, path) if origins.contains(self.origin, path) else path


def section(title: str, parts: Iterable[str]) -> list[str]:
    filled = [part for part in parts if part]
    return [f"## {title}", *filled] if filled else []


def guide_list(source: str, titles: Mapping[str, str]) -> str:
    """List guides by title. The slug tells apart those that share one."""
    uses = Counter(titles.values())
    return "\n".join(
        f"- {link(title, links.to_page('guide', source, slug))}"
        + (f" {code_span(slug)}" if uses[title] > 1 else "")
        for slug, title in titles.items()
    )
