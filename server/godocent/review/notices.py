from godocent.loader import Session
from godocent.resolve.packages import Package, Symbol
from godocent.sources.vulndb import VulnDb


class VulnNotices:
    def __init__(self, vulndb: VulnDb) -> None:
        self._vulndb = vulndb

    def notices(self, session: Session, package: Package, symbol: Symbol | None) -> list[str]:
        return []
