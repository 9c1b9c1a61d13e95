"""Answers from sources whose files are at hand: search them, list them, open a page."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from cachetools import LRUCache

from godocent.base.budget import Budget
from godocent.base.errors import InvalidInput, NotFound, ParseError, StorageError
from godocent.base.model.guides import (
    Guide,
    GuideHit,
    Heading,
    PageList,
    PageSummary,
    Problem,
    UnknownPage,
)
from godocent.features.guides.catalog import Catalog, Listed
from godocent.features.guides.index import GuideIndex
from godocent.features.guides.query import MAX_QUERY_CHARS, Query, parse_query
from godocent.features.guides.ranking import Ranking
from godocent.features.guides.snippets import snippet
from godocent.features.guides.source import Opened, split_reference

if TYPE_CHECKING:
    from godocent.markdown.page import Section

KEPT_PAGES = 8000
SUGGESTIONS = 5
LISTED_HEADINGS = 40


class Indexed(NamedTuple):
    opened: Opened
    catalog: Catalog

    def problems(self) -> list[Problem]:
        name = self.opened.source.name
        broken = self.catalog.broken
        return [Problem(source=name, slug=page.slug, reason=page.entry.problem) for page in broken]


class Reader:
    def __init__(self, index: GuideIndex) -> None:
        self._index = index
        self._lock = threading.Lock()
        self._catalogs: LRUCache[tuple[int, ...], Catalog] = LRUCache(
            KEPT_PAGES, lambda catalog: min(KEPT_PAGES, 2 + len(catalog.pages))
        )

    def indexed(self, opened: Opened, budget: Budget) -> Indexed:
        source = opened.source
        module = source.kind == "module"
        ids = self._index.segments(source.name, opened.place, opened.tree, module, budget)
        with self._lock:
            catalog = self._catalogs.get(ids)
        if catalog is None:
            catalog = Catalog({segment: self._index.entries(segment) for segment in ids})
            with self._lock:
                self._catalogs[ids] = catalog
        return Indexed(opened, catalog)

    def search(self, sources: Sequence[Indexed], query: Query, limit: int) -> list[GuideHit]:
        # Two names for the same files must not give each page twice.
        by_segments = {tuple(source.catalog.places): source for source in reversed(sources)}
        sources = list(reversed(by_segments.values()))
        segments = [segment for group in by_segments for segment in group]
        found = self._index.occurrences(segments, query.lookups())
        named = [(source.opened.source.name, source.catalog) for source in sources]
        ranking = Ranking(named, query, found)
        hits = []
        for score, number, page, section in ranking.best(limit):
            opened = sources[number].opened
            excerpt = self._index.excerpt(page.segment, page.number, section)
            hit = GuideHit(
                source=opened.source,
                page=_summary(page),
                url=opened.url(page.slug, page.entry.name),
                score=round(score, 2),
                heading=excerpt.title,
                snippet=snippet(excerpt.text or page.entry.description, ranking.worth),
                outline=page.entry.outline,
                classes=page.entry.classes,
            )
            hits.append(hit)
        return hits

    def pages(self, source: Indexed, section: str | None) -> PageList:
        pages = [_summary(page) for page in source.catalog.pages if not page.entry.problem]
        sections = tuple(sorted({page.section for page in pages} - {""}))
        total = len(pages)
        if wanted := (section or "").strip().strip("/").lower():
            pages = [page for page in pages if f"{page.slug.lower()}/".startswith(f"{wanted}/")]
            if not pages:
                cause = f"{source.opened.source.name} has no section {wanted[:200]!r}"
                raise NotFound(cause, f"Available sections: {', '.join(sections) or 'none'}.")
        return PageList(
            source=source.opened.source,
            pages=tuple(pages),
            total=total,
            problems=tuple(source.problems()),
        )

    def guide(
        self, source: Indexed, reference: str, heading: str | None, for_preset: bool
    ) -> Guide:
        from godocent.markdown.page import markdown_of, read_page

        opened = source.opened
        listed, anchor = self._find(source, reference)
        if listed.entry.problem:
            raise ParseError(listed.entry.problem)
        name = listed.entry.name
        page = read_page(name, opened.tree.read(name))
        # An anchor in a link may be out of date or set by raw HTML; the page is still the answer.
        part = [] if for_preset else _part(page.sections, heading or anchor)
        if heading and not part:
            titles = [section.title for section in page.sections if section.level]
            hint = f"Its headings: {'; '.join(titles[:LISTED_HEADINGS]) or 'none'}."
            raise NotFound(f"{listed.slug} has no heading {heading[:200]!r}", hint)
        sections = part or page.sections
        headings = [
            Heading(title=s.title, level=s.level, anchor=s.anchor) for s in sections if s.level
        ]
        with suppress(StorageError):  # The text does not depend on a copy on disk.
            opened.tree.extract(name)
        return Guide(
            source=opened.source,
            page=_summary(listed),
            url=opened.url(listed.slug, name) + (f"#{quote(part[0].anchor)}" if part else ""),
            path=opened.tree.path(name),
            heading=headings[0] if part else None,
            content=markdown_of(sections, api=not for_preset),
            headings=tuple(headings),
            rows=tuple(page.rows),
        )

    def _find(self, source: Indexed, reference: str) -> tuple[Listed, str]:
        if not reference.strip() or len(reference) > MAX_QUERY_CHARS:
            raise InvalidInput(f"a slug has 1 to {MAX_QUERY_CHARS} characters")
        catalog = source.catalog
        if listed := catalog.find(reference):  # A file's own name may hold # or %.
            return listed, ""
        path, anchor = split_reference(reference)
        if listed := catalog.find(path, source.opened.prefixes()):
            return listed, anchor
        closest = [_summary(page) for page in catalog.closest(path, SUGGESTIONS)]
        if words := path.replace("/", " ").strip():
            closest += (hit.page for hit in self.search([source], parse_query(words), SUGGESTIONS))
        name = source.opened.source.name
        raise UnknownPage(name, reference, list(dict.fromkeys(closest))[:SUGGESTIONS])


def _summary(page: Listed) -> PageSummary:
    entry = page.entry
    in_folder = "/" in page.slug or entry.name.startswith(f"{page.slug}/")
    section = page.slug.partition("/")[0] if in_folder else ""
    return PageSummary(
        slug=page.slug, title=entry.title, description=entry.description, section=section
    )


def _part(sections: list[Section], heading: str) -> list[Section]:
    """Return the section with a title or an anchor, and those below it."""
    from godocent.markdown.page import anchor_of, plain_text

    wanted = heading[:MAX_QUERY_CHARS].strip().lstrip("#").strip()
    if not wanted:
        return []
    loose = anchor_of(plain_text(wanted)).strip("-")
    matches = [n for n, s in enumerate(sections) if s.level and wanted in (s.anchor, s.title)]
    matches += [
        n for n, s in enumerate(sections) if loose == (anchor_of(s.title).strip("-") or None)
    ]
    if not matches:
        return []
    first = matches[0]
    later = range(first + 1, len(sections))
    end = next((n for n in later if sections[n].level <= sections[first].level), len(sections))
    return sections[first:end]
