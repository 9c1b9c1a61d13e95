"""What a check found, as a tool's JSON and as terminal text."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from godocent.base.english import first_few
from godocent.base.model.check import Check, Finding, Kind, Site
from godocent.base.model.history import Replacement
from godocent.render import origins
from godocent.render.results import Result
from godocent.render.terminal import Screen

SHOWN_SITES = 10
_NAMED_MODULES = 3
_STYLES: dict[Kind, str] = {
    "unknown": "red",
    "mismatch": "red",
    "deprecated": "yellow",
    "too_new": "magenta",
    "vulnerable": "red",
}


class ReplacementResult(Result, kw_only=True):
    symbol: str
    reason: str
    url: str = ""


class FindingResult(Result, kw_only=True):
    kind: Kind
    symbol: str
    file: str
    line: int
    column: int
    message: str
    module: str | None = None
    version: str | None = None
    nearest: tuple[str, ...] = ()
    exists_in: str | None = None
    vulnerability: str | None = None
    fixed_in: str | None = None
    url: str | None = None
    wanted: str = ""
    given: str = ""
    signature: str = ""
    synopsis: str = ""
    replacements: tuple[ReplacementResult, ...] = ()


class CheckResult(Result, kw_only=True):
    findings: list[FindingResult]
    total: int
    files: int
    resolved: int
    unresolved: int
    vulnerabilities: str
    unresolved_at: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    summary: str = ""
    complete: bool | None = None


def check_result(check: Check, root: str) -> CheckResult:
    """Files below `root` are named from there."""
    return CheckResult(
        findings=[_finding(each, root) for each in check.findings],
        total=len(check.findings),
        files=check.files,
        resolved=check.resolved,
        unresolved=check.unresolved,
        vulnerabilities=coverage(check.unchecked_vulns, check.stale_vulns),
        unresolved_at=tuple(
            f"{_place(site, root)}: {site.text}" for site in _open_sites(check)[:SHOWN_SITES]
        ),
        notes=tuple(notes(check, root)),
        summary=" ".join([_tally(check), *_scope(check)]),
        complete=check.is_complete,
    )


def show_findings(screen: Screen, check: Check, root: str, *, folded: bool = False) -> None:
    """Findings with one cause stand together. Unless they are `folded`, each has one line."""
    groups: dict[object, list[Finding]] = {}
    for each in check.findings:
        groups.setdefault((each.kind, each.symbol, each.message), []).append(each)
    for first, *others in groups.values():
        label = f"[{first.kind}]", _STYLES[first.kind]
        text = first.message if folded else explained(first)
        screen.line((f"{_place(first.site, root)}:", "bold"), f" {text} ", label)
        if not folded:
            for each in others:
                screen.line((f"{_place(each.site, root)}:", "bold"), f" {each.message} ", label)
            continue
        for detail in details(first):
            screen.line((f"    {detail}", "dim"))
        if others:
            screen.line(f"    Also at {', '.join(_place(each.site, root) for each in others)}")


def explained(finding: Finding) -> str:
    return " ".join([finding.message, *details(finding)])


def details(finding: Finding) -> list[str]:
    """Return what the message leaves out: the pinned declaration, and the advice's evidence."""
    said = []
    if finding.signature and finding.origin:
        is_pinned = finding.origin.version is not None
        where = f"In {origins.label(finding.origin)}" if is_pinned else "Declared as"
        said.append(f"{where}: {finding.signature}. {finding.synopsis}".rstrip())
    best = next((each for each in finding.replacements if each.evidence != "spelling"), None)
    if best and (finding.kind, best.evidence) != ("deprecated", "notice"):
        is_named = not best.symbol or (best.short or best.symbol) in finding.message
        parts = "" if is_named else f"Use {best.short}.", best.reason, best.url and f"({best.url})"
        said.append(" ".join(part for part in parts if part not in finding.message))
    return list(filter(None, said))


def show_check(screen: Screen, check: Check, root: str) -> None:
    show_findings(screen, check, root, folded=True)
    show_summary(screen, check, root, sites=False)


def show_summary(screen: Screen, check: Check, root: str, *, sites: bool) -> None:
    for site in _open_sites(check) if sites else ():
        screen.line((f"{_place(site, root)}: {site.text} could not be resolved", "dim"))
    for note in notes(check, root):
        screen.line((note, "yellow"))
    screen.line((_tally(check), "bold"))
    for sentence in _scope(check):
        screen.line((sentence, "dim"))
    if check.unchecked_vulns or check.stale_vulns:
        status = coverage(check.unchecked_vulns, check.stale_vulns)
        screen.line((f"Vulnerabilities: {status}.", "yellow"))


def coverage(reasons: Mapping[str, str], stale: bool) -> str:
    """Say how far vulnerabilities were checked, given why each module was not."""
    if not reasons:
        return "checked against an old copy of the database" if stale else "checked"
    modules: dict[str, list[str]] = {}
    for module, reason in reasons.items():
        modules.setdefault(reason.rstrip("."), []).append(module)
    parts = []
    for reason, names in modules.items():
        listed = first_few(names, _NAMED_MODULES)
        parts.append(f"for {listed} ({reason})" if listed else f"({reason})")
    return f"not checked {'; '.join(parts[:_NAMED_MODULES])}" + "; …" * (
        len(parts) > _NAMED_MODULES
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def replacement_results(found: Iterable[Replacement]) -> tuple[ReplacementResult, ...]:
    return tuple(ReplacementResult(symbol=e.symbol, reason=e.reason, url=e.url) for e in found)


def _finding(finding: Finding, root: str) -> FindingResult:
    origin, vuln = finding.origin, finding.vuln
    return FindingResult(
        kind=finding.kind,
        symbol=finding.symbol,
        file=from_root(finding.site.file, root),
        line=finding.site.line,
        column=finding.site.column,
        message=finding.message,
        module=origin.module or None if origin else None,
        version=origin.version if origin else None,
        nearest=finding.nearest,
        exists_in=finding.exists_in,
        vulnerability=vuln.id if vuln else None,
        fixed_in=vuln.fixed if vuln else None,
        url=vuln.url if vuln else None,
        wanted=finding.wanted,
        given=finding.given,
        signature=finding.signature,
        synopsis=finding.synopsis,
        replacements=replacement_results(finding.replacements),
    )


def notes(check: Check, root: str) -> list[str]:
    first = {each.message: each.site for each in reversed(check.unrequired)}
    unrequired = sorted((site, message) for message, site in first.items())
    return [
        *(f"{_place(site, root)}: {message}" for site, message in unrequired),
        *(from_root(note, root) for note in check.notes),
    ]


def _place(site: Site, root: str) -> str:
    return f"{from_root(site.file, root)}:{site.line}:{site.column}"


def from_root(path: str, root: str) -> str:
    return path.removeprefix(os.path.join(root, ""))


def _tally(check: Check) -> str:
    noun = "new finding" if check.since else "finding"
    found = counted(len(check.findings), noun) if check.findings else f"No {noun}s"
    names = f"{counted(check.resolved, 'name')} resolved, {check.unresolved:,} not"
    return f"{found} in {counted(check.files, 'file')}; {names}."


def _scope(check: Check) -> list[str]:
    """Say what the findings, or their absence, stand for."""
    said = ["Types were not checked."]
    if "mismatch" in check.kinds:
        said = [
            f"Types were checked in {counted(check.judged, 'place')}"
            + (f", and could not be in {check.unjudged:,}." if check.unjudged else "."),
            "Not checked: unused or repeated names, control flow and cgo.",
        ]
    if check.preexisting:
        said.append(f"Left out: {counted(check.preexisting, 'finding')} already in {check.since}.")
    if check.ignored:
        said.append(f"Ignored as generated or asked: {counted(check.ignored, 'deprecation')}.")
    return said


def _open_sites(check: Check) -> list[Site]:
    """An unresolved name explains the unknown types on its line."""
    lines = {(site.file, site.line) for site in check.unresolved_sites}
    others = (site for site in check.unjudged_sites if (site.file, site.line) not in lines)
    return [*check.unresolved_sites, *dict.fromkeys(others)]
