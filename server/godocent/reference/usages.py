from godocent.loader import Session
from godocent.model.docs import Usage
from godocent.resolve.packages import Package, Symbol


def usages_of(session: Session, package: Package, symbol: Symbol | None) -> tuple[Usage, ...]:
    return ()
