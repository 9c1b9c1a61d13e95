"""What a check found, as SARIF 2.1.0 for code scanning."""

from __future__ import annotations

from pathlib import PurePath
from urllib.parse import quote

from godocent.base.model.check import SNIPPET, Check, Finding, Kind
from godocent.render.check import coverage, explained, from_root, notes

_RULES: dict[Kind, tuple[str, str]] = {
    "unknown": ("error", "The pinned version has no such name."),
    "mismatch": ("error", "The code does not fit the types of the pinned API."),
    "deprecated": ("warning", "The pinned version deprecates this name."),
    "too_new": ("warning", "The name is newer than the go line."),
    "vulnerable": ("error", "The pinned version of this symbol has a known vulnerability."),
}


def sarif(check: Check, root: str, version: str) -> dict[str, object]:
    """Files below `root` are named from there."""
    rules = [
        {"id": kind, "shortDescription": {"text": text}, "defaultConfiguration": {"level": level}}
        for kind, (level, text) in _RULES.items()
    ]
    said = notes(check, root)
    if "vulnerable" in check.kinds and check.unchecked_vulns:
        said.append(f"Vulnerabilities: {coverage(check.unchecked_vulns, check.stale_vulns)}.")
    notices = [{"level": "warning", "message": {"text": each}} for each in said]
    run = {
        "tool": {"driver": {"name": "godocent", "version": version, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(each, root) for each in check.findings],
    }
    return {"version": "2.1.0", "runs": [run]}


def _result(finding: Finding, root: str) -> dict[str, object]:
    site = finding.site
    column = len(finding.source_line.encode()[: site.column - 1].decode(errors="replace")) + 1
    path = PurePath("snippet.go" if site.file == SNIPPET else from_root(site.file, root))
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    region = {"startLine": site.line, "startColumn": column, "endColumn": column + len(site.text)}
    # In a message, brackets make links and braces take arguments.
    text = explained(finding).translate(
        {ord("["): "\\[", ord("]"): "\\]", ord("{"): "{{", ord("}"): "}}"}
    )
    return {
        "ruleId": finding.kind,
        "level": _RULES[finding.kind][0],
        "message": {"text": text},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
    }
