"""What one check shares between its files: the result so far, and look-ups worth making once."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from godocent.base.budget import Budget
from godocent.base.errors import Pending
from godocent.base.model.check import KINDS, Check, Kind, Site
from godocent.base.model.origin import Origin
from godocent.base.model.vulns import VulnReport
from godocent.features.check.vulnerabilities import coordinates
from godocent.features.docs.timeline import HintWait
from godocent.project.loader import Loader
from godocent.sources.vulndb import VulnDb

MAX_SITES = 500
MAX_NOTES = 50
HURRIED_WAIT_SECONDS = 0.3
DATABASE_WAIT_SECONDS = 10.0  # For a caller with a deadline. The terminal waits it out.

_PENDING = VulnReport(False, "the vulnerability database has not answered yet")


class Options(NamedTuple):
    kinds: Collection[Kind]
    # For a check at every edit: no download for a hint, and only a short wait for the database.
    hurried: bool = False
    advises: bool = True  # False spares the search for replacements.


def vuln_report(vulndb: VulnDb, module: str, version: str, budget: Budget) -> VulnReport:
    try:
        return vulndb.affecting(module, version, budget)
    except Pending:
        return _PENDING


class CheckRun:
    def __init__(
        self, loader: Loader, vulndb: VulnDb | None, options: Options, budget: Budget
    ) -> None:
        self.loader = loader
        self.kinds = options.kinds
        self.budget = budget
        self.result = Check(kinds=tuple(kind for kind in KINDS if kind in options.kinds))
        self.advises = options.advises
        self._vulndb = vulndb
        self._hurried = options.hurried
        self.hint_wait = HintWait(budget, download=not options.hurried)
        self._waits: dict[float, Budget] = {}
        self._reports: dict[tuple[str, str], VulnReport] = {}
        self._noted: set[str] = set()

    def note(self, sentence: str, *, skipped: bool = True) -> None:
        self.result.skipped |= skipped
        if sentence not in self._noted:
            self._noted.add(sentence)
            more = len(self._noted) - MAX_NOTES
            self.result.notes[MAX_NOTES:] = []
            self.result.notes.append(f"{more} more notes are left out." if more > 0 else sentence)

    def unresolved(self, site: Site) -> None:
        self.result.unresolved += 1
        if len(self.result.unresolved_sites) < MAX_SITES:
            self.result.unresolved_sites.append(site)

    def unjudged(self, site: Site) -> None:
        self.result.unjudged += 1
        if len(self.result.unjudged_sites) < MAX_SITES:
            self.result.unjudged_sites.append(site)

    def vulns(self, origin: Origin) -> VulnReport:
        module, version = key = coordinates(origin)
        if self._vulndb is None:
            return VulnReport(False, "they were not asked for")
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

    def _wait(self, seconds: float) -> Budget:
        """The waits of one kind share one deadline, which starts with the first."""
        return self._waits.setdefault(seconds, self.budget.within(seconds))
