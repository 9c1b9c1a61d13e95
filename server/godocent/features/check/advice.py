"""Adds to a finished finding what to write instead."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Literal

from msgspec.structs import replace

from godocent.base.errors import GodocentError
from godocent.base.model.check import Finding, Unrequired
from godocent.base.model.history import Advice, Replacement
from godocent.base.model.origin import STD
from godocent.features.docs.replacements import Advisor, summary
from godocent.golang.modules import paths
from godocent.golang.types.packages import File, Package

Role = Literal["called", "assigned", "key", "read"]
_ASSIGNED = re.compile(r"\s*(?:(?:[-+*/%&|^]|<<|>>|&\^)?=(?!=)|\+\+|--)")
_IMPORT_QUOTES = ('"', "`")


def advised(advisor: Advisor, file: File, finding: Finding) -> Finding:
    """Its `source_line` tells how the name is used there, and so which edits are right."""
    if finding.kind not in ("unknown", "deprecated", "mismatch"):
        return finding
    package, name = _subject(advisor, file, finding) or (None, "")
    role = _role(finding, name)
    setting = role in ("assigned", "key")
    if finding.kind == "unknown":
        if finding.site.text.startswith(_IMPORT_QUOTES):
            advice = advisor.missing_package(finding.symbol, finding.origin)
        elif package:
            near = finding.nearest if "." in name else None
            advice = advisor.missing(package, name, near=near, setting=setting)
        else:
            advice = Advice(nearest=finding.nearest)
        return replace(
            finding,
            message=f"{finding.message} {summary(advice)}".rstrip(),
            nearest=tuple(n if not package else n.rpartition(".")[2] for n in advice.nearest),
            exists_in=advice.exists_in,
            replacements=_fitted(advice.replacements, finding, name, role),
        )
    if package is None:
        return finding
    if finding.kind == "deprecated":
        found = advisor.deprecated(package, name)
    else:
        found = advisor.misused(package, name, called=role == "called", setting=setting)
    return replace(finding, replacements=_fitted(found, finding, name, role))


def with_successor(advisor: Advisor, unrequired: Unrequired) -> Finding | Unrequired:
    """An import of an old path is a finding if the build has the module that took its place."""
    path = unrequired.site.text[1:-1]
    found = advisor.missing_package(path).replacements if not paths.import_path_fault(path) else ()
    if not found:
        return unrequired
    if found[0].evidence != "successor":
        return unrequired._replace(message=f"{unrequired.message} Or import {found[0].symbol}.")
    return Finding(
        kind="unknown",
        symbol=path,
        site=unrequired.site,
        message=f"No required module provides {path}. Import {found[0].symbol}.",
        replacements=tuple(replace(each, text=f'"{each.text}"') for each in found),
    )


def _subject(advisor: Advisor, file: File, finding: Finding) -> tuple[Package, str] | None:
    """Split a finding's symbol into a package and a name. A path may have dots of its own."""
    symbol, origin, own = finding.symbol, finding.origin, file.package
    if finding.site.text.startswith(_IMPORT_QUOTES) and finding.kind != "mismatch":
        imported = finding.kind == "deprecated" and advisor.session.imported(own, symbol)
        return (imported, "") if imported else None
    if origin is None:
        return None
    if (
        origin == own.origin
        and symbol.startswith(f"{own.path}.")
        and "/" not in symbol[len(own.path) :]
    ):
        return own, symbol[len(own.path) + 1 :]
    start = max(symbol.rfind("/"), 0 if origin.module == STD else len(origin.module))
    for cut in (at for at in range(start, len(symbol)) if symbol[at] == "."):
        with suppress(GodocentError):
            session = advisor.session
            source = session.find_import(own.source, symbol[:cut], session.budget.disk_only())
            return session.load(source), symbol[cut + 1 :]
    return None


def _role(finding: Finding, name: str) -> Role:
    site, line = finding.site, finding.source_line.encode()
    rest = line[site.column - 1 :].decode(errors="replace")
    found = re.search(rf"\b{re.escape(name.rpartition('.')[2])}\b", rest)
    if found is None:
        return "called"  # An argument, say: the name itself is used well.
    after = rest[found.end() :]
    is_selected = (line[: site.column - 1] + rest[: found.start()].encode()).endswith(b".")
    if after.lstrip().startswith(":") and not is_selected:
        return "key"
    if _ASSIGNED.match(after):
        return "assigned"
    return "called" if after.lstrip().startswith(("(", "[")) else "read"


def _fitted(
    found: tuple[Replacement, ...], finding: Finding, name: str, role: Role
) -> tuple[Replacement, ...]:
    """Make each edit one for the finding's own text, or drop it."""
    written = finding.site.text

    def text(each: Replacement) -> str:
        if not name:
            return f'"{each.text}"' if each.text and written.startswith(_IMPORT_QUOTES) else ""
        if not each.text or written.rpartition(".")[2] != name.rpartition(".")[2]:
            return ""
        if role == "key" and not each.text.isidentifier():
            return ""
        new = each.text.removesuffix("()") if role == "called" else each.text
        return written.removesuffix(name.rpartition(".")[2]) + new

    return tuple(replace(each, text=text(each)) for each in found)
