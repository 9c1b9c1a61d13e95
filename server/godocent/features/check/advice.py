"""Adds to a finished finding what to write instead."""

from __future__ import annotations

from msgspec.structs import replace

from godocent.base.model.check import Finding
from godocent.features.docs.replacements import Advisor, hint
from godocent.golang.types.packages import File


def advised(advisor: Advisor, file: File, finding: Finding) -> Finding:
    if finding.kind != "unknown":
        return finding
    advice = advisor.missing_symbol(finding.symbol, finding.origin, file.package)
    advice = replace(advice, nearest=finding.nearest or advice.nearest)
    return replace(
        finding,
        message=f"{finding.message} {hint(advice)}".rstrip(),
        nearest=advice.nearest,
        exists_in=advice.exists_in,
        replacements=advice.replacements,
    )
