"""Known vulnerabilities of one module version."""

from __future__ import annotations

import msgspec


class VulnImport(msgspec.Struct, frozen=True):
    """The affected part of one package. An empty tuple means all symbols, or all platforms."""

    path: str
    symbols: tuple[str, ...] = ()  # "F" or "T.M".
    goos: tuple[str, ...] = ()
    goarch: tuple[str, ...] = ()


class Vuln(msgspec.Struct, frozen=True):
    id: str
    summary: str
    aliases: tuple[str, ...]
    fixed: str | None  # The next version without it, as "v1.2.3" or "go1.26.3".
    url: str
    imports: tuple[VulnImport, ...]  # Empty if the report names no package.


class VulnReport(msgspec.Struct, frozen=True):
    """No vulns means "none known" only if `checked` is true."""

    checked: bool
    reason: str = ""  # Why it was not checked.
    stale: bool = False
    vulns: tuple[Vuln, ...] = ()


def described(vuln: Vuln) -> str:
    summary = f": {vuln.summary.rstrip('.')}" if vuln.summary else ""
    remedy = f"Fixed in {vuln.fixed}." if vuln.fixed else "No fix is known."
    return f"{vuln.id}{summary}. {remedy}"
