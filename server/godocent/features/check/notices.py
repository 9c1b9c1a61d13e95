"""Tells a hover about known vulnerabilities, without ever making it wait for the database."""

from __future__ import annotations

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError
from godocent.base.model.vulns import described
from godocent.features.check.vulnerabilities import coordinates, exposures
from godocent.golang.types.packages import Package, Symbol
from godocent.project.loader import Session
from godocent.sources.vulndb import VulnDb


class VulnNotices:
    def __init__(self, vulndb: VulnDb) -> None:
        self._vulndb = vulndb

    def notices(self, session: Session, package: Package, symbol: Symbol | None) -> list[str]:
        package = symbol.package if symbol else package  # A promoted member lives elsewhere.
        if package.origin.version is None:
            return []
        try:
            report = self._vulndb.affecting(*coordinates(package.origin), Budget(0))
        except GodocentError:
            return []
        return [
            f"Known vulnerability {described(vuln)}"
            for vuln, names in exposures(report, package, session.context)
            if symbol is None or not names or symbol.name in names
        ]
