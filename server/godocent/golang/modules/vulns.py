"""Matches a version against the advisories of the Go vulnerability database (OSV format)."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import datetime

import msgspec

from godocent.base.model.origin import STD
from godocent.base.model.vulns import Vuln, VulnImport
from godocent.golang.modules import semver

_STDLIB = "stdlib"
_RELEASE = re.compile(r"go1(?:\.(\d+))?(?:\.(\d+))?(?:(beta|rc)(\d+))?")
_RELEASE_SEMVER = re.compile(r"v1\.(\d{1,9})\.(\d+)(?:-(beta|rc)\.(\d+))?")
_FIRST_WITH_ZERO_PATCH = 21  # Go 1.20 is go1.20, and Go 1.21 is go1.21.0.


class _Event(msgspec.Struct):
    introduced: str = ""
    fixed: str = ""


class _Range(msgspec.Struct):
    type: str
    events: list[_Event]


class _Package(msgspec.Struct):
    name: str


class _Specifics(msgspec.Struct):
    imports: tuple[VulnImport, ...] | None = None


class _Affected(msgspec.Struct):
    package: _Package
    ranges: list[_Range] | None = None
    ecosystem_specific: _Specifics | None = None


class _Links(msgspec.Struct):
    url: str = ""


class Advisory(msgspec.Struct):
    id: str
    modified: datetime
    affected: list[_Affected] | None
    summary: str = ""
    details: str = ""
    aliases: tuple[str, ...] | None = None
    withdrawn: str | None = None
    database_specific: _Links | None = None


def semver_of_release(release: str) -> str | None:
    """Return "v1.21.0-rc.2" for "go1.21rc2", as Go's services name its releases."""
    parts = _RELEASE.fullmatch(release)
    if parts is None:
        return None
    return f"v1.{parts[1] or 0}.{parts[2] or 0}" + (f"-{parts[3]}.{parts[4]}" if parts[3] else "")


def release_of_semver(version: str) -> str:
    """Undo `semver_of_release`. Any other version is returned as it is."""
    parts = _RELEASE_SEMVER.fullmatch(version)
    if parts is None:
        return version
    minor, patch, stage, count = parts.groups("")
    is_short = patch == "0" and (stage or int(minor) < _FIRST_WITH_ZERO_PATCH)
    return f"go1.{minor}{'' if is_short else f'.{patch}'}{stage}{count}"


def database_coordinates(module: str, version: str) -> tuple[str, str] | None:
    """Return the database's name for a module and the version to match; None if it is none."""
    if module == STD:
        module, version = _STDLIB, semver_of_release(version) or version
    return (module, version) if semver.is_valid(version) else None


def is_fixed(version: str, fixed: str) -> bool:
    """Tell whether a version is at or past a fix, which the database writes without its "v"."""
    return semver.is_valid(f"v{fixed}") and semver.key(version) >= semver.key(f"v{fixed}")


def match(advisories: Iterable[Advisory], module: str, version: str) -> tuple[Vuln, ...]:
    """Return the advisories that affect a module version, as `database_coordinates` names it."""
    vulns = []
    for advisory in advisories:
        hits = [
            (affected, fix)
            for affected in advisory.affected or ()
            if affected.package.name == module and (fix := _fix(affected, version)) is not None
        ]
        if advisory.withdrawn or not hits:
            continue
        fixes = [fix for _, fix in hits]
        fixed = max(fixes, key=semver.key) if all(fixes) else None
        specifics = (affected.ecosystem_specific for affected, _ in hits)
        url = advisory.database_specific.url if advisory.database_specific else ""
        vulns.append(
            Vuln(
                id=advisory.id,
                summary=" ".join((advisory.summary or advisory.details.split("\n\n")[0]).split()),
                aliases=advisory.aliases or (),
                fixed=release_of_semver(fixed) if fixed and module == _STDLIB else fixed,
                url=url if url.startswith("https://") else f"https://pkg.go.dev/vuln/{advisory.id}",
                imports=tuple(each for part in specifics if part for each in part.imports or ()),
            )
        )
    return tuple(vulns)


def _fix(affected: _Affected, version: str) -> str | None:
    """Return the next fix for an affected version ("" if it has none), or None if it is sound."""
    ranges = [each.events for each in affected.ranges or () if each.type == "SEMVER"]
    if not ranges:
        return ""
    for events in ranges:
        # A fix sorts before an introduction at the same version, and "0" before every version.
        edges = sorted((_bound(event), not event.fixed, event.fixed) for event in events)
        passed = [opens for bound, opens, _ in edges if bound <= semver.key(version)]
        if passed and passed[-1]:
            return next((f"v{fixed}" for _, _, fixed in edges[len(passed) :] if fixed), "")
    return None


def _bound(event: _Event) -> semver.Key:
    version = event.fixed or event.introduced
    return semver.key("" if version == "0" else f"v{version}")
