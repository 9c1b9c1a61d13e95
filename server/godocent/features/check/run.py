"""What one check shares between its files: the result so far, and look-ups worth making once."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError, Pending
from godocent.base.loads import within
from godocent.base.model.check import Check, Kind, Site
from godocent.base.model.origin import STD, Origin, PackageSource
from godocent.base.model.vulns import VulnReport
from godocent.features.check.vulnerabilities import coordinates
from godocent.features.docs import lookup
from godocent.golang.modules import releases, semver
from godocent.project.loader import Loader
from godocent.project.workspace import Project
from godocent.sources.vulndb import VulnDb

MAX_SITES = 500
MAX_NOTES = 50
HINT_WAIT_SECONDS = 3.0
HURRIED_WAIT_SECONDS = 0.3
DATABASE_WAIT_SECONDS = 10.0  # For a caller with a deadline. The terminal waits it out.

_PENDING = VulnReport(False, "the vulnerability database has not answered yet")


class Options(NamedTuple):
    kinds: Collection[Kind]
    # For a check at every edit: no download for a hint, and only a short wait for the database.
    hurried: bool = False


def vuln_report(vulndb: VulnDb, module: str, version: str, budget: Budget) -> VulnReport:
    try:
        return vulndb.affecting(module, version, budget)
    except Pending:
        return _PENDING


class CheckRun:
    def __init__(self, loader: Loader, vulndb: VulnDb, options: Options, budget: Budget) -> None:
        self.loader = loader
        self.kinds = options.kinds
        self.budget = budget
        self.result = Check()
        self._vulndb = vulndb
        self._hurried = options.hurried
        self._waits: dict[float, Budget] = {}
        self._reports: dict[tuple[str, str], VulnReport] = {}
        self._newer: dict[Origin, str | None] = {}
        self._noted: set[str] = set()

    def note(self, sentence: str) -> None:
        if sentence not in self._noted:
            self._noted.add(sentence)
            more = len(self._noted) - MAX_NOTES
            self.result.notes[MAX_NOTES:] = []
            self.result.notes.append(f"{more} more notes are left out." if more > 0 else sentence)

    def unresolved(self, site: Site) -> None:
        self.result.unresolved += 1
        if len(self.result.unresolved_sites) < MAX_SITES:
            self.result.unresolved_sites.append(site)

    def vulns(self, origin: Origin) -> VulnReport:
        module, version = key = coordinates(origin)
        if key not in self._reports:
            wait = self.budget
            if self._hurried or wait.remaining() is not None:
                wait = self._wait(HURRIED_WAIT_SECONDS if self._hurried else DATABASE_WAIT_SECONDS)
            report = self._reports[key] = vuln_report(self._vulndb, module, version, wait)
            self.result.pending |= report is _PENDING
            self.result.stale_vulns |= report.stale
            if not report.checked:
                self.result.unchecked_vulns[module] = report.reason
        return self._reports[key]

    def newer_with(self, project: Project, origin: Origin, path: str, name: str) -> str | None:
        """Return a newer version that has a package or, given a name, a symbol in it."""
        if origin not in self._newer:
            self._newer[origin] = self._newest(project, origin)
        if (version := self._newer[origin]) is None:
            return None
        session = self.loader.session(project, Budget(0))
        try:
            module = self.loader.locator.module(
                project, origin.module, session.budget, version=version
            )
            folder = path.removeprefix(f"{origin.module}/") if path != origin.module else ""
            package = session.load(PackageSource(path, module, folder))
            found = lookup.find_exactly(session, package, name) if name else package.files
        except GodocentError:
            return None
        return version if found else None

    def _newest(self, project: Project, origin: Origin) -> str | None:
        """Return the latest version if it can be had in a moment, else the newest on disk."""
        if origin.version is None or origin.replacement:
            return None
        locator, order = self.loader.locator, releases.key if origin.module == STD else semver.key
        candidates = locator.cached_versions(origin.module)[:1]
        if origin.module == STD:  # A newer Go is too large to fetch for a hint.
            candidates += filter(None, [self.loader.workspace.settings.go.version])
        elif not self._hurried:
            wait = self._wait(HINT_WAIT_SECONDS)
            with suppress(GodocentError):
                latest = locator.latest(project, origin.module, wait)
                if order(latest) > order(origin.version):
                    locator.module(project, origin.module, wait, version=latest)
                    return latest
        newest = max([origin.version, *candidates], key=order)
        return newest if newest != origin.version else None

    def _wait(self, seconds: float) -> Budget:
        """The waits of one kind share one deadline, which starts with the first."""
        return self._waits.setdefault(seconds, within(self.budget, seconds))
