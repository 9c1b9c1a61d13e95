"""Guides as the general tools' JSON, and as terminal text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from godocent.base.model.guides import (
    Guide,
    GuideSearch,
    GuideSource,
    PageList,
    Problem,
    SourceList,
)
from godocent.render import origins
from godocent.render.results import Result
from godocent.render.terminal import INDENT, Screen

EXPLAINED_PROBLEMS = 5  # The others are only named.
MAX_DESCRIPTION_CHARS = 160
MAX_HEADINGS = 40
OUTLINED_FROM_CHARS = 4000  # A page that may be cut also lists its headings.


class ProblemResult(Result, kw_only=True):
    source: str
    slug: str | None = None
    reason: str = ""


class FromSource(Result, kw_only=True):
    source: str
    revision: str | None
    pinned: bool | None = None
    replacement: str | None = None
    notes: tuple[str, ...] = ()


class HitResult(FromSource, kw_only=True):
    slug: str
    title: str
    heading: str = ""
    snippet: str
    url: str


class SearchResult(Result, kw_only=True):
    results: list[HitResult]
    skipped: tuple[ProblemResult, ...] = ()


class GuideResult(FromSource, kw_only=True):
    slug: str
    title: str
    description: str = ""
    heading: str = ""
    url: str
    path: str
    license: str | None = None
    headings: tuple[str, ...] = ()
    content: str


class SourceResult(FromSource, kw_only=True):
    kind: str
    location: str = ""
    license: str | None = None


class PageResult(Result, kw_only=True):
    slug: str
    title: str
    description: str = ""


class ListResult(Result, kw_only=True):
    """Either the sources, or one source and its pages."""

    sources: list[SourceResult] | None = None
    source: str = ""
    revision: str | None = None
    license: str | None = None
    notes: tuple[str, ...] = ()
    total: int | None = None
    sections: tuple[str, ...] = ()
    pages: list[PageResult] | None = None
    skipped: tuple[ProblemResult, ...] = ()


def search_result(found: GuideSearch) -> SearchResult:
    results = [
        HitResult(
            **_from(hit.source),
            slug=hit.page.slug,
            title=hit.page.title,
            heading=hit.heading,
            snippet=hit.snippet,
            url=hit.url,
        )
        for hit in found.hits
    ]
    return SearchResult(results=results, skipped=_skipped(found.problems))


def guide_result(guide: Guide) -> GuideResult:
    headings = guide.headings if len(guide.content) > OUTLINED_FROM_CHARS else ()
    for deepest in (6, 3, 2):
        titles = [heading.title for heading in headings if heading.level <= deepest]
        if len(titles) <= MAX_HEADINGS:
            break
    return GuideResult(
        **_from(guide.source),
        slug=guide.page.slug,
        title=guide.page.title,
        description=guide.page.description,
        heading=guide.heading.title if guide.heading else "",
        url=guide.url,
        path=guide.path,
        license=guide.source.license,
        headings=tuple(titles[:MAX_HEADINGS]),
        content=guide.content,
    )


def list_result(listed: PageList | SourceList) -> ListResult:
    if isinstance(listed, SourceList):
        sources = [
            SourceResult(
                **_from(each), kind=each.kind, location=each.location, license=each.license
            )
            for each in listed.sources
        ]
        return ListResult(sources=sources, skipped=_skipped(listed.problems))
    return ListResult(
        source=listed.source.name,
        revision=listed.source.revision,
        license=listed.source.license,
        notes=listed.source.notes,
        total=listed.total,
        sections=tuple(sorted({page.section for page in listed.pages} - {""})),
        pages=[
            PageResult(slug=page.slug, title=page.title, description=_short(page.description))
            for page in listed.pages
        ],
        skipped=_skipped(listed.problems),
    )


def show_search(screen: Screen, found: GuideSearch) -> None:
    from textwrap import fill

    for hit in found.hits:
        screen.gap()
        below = hit.heading not in ("", hit.page.title)
        screen.line((hit.page.title, "bold"), f" › {hit.heading}" * below)
        screen.line((f"{INDENT}{hit.source.name} {hit.page.slug}", "cyan"), _remarks(hit.source))
        if hit.snippet:
            screen.line(
                fill(hit.snippet, screen.width, initial_indent=INDENT, subsequent_indent=INDENT)
            )
    if not found.hits:
        screen.line(f"Nothing found in {found.pages} pages of {len(found.sources)} sources.")
    _show_problems(screen, found.problems)


def show_guide(screen: Screen, guide: Guide) -> None:
    _show_source(screen, guide.source)
    screen.line((guide.url, "dim"))
    screen.gap()
    if not (guide.heading or any(heading.level == 1 for heading in guide.headings)):
        screen.line(f"# {guide.page.title}\n\n{guide.page.description}".rstrip())
        screen.gap()
    screen.line(guide.content)


def show_list(screen: Screen, listed: PageList | SourceList) -> None:
    if isinstance(listed, SourceList):
        for source in listed.sources:
            _show_source(screen, source)
        if not listed.sources:
            screen.line("No sources: work inside a Go module, or use `godocent guides add`.")
    else:
        _show_source(screen, listed.source)
        screen.gap()
        width = min(screen.width // 2, max((len(page.slug) for page in listed.pages), default=0))
        for page in listed.pages:
            screen.line((page.slug.ljust(width), "cyan"), f"  {page.title}")
        if not listed.pages:
            screen.line("It has no guides.")
    _show_problems(screen, listed.problems)


def show_loaded(screen: Screen, listed: PageList) -> None:
    """Say what `add` or `refresh` came to."""
    _show_source(screen, listed.source)
    screen.line(f"{INDENT}{listed.total} page{'s' * (listed.total != 1)}")
    _show_problems(screen, listed.problems)


def _from(source: GuideSource) -> dict[str, Any]:
    return {
        "source": source.name,
        "revision": source.revision,
        "pinned": source.origin and source.origin.pinned,
        "replacement": source.origin and source.origin.replacement,
        "notes": source.notes,
    }


def _skipped(problems: Sequence[Problem]) -> tuple[ProblemResult, ...]:
    return tuple(
        ProblemResult(source=p.source, slug=p.slug, reason=p.reason * (n < EXPLAINED_PROBLEMS))
        for n, p in enumerate(problems)
    )


def _short(text: str) -> str:
    fits = len(text) <= MAX_DESCRIPTION_CHARS
    return text if fits else text[:MAX_DESCRIPTION_CHARS].rsplit(" ", 1)[0] + "…"


def _remarks(source: GuideSource) -> tuple[str, str]:
    origin = source.origin
    remarks = (
        source.revision if source.kind == "module" else (source.revision or "")[:12],
        origin and origins.standing(origin),
        origin and origin.replacement and f"replaced by {origin.replacement}",
    )
    text = ", ".join(remark for remark in remarks if remark)
    return text and f" ({text})", "dim"


def _show_source(screen: Screen, source: GuideSource) -> None:
    details = (source.location, source.license and f"licence: {source.license}")
    rest = "".join(f"  {detail}" for detail in details if detail)
    screen.line((source.name, "cyan"), _remarks(source), (rest, "dim"))
    for note in source.notes:
        screen.line((note, "yellow"))


def _show_problems(screen: Screen, problems: Sequence[Problem]) -> None:
    if problems:
        screen.gap()
    names = [f"{problem.source} {problem.slug or ''}".strip() for problem in problems]
    for name, problem in zip(names, problems[:EXPLAINED_PROBLEMS], strict=False):
        screen.line((f"Left out {name}: {problem.reason}", "yellow"))
    if others := names[EXPLAINED_PROBLEMS:]:
        screen.line((f"Also left out: {', '.join(others)}", "yellow"))
