"""How each package differs between two builds, worked out from the bottom up."""

from __future__ import annotations

from collections.abc import Callable

from godocent.features.upgrade.reach.folders import Folders, Node, fingerprint
from godocent.features.upgrade.reach.spread import ANOTHER, Bits, Delta, Link, Spread
from godocent.golang.types.answers import NO, YES
from godocent.golang.types.binding import declared_type
from godocent.golang.types.bound import MaybeType
from godocent.golang.types.relations import comparable
from godocent.project.loader import Session

Finder = Callable[[str], Node | None]


class Memory:
    """What the comparisons of one request share."""

    def __init__(self) -> None:
        self.folders = Folders()
        self.bits = Bits()
        self.deltas: dict[tuple[str, bool], Delta] = {}


class Deltas:
    """A side is a session and the package that each import path means there.

    `needs_bodies` tells, from a package and the modules below it, whether to choose the
    declarations to check. `is_opaque` is true of an import that may differ, but is not read.
    """

    def __init__(
        self,
        memory: Memory,
        old: tuple[Session, Finder],
        new: tuple[Session, Finder],
        needs_bodies: Callable[[Node, frozenset[str]], bool] = lambda *_: False,
        is_opaque: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self.folders, self.bits = memory.folders, memory.bits
        self._deltas = memory.deltas
        self._old_session, self._old = old
        self._new_session, self._new = new
        self._needs_bodies = needs_bodies
        self._is_opaque = is_opaque
        self._links: dict[str, Link] = {}

    def link(self, path: str) -> Link:
        if path not in self._links:
            self._links[path] = Link()  # For a cycle, which no build accepts.
            old, new = self._old(path), self._new(path)
            if new:
                self._links[path] = self.between(old, new)
            elif old or self._is_opaque(path):
                self._links[path] = Link(whole=ANOTHER, key="gone")
        return self._links[path]

    def between(self, old: Node | None, new: Node) -> Link:
        self._new_session.budget.check()
        links = {path: self.link(path) for path in new.imports}
        own = modules = self.bits.module(new.origin.module)
        for each in links.values():
            modules |= each.modules
        key = fingerprint(old and old.hash, new.hash, new.origin.module, *_keys(links))
        inferred = frozenset(name for file in new.files for name in file.inferred)
        inferred = inferred.union(*(each.inferred for each in links.values()))
        is_same = old is not None and old.hash == new.hash
        if is_same and not any(each.whole or each.delta for each in links.values()):
            return Link(new, None, 0, modules, key, inferred)
        bodies = self._needs_bodies(new, self.bits.modules_in(modules))
        if (key, bodies) not in self._deltas:
            self._deltas[key, bodies] = Spread(self, old, new, links, inferred).run(bodies=bodies)
        whole = ANOTHER | own if old and old.name != new.name else 0
        return Link(new, self._deltas[key, bodies], whole, modules, key, inferred)

    def loses_equality(self, node: Node, name: bytes) -> bool:
        if comparable(_type_in(self._new_session, node, name)) is YES:
            return False
        old = self._old(node.path)
        return comparable(_type_in(self._old_session, old, name) if old else None) is not NO


def _keys(links: dict[str, Link]) -> list[str]:
    return [each.key for each in links.values()]


def _type_in(session: Session, node: Node, name: bytes) -> MaybeType:
    symbol = session.load(node.source).lookup(name.decode(errors="replace"))
    return declared_type(symbol, symbol.scope) if symbol else None
