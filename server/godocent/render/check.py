"""What a check found, as a tool's JSON and as terminal text."""

from __future__ import annotations

import os
from collections.abc import Mapping

from godocent.base.model.check import Check, Finding, Kind, Site
from godocent.render.results import Result
from godocent.render.terminal import Screen

SHOWN_SITES = 10
_NAMED_MODULES = 3
_STYLES: dict[Kind, str] = {
    "unknown": "red",
    "deprecated": "yellow",
    "too_new": "magenta",
    "vulnerable": "red",
}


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


class CheckResult(Result, kw_only=True):
    findings: list[FindingResult]
    total: int
    files: int
    resolved: int
    unresolved: int
    vulnerabilities: str
    unresolved_at: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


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
            f"{_place(site, root)}: {site.text}" for site in check.unresolved_sites[:SHOWN_SITES]
        ),
        notes=tuple(_notes(check, root)),
    )


def show_findings(screen: Screen, check: Check, root: str) -> None:
    for each in check.findings:
        label = f"[{each.kind}]", _STYLES[each.kind]
        screen.line((f"{_place(each.site, root)}:", "bold"), f" {each.message} ", label)


def show_summary(screen: Screen, check: Check, root: str, *, sites: bool) -> None:
    for site in check.unresolved_sites if sites else ():
        screen.line((f"{_place(site, root)}: {site.text} could not be resolved", "dim"))
    for note in _notes(check, root):
        screen.line((note, "yellow"))
    found = counted(len(check.findings), "finding") if check.findings else "No findings"
    screen.line(
        (f"{found} in {counted(check.files, 'file')}", "bold"),
        f"; {counted(check.resolved, 'name')} resolved, {check.unresolved:,} not.",
    )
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
        more = len(names) - _NAMED_MODULES
        listed = ", ".join(names[:_NAMED_MODULES]) + (f" and {more} more" if more > 0 else "")
        parts.append(f"for {listed} ({reason})" if listed else f"({reason})")
    return f"not checked {'; '.join(parts[:_NAMED_MODULES])}" + "; …" * (
        len(parts) > _NAMED_MODULES
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _finding(finding: Finding, root: str) -> FindingResult:
    origin, vuln = finding.origin, finding.vuln
    return FindingResult(
        kind=finding.kind,
        symbol=finding.symbol,
        file=_from_root(finding.site.file, root),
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
    )


def _notes(check: Check, root: str) -> list[str]:
    first = {each.message: each.site for each in reversed(check.unrequired)}
    unrequired = sorted((site, message) for message, site in first.items())
    return [
        *(f"{_place(site, root)}: {message}" for site, message in unrequired),
        *(_from_root(note, root) for note in check.notes),
    ]


def _place(site: Site, root: str) -> str:
    return f"{_from_root(site.file, root)}:{site.line}:{site.column}"


def _from_root(path: str, root: str) -> str:
    return path.removeprefix(os.path.join(root, ""))
