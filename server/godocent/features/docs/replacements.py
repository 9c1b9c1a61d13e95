"""What to write in place of a name that is missing, deprecated or used in an old way."""

from __future__ import annotations

from contextlib import suppress

from godocent.base.errors import GodocentError
from godocent.base.model.history import Advice, Replacement
from godocent.base.model.origin import Origin
from godocent.features.docs import lookup, targets
from godocent.features.docs.timeline import HintWait, Timeline
from godocent.golang.types.packages import Package
from godocent.project.loader import Session, is_internal

MAX_NEAREST = 3


class Advisor:
    """For one answer. A `name` is "F", "T" or "T.M". No method fails for lack of a version."""

    def __init__(self, session: Session, wait: HintWait | None = None) -> None:
        self._session = session
        self._timeline = Timeline(session, wait or HintWait(session.budget))

    def missing(self, package: Package, name: str) -> Advice:
        near = lookup.suggestions(package, name)[:MAX_NEAREST]
        step = self._timeline.first_with(package.origin, package.path, name)
        return Advice(
            exists_in=step.after if step else None,
            replacements=tuple(_spelt(f"{package.path}.{each}") for each in near),
            nearest=tuple(each.rpartition(".")[2] for each in near),
        )

    def missing_package(self, path: str, origin: Origin | None = None) -> Advice:
        """`origin` is the module version that would have the package, if the build has one."""
        if origin is None:
            return Advice()
        known = targets.module_packages(self._session, origin.module)
        prefix = f"{origin.module}/"
        public = {p.removeprefix(prefix): p for p in known if origin.main or not is_internal(p)}
        moved = [each for each in public if each.rpartition("/")[2] == path.rpartition("/")[2]]
        close = lookup.nearest(path.removeprefix(prefix), public, MAX_NEAREST, cutoff=0.7)
        near = [public[each] for each in dict.fromkeys(moved + close)][:MAX_NEAREST]
        step = self._timeline.first_with(origin, path)
        return Advice(
            exists_in=step.after if step else None,
            replacements=tuple(map(_spelt, near)),
            nearest=tuple(near),
        )

    def missing_symbol(self, symbol: str, origin: Origin | None, importer: Package) -> Advice:
        target = targets.readings(symbol)[0] if origin else None
        if target is None or not target.name:
            return self.missing_package(symbol, origin)
        with suppress(GodocentError):
            source = self._session.find_import(importer.source, target.package)
            return self.missing(self._session.load(source), target.name)
        return Advice()


def hint(advice: Advice) -> str:
    """Put advice into sentences, for a NOT_FOUND or a finding."""
    said = [f"It exists in {advice.exists_in}."] if advice.exists_in else []
    said += [f"Nearest: {', '.join(advice.nearest)}."] if advice.nearest else []
    return " ".join(said)


def _spelt(symbol: str) -> Replacement:
    return Replacement(symbol=symbol, reason="It is spelt much the same.", evidence="spelling")
