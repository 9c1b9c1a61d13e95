"""The first round of a search: from postings alone, the symbols worth a close look."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from math import inf, log, prod
from operator import itemgetter
from typing import NamedTuple

from godocent.base.database import Damaged, unpacked
from godocent.features.search import entries, packing
from godocent.features.search.index import Snapshot
from godocent.features.search.packing import (
    NAME_SHIFT,
    NAMES_ROW,
    PACKAGE_SHIFT,
    STANDINGS,
    STANDINGS_ROW,
)
from godocent.features.search.query import Query, Word
from godocent.features.search.scope import Scope
from godocent.features.search.shortlist import shortlist
from godocent.features.search.thesaurus import SPELLING
from godocent.features.search.words import trigrams

FIELD_WEIGHTS = {
    entries.IN_NAME: 0.9,
    entries.IN_OWNER: 0.6,
    entries.IN_SUMMARY: 0.7,
    entries.IN_BODY: 0.45,
    entries.IN_CONTEXT: 0.25,
    entries.IN_HEARD: 0.4,
    entries.IN_NEARBY: 0.3,
    entries.IN_CODE: 0.3,
}
PLACE_WEIGHT = 0.7
PITCH_WEIGHT = 0.25  # A library's README says what all of it is for.
OVERVIEW_WEIGHT, SMALL_PACKAGE = 0.35, 150  # In a small package, the overview tells of each symbol.
RAREST = 1000  # A word in fewer than one of so many symbols is no more telling.
RARE_SYNONYM = 1.4  # Its gain, if it is as rare as the word that it stands for.
WEAKEST = 0.04  # A form that is worth less of a query is left to the second round.
STANDING_WEIGHT = 0.3
CROWDING = 0.02  # So that one package, whose words fit the question, does not take every place.
SMOOTHING = 200  # Symbols: a smaller module is taken to be much like all the others.

_LEVELS = [
    1 - prod(1 - weight for bit, weight in FIELD_WEIGHTS.items() if bits & bit)
    for bits in range(256)
]
_Postings = dict[int, dict[str, bytes]]


class Candidates(NamedTuple):
    numbers: list[int]
    words: list[Word]
    shares: list[float]  # Of each word in the query's meaning. They add up to 1.
    topics: dict[str, float] = {}  # noqa: RUF012  How much more than usual each module has them.


def candidates(snapshot: Snapshot, scope: Scope, query: Query, count: int) -> Candidates:
    chosen = shortlist(snapshot, scope, query)
    terms = {STANDINGS_ROW, *(term for word in query.words for term in word.forms)}
    postings = snapshot.postings(chosen, [*terms, NAMES_ROW] if query.name else terms)
    census = _Census(scope, postings)
    rarities = [*map(census.rarity, query.words)]
    shares = [rarity / (sum(rarities) or 1) for rarity in rarities]
    words = query.words if query.name else [*map(census.weighed, query.words)]
    best: list[tuple[float, int]] = []
    bar = -inf
    for number in filter(postings.__contains__, chosen):
        rows, package = postings[number], scope.homes[number].package
        base, scores = _scores(words, shares, rows, package)
        if query.name:
            for place, likeness in _spelled_alike(rows[NAMES_ROW], query.name.last, package):
                scores[place] = scores.get(place, 0) + likeness
        is_all_fit = base and len(scores) < count and not package.generated
        base += scope.nearness[number]
        if is_all_fit and base + STANDING_WEIGHT > bar:
            scores = dict.fromkeys(range(package.size), 0.0) | scores
        own = _above(bar - base, scores, rows.get(STANDINGS_ROW, b""))
        best += (
            (base + score - CROWDING * log(rank), (number << PACKAGE_SHIFT) + place)
            for rank, (score, place) in enumerate(own[:count], 1)
        )
        best.sort(key=itemgetter(0), reverse=True)
        del best[count:]
        bar = best[-1][0] if len(best) == count else bar
    numbers = [number for _, number in best]
    return Candidates(numbers, words, shares, census.topics(query.words, shares))


class _Census:
    """How many symbols of the chosen packages have each term, in each module."""

    def __init__(self, scope: Scope, postings: _Postings) -> None:
        self._sizes: Counter[str] = Counter()
        self._counts: defaultdict[str, defaultdict[str, float]] = defaultdict(
            lambda: defaultdict(float)
        )
        for number, rows in postings.items():
            package, origin = scope.homes[number][:2]
            self._sizes[origin.module] += package.size
            width = packing.posting_width(package.size)
            for term, row in rows.items():
                self._counts[term][origin.module] += len(row) // width
            for term in package.place.split():
                self._counts[term][origin.module] += package.size / 4
        self._size = self._sizes.total()

    def rarity(self, word: Word) -> float:
        if word.is_filler:
            return word.weight * log(self._size + 2) / 2
        count = sum(self._by_module(word).values())
        return word.weight * self._telling(count) if count else 0

    def weighed(self, word: Word) -> Word:
        """A synonym that is far commoner than its word, as "set" is for "adjust", says little."""
        own, forms = self._telling(sum(self._by_module(word).values())), {}
        for term, weight in word.forms.items():
            if weight < SPELLING and own:
                telling = self._telling(sum(self._counts[term].values()))
                weight = min(SPELLING - 0.01, weight * RARE_SYNONYM * min(1, telling / own))
            forms[term] = weight
        return word._replace(forms=forms)

    def topics(self, words: list[Word], shares: list[float]) -> dict[str, float]:
        topics = dict.fromkeys(self._sizes, 0.0)
        for share, found in zip(shares, map(self._by_module, words), strict=True):
            usual = (sum(found.values()) + 1) / (self._size or 1)
            for module, size in self._sizes.items():
                topics[module] += share * log(
                    (found[module] / usual + SMOOTHING) / (size + SMOOTHING)
                )
        return topics

    def _by_module(self, word: Word) -> defaultdict[str, float]:
        """A synonym counts for a little."""
        found: defaultdict[str, float] = defaultdict(float)
        for term, weight in word.forms.items():
            for module, count in self._counts[term].items():
                found[module] += weight**3 * count
        return found

    def _telling(self, count: float) -> float:
        return log(1 + self._size / (count + 1 + self._size / RAREST))


def _above(bar: float, scores: dict[int, float], standings: bytes) -> list[tuple[float, int]]:
    """Add each symbol's standing, and return those that pass a bar, the best first."""
    if max(scores, default=-1) >= len(standings):
        raise Damaged("a posting has changed")
    step = STANDING_WEIGHT / STANDINGS
    passed = [
        (total, place)
        for place, score in scores.items()
        if (total := score + step * standings[place]) > bar
    ]
    return sorted(passed, reverse=True)


def _scores(
    words: list[Word], shares: list[float], rows: dict[str, bytes], package: entries.PackageEntry
) -> tuple[float, dict[int, float]]:
    """Return what a package's path is worth to all its symbols, and what each adds to that."""
    base, around = 0.0, _surroundings(package)
    scores: dict[int, float] = {}
    known = scores.get
    for word, share in zip(words, shares, strict=True):
        forms, placed = word.forms, 0.0
        for term in forms.keys() & around.keys():
            placed = max(placed, forms[term] * around[term])
        base += share * placed
        strongest: dict[int, float] = {}
        best = strongest.get
        for term in forms.keys() & rows.keys():
            if (weight := forms[term] * share * (1 - placed)) > WEAKEST:
                for place, fields in packing.holders_in(rows[term], package.size):
                    if (level := weight * _LEVELS[fields]) > best(place, 0):
                        strongest[place] = level
        for place, level in strongest.items():
            scores[place] = known(place, 0) + level
    return base, scores


@lru_cache(maxsize=256)
def _surroundings(package: entries.PackageEntry) -> dict[str, float]:
    """Return the terms that tell of all of a package's symbols, each with its weight."""
    is_small = not package.generated and package.size < SMALL_PACKAGE
    return (
        dict.fromkeys(package.pitch.split(), PITCH_WEIGHT)
        | dict.fromkeys(package.overview.split() if is_small else (), OVERVIEW_WEIGHT)
        | dict.fromkeys(package.place.split(), PLACE_WEIGHT)
    )


def _spelled_alike(
    row: bytes, name: str, package: entries.PackageEntry
) -> Iterator[tuple[int, float]]:
    names = unpacked(row)

    def places(text: bytes) -> set[int]:
        return {found.start() >> NAME_SHIFT for found in re.finditer(re.escape(text), names)}

    same = places(packing.padded(name))
    yield from zip(same, repeat(1.2))
    pieces = () if package.generated else trigrams(name)
    counts = Counter(place for piece in pieces for place in places(piece.encode()) - same)
    yield from (
        (place, 0.7 * n / len(pieces)) for place, n in counts.items() if 4 * n >= len(pieces)
    )
