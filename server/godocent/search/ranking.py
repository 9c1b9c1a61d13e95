"""The second round of a search: weighs the evidence for each candidate."""

from __future__ import annotations

from godocent.model.search import SymbolHit
from godocent.search.candidates import STANDINGS, candidates
from godocent.search.entries import Entry
from godocent.search.index import PACKAGE_SHIFT, Snapshot
from godocent.search.query import parse
from godocent.search.scope import Home, Scope

CANDIDATES = 120
_KIND_STANDING = {"func": 0.3, "type": 0.25, "method": 0.2}


def standing(entry: Entry) -> int:
    """Say how likely a symbol is to be wanted, whatever the query."""
    share = _KIND_STANDING.get(entry.kind, 0) + 0.6 * entry.used + 0.25 * entry.shown
    share += 0.15 * bool(entry.synopsis) - 0.3 * entry.deprecated
    return max(0, min(STANDINGS - 1, int(share * STANDINGS)))


def best(snapshot: Snapshot, scope: Scope, text: str, limit: int) -> tuple[SymbolHit, ...]:
    numbers = candidates(snapshot, scope, parse(text), CANDIDATES).numbers[:limit]
    entries = snapshot.entries(numbers)
    return tuple(_hit(entries[n], scope.homes[n >> PACKAGE_SHIFT]) for n in numbers)


def _hit(entry: Entry, home: Home) -> SymbolHit:
    return SymbolHit(
        package=home.package.path,
        name=entry.name,
        kind=entry.kind,
        signature=entry.signature,
        synopsis=entry.synopsis,
        origin=home.origin,
        deprecated=entry.deprecated or home.package.deprecated,
        indirect=home.indirect,
        availability=home.package.availability,
    )
