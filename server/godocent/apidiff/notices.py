from godocent.loader import Session
from godocent.resolve.packages import Package, Symbol


class ChangeNotices:
    def notices(self, session: Session, package: Package, symbol: Symbol | None) -> list[str]:
        return []
