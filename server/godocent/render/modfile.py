"""The hover of a module in go.mod or go.work, as Markdown."""

from __future__ import annotations

from collections.abc import Iterator
from textwrap import shorten

from godocent.base.model.check import Dependency
from godocent.base.model.modfile import ModuleHover, Release
from godocent.base.model.verdicts import Outcome
from godocent.base.model.vulns import VulnReport, described
from godocent.golang.modules import releases
from godocent.render import links, origins
from godocent.render.escape import code_span, inline, link
from godocent.render.hover import LocalLinks, no_links

MAX_VULNS = 5
MAX_TEXT_CHARS = 500

_ROLES = {"pinned": "Pinned", "named": "Version", "excluded": "Excluded"}


def hover(found: ModuleHover, site: str | None = None, local: LocalLinks = no_links) -> str:
    origin, standing = found.origin, found.standing
    parts = [
        " · ".join([f"**{code_span(origin.module)}**", *_pages(found, local)]),
        _text(found.synopsis),
        *(_warnings(standing) if standing else ()),
        "\n".join(f"- {fact}" for fact in _facts(found)),
        *(_vulnerabilities(standing.vulns) if standing else ()),
        *map(_text, dict.fromkeys(origin.notes)),
        "Still fetching… Hover again in a moment." * found.pending,
        " · ".join(_footer(found, site)),
    ]
    return "\n\n".join(filter(None, parts))


def verdict_words(outcome: Outcome) -> str:
    """Say a verdict in the few words that fit a code lens."""
    if outcome.verdict != "breaks":
        return "safe" if outcome.verdict == "safe" else "verdict unknown"
    lines = len({(each.file, each.line) for each in outcome.broken_lines})
    counts = (lines, "line"), (len(outcome.broken_packages), "imported package")
    parts = [f"{count} {noun}{'s' * (count > 1)}" for count, noun in counts if count]
    return f"breaks {' and '.join(parts) or 'the build'}"


def _pages(found: ModuleHover, local: LocalLinks) -> Iterator[str]:
    origin, is_pinned = found.origin, found.role == "pinned"
    named = (
        origin.module if is_pinned or not origin.version else f"{origin.module}@{origin.version}"
    )
    if found.standing and (address := local(links.to_page("doc", named))):
        yield link("Docs", address)
        if is_pinned and found.standing.outdated:
            yield link("Preview upgrade", local(links.to_page("diff", origin.module)))


def _warnings(standing: Dependency) -> Iterator[str]:
    for label, reason in (("Retracted", standing.retracted), ("Deprecated", standing.deprecated)):
        if reason is not None:
            yield f"**{label}:** {_text(reason) or 'No reason was given.'}"


def _facts(found: ModuleHover) -> Iterator[str]:
    origin, standing, latest = found.origin, found.standing, found.latest
    details = _details(found.release, found.project_go)
    if standing is None:
        yield ("A module of this workspace" if origin.main else "A local folder") + details
        return
    is_latest = latest is not None and latest.version == origin.version
    if origin.version:
        own = "" if origin.replacement else details
        yield f"{_ROLES[found.role]}: {code_span(origin.version)}{own}" + ", the latest" * is_latest
    if origin.replacement:
        yield f"Replaced by {code_span(origin.replacement)}{details}"
    if latest and not is_latest:
        yield f"Latest: {code_span(latest.version)}{_details(latest, found.project_go)}"
    if standing.newer_major:
        yield f"Newer major version: {code_span(standing.newer_major)}"
    if standing.unchecked:
        yield f"Newer versions and retractions: not checked ({_text(standing.unchecked)})"


def _details(release: Release, project_go: str | None) -> str:
    details = [inline(release.time[:10])] if release.time else []
    if release.go:
        above = project_go and releases.key(release.go) > releases.key(project_go)
        details.append(
            f"needs Go {release.go}" + f", above this project's {project_go}" * bool(above)
        )
    return f" ({', '.join(details)})" if details else ""


def _vulnerabilities(report: VulnReport) -> Iterator[str]:
    age = " (by an old copy of the database)" * report.stale
    if not report.checked:
        yield f"Vulnerabilities: not checked ({_text(report.reason)})"
    elif not report.vulns:
        yield f"No known vulnerabilities{age}."
    else:
        yield f"**Known vulnerabilities{age}:**"
        lines = [
            f"- {link(vuln.id, vuln.url)}{_text(described(vuln).removeprefix(vuln.id))}"
            for vuln in report.vulns[:MAX_VULNS]
        ]
        if more := len(report.vulns) - len(lines):
            lines.append(f"- and {more} more")
        yield "\n".join(lines)


def _footer(found: ModuleHover, site: str | None) -> Iterator[str]:
    origin = found.origin
    if found.role == "pinned" and found.standing and found.standing.outdated:
        yield f"Preview: {code_span(f'godocent diff {origin.module}')}"
    if url := origins.web_page(origin, origin.module, site=site):
        yield link(url.split("/")[2], url)


def _text(text: str) -> str:
    return inline(shorten(text, MAX_TEXT_CHARS, placeholder=" …"))
