"""An upgrade preview as a Markdown page, linked to the docs and to the affected lines."""

from __future__ import annotations

from collections.abc import Iterator

from godocent.base.model.changes import Change, Preview, Site
from godocent.base.model.declarations import Position, is_exported
from godocent.base.model.docs import Location
from godocent.render import changes as wording
from godocent.render import links, origins, prose, verdicts
from godocent.render.escape import code_span, fence, inline, link
from godocent.render.pages import Page, page

# Editors slow down on a longer page.
MAX_LISTED = 500


def preview_page(preview: Preview, address: str) -> Page:
    return page(wording.title(preview), address, _parts(preview), preview.outcome.get)


def _parts(preview: Preview) -> Iterator[str]:
    outcome = preview.outcome
    yield verdicts.verdict_markdown(outcome, preview.root)
    yield " ".join(map(inline, wording.summary(preview)))
    yield from (f"> {inline(note)}" for note in preview.notes)
    yield from verdicts.command_markdown(outcome)
    if preview.guide:
        yield link("Upgrade guide", links.to_source(Location(preview.guide, Position(0, 0, 0))))
    for heading, lines in wording.line_groups(preview).items():
        yield f"## {heading}"
        yield "\n".join(
            f"- {_to_line(preview, each)} {inline(wording.cause(preview, each))}" for each in lines
        )
    yield from verdicts.dependencies_markdown(outcome)
    if preview.unresolved:
        yield "## Not resolved"
        yield "\n".join(f"- {_to_line(preview, s)} {code_span(s.code)}" for s in preview.unresolved)
    for heading, changes in wording.sections(preview).items():
        yield f"## {heading}"
        for change in changes[:MAX_LISTED]:
            yield from _change(preview, change)
        if len(changes) > MAX_LISTED:
            yield f"… and {len(changes) - MAX_LISTED} more; `godocent diff --all` shows them."
    if preview.changelog:
        yield "## Changelog"
        source = origins.versioned(preview.new, preview.new.module)
        yield prose.embedded("\n\n".join(each.text for each in preview.changelog), source, "")


def _change(preview: Preview, change: Change) -> Iterator[str]:
    head = f"{_to_docs(preview, change)}: {wording.verdict(change)}"
    remarks = wording.remarks(preview, change)
    signature = wording.signature(change)
    yield " — ".join(filter(None, [head, code_span(signature), inline(remarks)]))
    if diff := wording.diff_text(change):
        yield fence(diff, "diff")


def _to_line(preview: Preview, site: Site) -> str:
    location = Location(site.file, Position(site.line - 1, 0, 0))
    return link(wording.place(preview, site), links.to_source(location))


def _to_docs(preview: Preview, change: Change) -> str:
    """Link to the new version's docs or, for what is gone, to the old one's."""
    label, old, new = wording.short_symbol(preview, change.symbol), preview.old, preview.new
    if change.name and not is_exported(change.name):
        return code_span(label)
    side, path = old if change.kind == "removed" else new, change.package
    if old.module != side.module and not f"{path}/".startswith(f"{new.module}/"):
        path = new.module + path.removeprefix(old.module)
    versioned = f"{path}@{side.version}" if side.version and not side.pinned else path
    return link(label, links.to_page("doc", f"{versioned} {change.name}".rstrip()))
