"""The plain text of a preset's tools, laid out as the servers that they replace had it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from godocent.base.model.guides import (
    Guide,
    GuideHit,
    GuideSearch,
    GuideSource,
    PageList,
    PageSummary,
    Problem,
)
from godocent.base.model.presets import Preset
from godocent.render.escape import code_span

SHORT_COMMIT = 7
ROOT_SECTION = "docs"  # What these tools call the section of a page in no folder.
MAX_PROBLEMS = 5


def search_text(preset: Preset, query: str, found: GuideSearch) -> str:
    (source,) = found.sources
    hits = [_hit(preset, number, hit) for number, hit in enumerate(found.hits, 1)]
    header = _header(preset.search_header, preset, source, len(hits), found.pages)
    body = [header, *hits] if hits else [no_hits_text(preset, query)]
    return _paragraphs(*body, _caveats(source, found.problems))


def no_hits_text(preset: Preset, query: str) -> str:
    return f'No {preset.title} documentation results found for "{query}".'


def guide_text(guide: Guide) -> str:
    facts = {
        "URL": guide.url,
        "Slug": guide.page.slug,
        "Description": guide.page.description,
        "Headings": " > ".join(h.title for h in guide.headings if h.level > 1),
        "Classes": _classes(dict.fromkeys(name for name, _ in guide.rows)),
        "Revision": guide.source.revision,
        "License": guide.source.license,
    }
    lines = [f"{key}: {value}" for key, value in facts.items() if value or key == "Description"]
    rows = "\n".join(f"- {code_span(name)}: {code_span(styles)}" for name, styles in guide.rows)
    return _paragraphs(
        f"# {guide.page.title}",
        "\n".join([*lines, *guide.source.notes]),
        rows and f"## API\n\n{rows}",
        "## Content",
        guide.content,
    )


def closest_text(pages: Sequence[PageSummary]) -> str:
    lines = [f"- {page.title} (slug: {code_span(page.slug)})" for page in pages]
    return "\n".join(["Closest matches:", *lines]) if pages else ""


def list_text(preset: Preset, listed: PageList, section: str, limit: int) -> str:
    sections = sorted({page.section or ROOT_SECTION for page in listed.pages})
    wanted = section.strip().strip("/").lower()
    pages = [p for p in listed.pages if wanted in ("", (p.section or ROOT_SECTION).lower())][:limit]
    if not pages:
        return f'No docs found for section "{section}". Available sections: {", ".join(sections)}'
    return _paragraphs(
        _header(preset.list_header, preset, listed.source, len(pages), listed.total),
        "\n".join(f"- {p.title} — {code_span(p.slug)} — {p.description}" for p in pages),
        _caveats(listed.source, listed.problems),
    )


def _hit(preset: Preset, number: int, hit: GuideHit) -> str:
    always = {
        "slug": code_span(hit.page.slug),
        "section": hit.page.section or ROOT_SECTION,
        "url": hit.url,
        "score": str(hit.score),
        "description": hit.page.description,
        "snippet": hit.snippet,
    }
    optional = {"classes": _classes(hit.classes), "headings": " > ".join(hit.outline)}
    values = always | {key: value for key, value in optional.items() if value}
    lines = (f"{key}: {values[key]}" for key in preset.hit_fields if key in values)
    return "\n".join([f"{number}. {hit.page.title}", *lines])


def _classes(names: Iterable[str]) -> str:
    return ", ".join(map(code_span, names))


def _header(template: str, preset: Preset, source: GuideSource, listed: int, total: int) -> str:
    commit = (source.revision or "")[:SHORT_COMMIT] or "unknown"
    return template.format(title=preset.title, listed=listed, total=total, commit=commit)


def _caveats(source: GuideSource, problems: Sequence[Problem]) -> str:
    left_out = (f"Left out {p.slug}: {p.reason}" for p in problems[:MAX_PROBLEMS])
    return "\n".join([*source.notes, *left_out])


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
