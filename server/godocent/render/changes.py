"""An upgrade preview as JSON, and the wording that its other forms share."""

from __future__ import annotations

import os
from collections.abc import Iterator

from msgspec import UNSET, UnsetType

from godocent.base.model.changes import Change, Impact, Preview, Site
from godocent.base.model.verdicts import Verdict
from godocent.render import origins, verdicts
from godocent.render.check import ReplacementResult, counted, replacement_results
from godocent.render.results import Result

MAX_UNRESOLVED = 20
_CONTEXT_LINES = 1
_TITLES = {
    "changed": "Changed compatibly",
    "deprecated": "Newly deprecated",
    "added": "Added",
    "doc": "Documented differently",
}


class ImpactResult(Result, kw_only=True):
    symbol: str
    file: str
    line: int
    kind: str
    breaking: bool
    detail: str = ""
    code: str
    message: str = ""
    replacements: tuple[ReplacementResult, ...] = ()
    only_on: str = ""


class ChangeResult(Result, kw_only=True):
    symbol: str
    kind: str
    breaking: bool
    affects_project: bool = False
    detail: str = ""
    notice: str = ""
    signature: str = ""
    diff: str = ""
    declared_as: str = ""
    promoted_to: tuple[str, ...] = ()


class Counts(Result, kw_only=True):
    affected_lines: int
    unresolved: int
    breaking: int
    removed: int
    changed: int
    deprecated: int
    added: int
    doc: int


class GoLine(Result, kw_only=True, rename={"old": "from", "new": "to"}):
    old: str
    new: str


class ChangelogResult(Result, kw_only=True):
    version: str
    file: str
    content: str


class DiffResult(Result, kw_only=True):
    # A default of any other kind would leave "unknown", or an empty list, out of the JSON.
    verdict: Verdict | UnsetType = UNSET
    reason: str | UnsetType = UNSET
    get: list[str] | UnsetType = UNSET
    impact: list[ImpactResult]
    dependency_impact: list[verdicts.DependencyImpactResult] | UnsetType = UNSET
    raised: list[verdicts.RaisedResult] | UnsetType = UNSET
    counts: Counts
    module: str
    from_version: str | None
    to_version: str | None
    to_module: str = ""
    pinned: bool
    guide: str = ""
    go_line: GoLine | None = None
    notes: tuple[str, ...] = ()
    changes: list[ChangeResult]
    unresolved_sites: tuple[str, ...] = ()
    changelog: tuple[ChangelogResult, ...] = ()


def diff_result(preview: Preview) -> DiffResult:
    old, new = preview.old, preview.new
    return DiffResult(
        verdict=preview.outcome.verdict,
        reason=verdicts.reason(preview.outcome, preview.root),
        get=list(preview.outcome.get),
        dependency_impact=verdicts.dependency_results(preview.outcome),
        raised=verdicts.raised_results(preview.outcome),
        guide=preview.guide,
        impact=[
            ImpactResult(
                symbol=each.symbol,
                file=each.file,
                line=each.line,
                kind=each.kind,
                breaking=each.breaking,
                detail=each.detail,
                code=each.code,
                message=each.message,
                replacements=replacement_results(each.replacements),
                only_on=each.only_on,
            )
            for each in preview.impact
        ],
        counts=counts(preview),
        module=old.module,
        from_version=old.version,
        to_version=new.version,
        to_module=new.module if new.module != old.module else "",
        pinned=old.pinned,
        go_line=GoLine(old=preview.go_line[0], new=preview.go_line[1]) if preview.go_line else None,
        notes=(*preview.outcome.notes, *preview.notes),
        changes=[_change_result(preview, each) for each in preview.changes],
        unresolved_sites=tuple(f"{s.file}:{s.line}" for s in preview.unresolved[:MAX_UNRESOLVED]),
        changelog=tuple(
            ChangelogResult(version=each.version, file=each.file, content=each.text)
            for each in preview.changelog
        ),
    )


def counts(preview: Preview) -> Counts:
    kinds: list[str] = [each.kind for each in preview.changes]
    return Counts(
        affected_lines=len({(each.file, each.line) for each in preview.impact}),
        unresolved=len(preview.unresolved),
        breaking=sum(each.breaking for each in preview.changes),
        **{kind: kinds.count(kind) for kind in ("removed", *_TITLES)},
    )


def title(preview: Preview) -> str:
    old, new = preview.old, preview.new
    return (
        f"{origins.label(old)} → {new.version if new.module == old.module else origins.label(new)}"
    )


def summary(preview: Preview) -> Iterator[str]:
    """Yield the sentences that open a preview."""
    total = counts(preview)
    if total.affected_lines:
        yield f"It affects {counted(total.affected_lines, 'line')} of this project."
    if total.unresolved:
        yield f"{counted(total.unresolved, 'line')} could not be resolved, and may be affected."
    kinds = {
        "removed": total.removed,
        "changed": total.changed,
        "deprecated": total.deprecated,
        "added": total.added,
        "documented differently": total.doc,
    }
    if listed := ", ".join(f"{count} {kind}" for kind, count in kinds.items() if count):
        yield f"In the API: {listed}; {total.breaking or 'none'} of them breaking."
    else:
        yield "The API is the same."
    if preview.go_line:
        old, new = preview.go_line
        yield f"The module's go line rises{f' from {old}' if old else ''} to {new}."


def is_judged(preview: Preview) -> bool:
    """Tell an upgrade of this project from a mere comparison of two versions."""
    return bool(preview.outcome.get)


def line_groups(preview: Preview) -> dict[str, list[Impact]]:
    """Group the project's lines under their headings, the most pressing first."""
    met = "Lines that use what changed"
    stopping = "Lines that stop compiling" if preview.outcome.faults else met
    following = "Lines that follow from those"
    groups: dict[str, list[Impact]] = {
        each: [] for each in (stopping, following, met, "Deprecated")
    }
    for each in preview.impact:
        other = {"deprecated": "Deprecated", "removed": following}.get(each.kind, met)
        groups[stopping if each.breaking else other].append(each)
    return {heading: lines for heading, lines in groups.items() if lines}


def cause(preview: Preview, impact: Impact) -> str:
    detail = "" if impact.kind == "deprecated" else impact.detail  # It stands under its change.
    said = impact.message or ". ".join(
        filter(None, [f"{short_symbol(preview, impact.symbol)}: {verdict(impact)}", detail])
    )
    return f"{said} Only on {impact.only_on}." if impact.only_on else said


def affects_project(preview: Preview, change: Change) -> bool:
    return change.kind != "doc" and change.symbol in preview.affected


def sections(preview: Preview) -> dict[str, list[Change]]:
    """Group the changes under their headings, the most pressing first."""
    met, breaking = "Changes that this project meets", "Breaking changes"
    groups: dict[str, list[Change]] = {each: [] for each in (met, breaking, *_TITLES.values())}
    for change in preview.changes:
        if affects_project(preview, change):
            groups[met].append(change)
        else:
            groups[breaking if change.breaking else _TITLES[change.kind]].append(change)
    return {heading: changes for heading, changes in groups.items() if changes}


def short_symbol(preview: Preview, symbol: str) -> str:
    """Return a symbol without the part of its path that all of the module's have."""
    for module in (preview.new.module, preview.old.module):
        if symbol.startswith((f"{module}/", f"{module}.")):
            return symbol[len(module) + 1 :]
    return symbol


def verdict(change: Change | Impact) -> str:
    kind = "documentation" if change.kind == "doc" else change.kind
    return f"{kind}, breaking" if change.breaking else kind


def place(preview: Preview, site: Site) -> str:
    return f"{site.file.removeprefix(os.path.join(preview.root, ''))}:{site.line}"


def remarks(preview: Preview, change: Change) -> str:
    found = []
    if change.declared_as:
        found.append(f"declared as {short_symbol(preview, change.declared_as)}")
    if change.promoted_to:
        names = (short_symbol(preview, each) for each in change.promoted_to)
        found.append(f"also in {', '.join(names)}")
    others = "; ".join(found)
    return f"{change.detail} ({others})" if change.detail and others else change.detail or others


def diff_text(change: Change) -> str:
    """Return the lines of a declaration or a comment that differ, each after a - or a +."""
    from difflib import unified_diff

    if change.kind not in ("changed", "doc") or change.before == change.after:
        return ""
    sides = change.before.splitlines(), change.after.splitlines()
    lines = list(unified_diff(*sides, n=_CONTEXT_LINES, lineterm=""))[3:]
    return "\n".join(" …" if line.startswith("@@") else line for line in lines)


def signature(change: Change) -> str:
    """Return the one declaration to show for a change that has no diff."""
    is_plain = change.kind != "doc" and (change.kind != "changed" or change.before == change.after)
    return (change.after or change.before) if is_plain else ""


def _change_result(preview: Preview, change: Change) -> ChangeResult:
    is_notice = change.kind == "deprecated"
    return ChangeResult(
        symbol=change.symbol,
        kind=change.kind,
        breaking=change.breaking,
        affects_project=affects_project(preview, change),
        detail="" if is_notice else change.detail,
        notice=change.detail if is_notice else "",
        signature=signature(change),
        diff=diff_text(change),
        declared_as=change.declared_as,
        promoted_to=change.promoted_to,
    )
