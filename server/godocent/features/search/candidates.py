"""The first round of a search: from postings alone, the symbols worth a close look."""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from math import log
from operator import mul
from typing import NamedTuple

from godocent.base.database import Damaged, unpacked
from godocent.features.search import entries, lanes, packing
from godocent.features.search.census import Census
from godocent.features.search.entries import PackageEntry
from godocent.features.search.index import Snapshot
from godocent.features.search.lanes import FULL
from godocent.features.search.packing import (
    NAME_SHIFT,
    NAMES_ROW,
    PACKAGE_SHIFT,
    STANDINGS,
    STANDINGS_ROW,
)
from godocent.features.search.query import Query, Word
from godocent.features.search.scope import FARTHEST, Scope
from godocent.features.search.shortlist import shortlist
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
WEAKEST = 0.02  # A form that is worth less of a query is left to the second round.
STANDING_WEIGHT = 0.15
SAME_NAME, LIKE_NAME = 1.2, 0.7
UNIT = 75  # What a full match scores, such that it fits in a lane with all that is added to it.
FEW = 4  # Candidates: a word that fewer have is hardly more telling.
GRADES = 16  # The steps of a form's weight.


class Candidates(NamedTuple):
    numbers: list[int]
    words: list[Word]
    shares: list[float]  # Of each word in the query's meaning. They add up to 1.
    topics: dict[str, float] = {}  # noqa: RUF012  How much more than usual each module has them.
    strengths: Sequence[bytes] = ()  # For each word, how strongly each candidate has it.


class _Read(NamedTuple):
    number: int
    package: PackageEntry
    rows: dict[str, bytes]
    around: dict[str, float]


def candidates(
    snapshot: Snapshot, scope: Scope, query: Query, count: int, invited: Sequence[int] = ()
) -> Candidates:
    """The `invited` symbols come after the `count` best, if they are not among them."""
    numbers = [*shortlist(snapshot, scope, query), *(each >> PACKAGE_SHIFT for each in invited)]
    terms = {STANDINGS_ROW, *(term for word in query.words for term in word.forms)}
    postings = snapshot.postings(numbers, [*terms, NAMES_ROW] if query.name else terms)
    read = [
        _Read(n, package := scope.homes[n].package, postings[n], _surroundings(package))
        for n in dict.fromkeys(numbers)
        if n in postings
    ]
    census = Census(scope, postings)
    shares = _shared_out([*map(census.rarity, query.words)])
    topics = census.topics(query.words, shares)
    words = query.words if query.name else [*map(census.weighed, query.words)]
    strengths = [_strengths(*each, read) for each in zip(words, shares, strict=True)]
    fits = [lanes.scaled(row, UNIT * share) for row, share in zip(strengths, shares, strict=True)]
    if query.name:
        fits.append(b"".join(_spelled_alike(query.name.last, each) for each in read))
    priors = b"".join([_priors(each, scope.nearness[each.number]) for each in read])
    chosen = _numbered(read, lanes.highest(lanes.with_priors(fits, priors), count), invited)
    strengths = [bytes(map(row.__getitem__, chosen.values())) for row in strengths]
    if not query.name:
        shares = _among_rivals(words, shares, strengths)
    return Candidates([*chosen], words, shares, topics, strengths)


def _numbered(read: list[_Read], best: list[int], invited: Sequence[int]) -> dict[int, int]:
    """Return the lane of each symbol by its number. The packages' lanes follow one another."""
    starts = [0, *accumulate(each.package.size for each in read)]
    found = {}
    for lane in best:
        at = bisect(starts, lane) - 1
        found[(read[at].number << PACKAGE_SHIFT) + lane - starts[at]] = lane
    start_of = {each.number: start for each, start in zip(read, starts, strict=False)}
    for number in invited:
        package, place = divmod(number, packing.MAX_SYMBOLS)
        if package in start_of:
            found[number] = start_of[package] + place
    return found


def _strengths(word: Word, share: float, read: list[_Read]) -> bytes:
    """Say how strongly each symbol has a word. Each form makes up a part of what is lacking."""
    forms = [
        (term, _levels(round(GRADES * weight)))
        for term, weight in word.forms.items()
        if weight * share > WEAKEST
    ]
    parts = []
    for _, package, rows, around in read:
        placed = 0.0
        for term in word.forms.keys() & around.keys():
            placed = max(placed, word.forms[term] * around[term])
        parts.append(found := bytearray([int(FULL * placed)]) * package.size)
        try:
            for term, levels in forms:
                if term in rows:
                    for place, fields in packing.holders_in(rows[term], package.size):
                        found[place] += levels[fields] * (FULL - found[place]) >> 8
        except IndexError:
            raise Damaged("a posting has changed") from None
    return b"".join(parts)


@cache
def _levels(grade: int) -> bytes:
    """Score each set of fields that a form may stand in."""
    lacking = [1.0]
    for bit in sorted(FIELD_WEIGHTS):
        lacking += [each * (1 - FIELD_WEIGHTS[bit] * grade / GRADES) for each in lacking]
    return bytes([int(FULL * (1 - each)) for each in lacking])


def _priors(read: _Read, nearness: float) -> bytes:
    """Score the symbols of a package, whatever the query."""
    standings = read.rows.get(STANDINGS_ROW, b"")
    if len(standings) != read.package.size:
        raise Damaged("a posting has changed")
    return standings.translate(_prior_levels(round(UNIT * (nearness - FARTHEST))))


@cache
def _prior_levels(least: int) -> bytes:
    shares = (min(standing / STANDINGS, 1) for standing in range(FULL + 1))
    return bytes(least + round(UNIT * STANDING_WEIGHT * each) for each in shares)


def _among_rivals(words: list[Word], shares: list[float], strengths: list[bytes]) -> list[float]:
    """A word that most candidates have, as "cache" in a cache's library, tells them apart less."""
    telling = []
    for word, share, row in zip(words, shares, strengths, strict=True):
        holders = sum(map(mul, row, row)) / FULL**2  # One that has it faintly hardly counts.
        telling.append(word.weight * log(1 + len(row) / (FEW + holders)) if share else 0)
    return [sum(both) / 2 for both in zip(shares, _shared_out(telling), strict=True)]


def _shared_out(weights: list[float]) -> list[float]:
    return [weight / (sum(weights) or 1) for weight in weights]


@lru_cache(maxsize=256)
def _surroundings(package: PackageEntry) -> dict[str, float]:
    """Return the terms that tell of all of a package's symbols, each with its weight."""
    is_small = not package.generated and package.size < SMALL_PACKAGE
    return (
        dict.fromkeys(package.pitch.split(), PITCH_WEIGHT)
        | dict.fromkeys(package.overview.split() if is_small else (), OVERVIEW_WEIGHT)
        | dict.fromkeys(package.place.split(), PLACE_WEIGHT)
    )


def _spelled_alike(name: str, read: _Read) -> bytearray:
    names, found = unpacked(read.rows[NAMES_ROW]), bytearray(read.package.size)

    def places(text: bytes) -> set[int]:
        return {each.start() >> NAME_SHIFT for each in re.finditer(re.escape(text), names)}

    pieces = () if read.package.generated else trigrams(name)
    for place, count in Counter(at for piece in pieces for at in places(piece.encode())).items():
        if 4 * count >= len(pieces):
            found[place] = round(UNIT * LIKE_NAME * count / len(pieces))
    for place in places(packing.padded(name)):
        found[place] = round(UNIT * SAME_NAME)
    return found
