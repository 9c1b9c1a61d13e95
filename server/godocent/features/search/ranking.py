"""The second round of a search: weighs the evidence for each candidate."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import mul

from godocent.base.model.search import MAX_RESULTS, SymbolHit
from godocent.features.search.candidates import candidates
from godocent.features.search.entries import Entry
from godocent.features.search.index import Snapshot
from godocent.features.search.meaning import Closeness
from godocent.features.search.packing import PACKAGE_SHIFT
from godocent.features.search.query import Query, parse
from godocent.features.search.scope import Home, Scope
from godocent.features.search.signals import Examiner, among_rivals
from godocent.features.search.weights import BY_MEANING, BY_NAME, BY_TASK
from godocent.golang.syntax.constraints import NEEDS_CGO

CANDIDATES = MAX_RESULTS  # Whatever the limit, so that a longer list starts as a shorter one does.
CLOSE_CANDIDATES = 30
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
TWIN_PENALTY = 1.0  # For each twin that stands above a symbol; versions of one name count more.
VERSION_TWINS = 5
_VARIANT = re.compile(r"^Must(?=[A-Z])|(?<=[a-z])(?:(?:With)?(?:Context|Ctx|Options|Opts)|E|f|ln)$")
_PREVIEW = re.compile(r"\b(?:Beta|Alpha)(?=[A-Z])")


def examined(
    snapshot: Snapshot, scope: Scope, query: Query, count: int, closeness: Closeness | None = None
) -> Iterator[tuple[Entry, Home, dict[str, float]]]:
    close = closeness(query) if closeness else None
    nearest = close.nearest(scope, CLOSE_CANDIDATES) if close else []
    found = candidates(snapshot, scope, query, count, nearest)
    entries = snapshot.entries(found.numbers)
    rivals = [(entries[number], scope.homes[number >> PACKAGE_SHIFT]) for number in found.numbers]
    columns = among_rivals(query, found, rivals)
    if close and rivals:
        columns |= close.evidence(found)
    examiner = Examiner(query._replace(words=found.words), found.shares, scope)
    for (entry, home), row in zip(rivals, zip(*columns.values(), strict=True), strict=True):
        evidence = examiner.evidence(entry, home)
        evidence.update(zip(columns, row, strict=True))
        yield entry, home, evidence


def best(
    snapshot: Snapshot, scope: Scope, text: str, limit: int, closeness: Closeness | None = None
) -> tuple[SymbolHit, ...]:
    query = parse(text)
    closeness = closeness if query.words and not query.name else None
    weights = defaultdict(float, BY_NAME if query.name else BY_MEANING if closeness else BY_TASK)
    weights |= POLICY
    scored = [
        (sum(map(mul, map(weights.__getitem__, evidence), evidence.values())), entry, home)
        for entry, home, evidence in examined(
            snapshot, _kept(scope, query), query, CANDIDATES, closeness
        )
    ]
    folded = _in_order(_folded(_in_order(scored), query, limit))
    return tuple(_hit(entry, home) for _, entry, home in folded[:limit])


def _kept(scope: Scope, query: Query) -> Scope:
    """Keep a question that names a library to that library."""
    if query.name or len(query.words) < 2:
        return scope
    named = {module for word in query.runs for module in scope.libraries.get(word, ())}
    part = scope.of_modules(named) if named else scope
    return part if part.homes else scope


_Scored = tuple[float, Entry, Home]


def _in_order(scored: list[_Scored]) -> list[_Scored]:
    return sorted(scored, key=lambda each: (-each[0], each[2].package.path, each[1].name))


def _folded(scored: list[_Scored], query: Query, limit: int) -> list[_Scored]:
    """Let other answers pass the twins of a better one.

    Twins are one name in several versions of an API or with `Beta` before it, and within a module
    one name on many types or with an ending such as `Context`.
    """
    seen: Counter[tuple[str, ...]] = Counter()
    found, unmoved = [], 0
    for score, entry, home in scored:
        last = entry.name.rpartition(".")[2]
        version = home.family, _PREVIEW.sub("", entry.name)
        member = (home.origin.module, ".", _VARIANT.sub("", last)) if not query.name else ("",)
        above = VERSION_TWINS * seen[version] + (seen[member] if len(member) > 1 else 0)
        found.append((score - TWIN_PENALTY * above, entry, home))
        seen.update([version, member])
        if (unmoved := unmoved + (not above)) == limit:
            break  # No later one can pass these.
    return found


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
        availability=NEEDS_CGO if entry.needs_cgo else home.package.availability,
        package_name=home.package.name,
    )
