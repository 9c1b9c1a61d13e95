"""The second round of a search: weighs the evidence for each candidate."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from operator import mul

from godocent.base.model.search import SymbolHit
from godocent.features.search.candidates import STANDINGS, candidates
from godocent.features.search.entries import Entry
from godocent.features.search.index import PACKAGE_SHIFT, Snapshot
from godocent.features.search.query import Query, parse
from godocent.features.search.scope import Home, Scope
from godocent.features.search.signals import Examiner
from godocent.features.search.weights import BY_NAME, BY_TASK

CANDIDATES = 100
# What is decided, not fitted to queries.
POLICY = {
    "spelled out": 20.0,
    "indirect": -3.0,
    "deprecated": -2.5,
    "unavailable": -2.5,
    "own": 1.0,
    "imported": 0.5,
    "called": 0.5,
}
_KIND_STANDING = {"func": 0.3, "type": 0.25, "method": 0.2}


def standing(entry: Entry) -> int:
    """Say how likely a symbol is to be wanted, whatever the query."""
    share = _KIND_STANDING.get(entry.kind, 0) + 0.6 * entry.used + 0.25 * entry.shown
    share += 0.15 * bool(entry.synopsis) - 0.3 * entry.deprecated
    return max(0, min(STANDINGS - 1, int(share * STANDINGS)))


def examined(
    snapshot: Snapshot, scope: Scope, query: Query, count: int
) -> Iterator[tuple[Entry, Home, dict[str, float]]]:
    found = candidates(snapshot, scope, query, count)
    examiner, entries = Examiner(query, found.shares, scope), snapshot.entries(found.numbers)
    for number in found.numbers:
        entry, home = entries[number], scope.homes[number >> PACKAGE_SHIFT]
        yield entry, home, examiner.evidence(entry, home)


def best(snapshot: Snapshot, scope: Scope, text: str, limit: int) -> tuple[SymbolHit, ...]:
    query = parse(text)
    weights = defaultdict(float, (BY_NAME if query.name else BY_TASK) | POLICY)
    scored = [
        (sum(map(mul, map(weights.__getitem__, evidence), evidence.values())), entry, home)
        for entry, home, evidence in examined(snapshot, scope, query, max(CANDIDATES, limit))
    ]
    scored.sort(key=lambda each: (-each[0], each[2].package.path, each[1].name))
    return tuple(_hit(entry, home) for _, entry, home in scored[:limit])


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
        package_name=home.package.name,
    )
