"""The first round of a search: from the full-text index alone, the symbols worth a close look."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from heapq import nlargest
from itertools import chain, repeat
from math import log
from typing import NamedTuple

from godocent.features.search.entries import BODY, NAME, PLACE, SUMMARY, TRIGRAM, WHOLE
from godocent.features.search.index import PACKAGE_SHIFT, STANDING_BITS, Snapshot
from godocent.features.search.query import Query, Word
from godocent.features.search.scope import Home, Scope
from godocent.features.search.thesaurus import SPELLING
from godocent.features.search.words import Likeness, trigrams

FIELD_WEIGHTS = {NAME: 1.0, PLACE: 0.9, SUMMARY: 0.75, BODY: 0.4}
GUESS_WEIGHT = 0.7
MAX_GUESSES = 4
RAREST = 1000  # A word in fewer than one of so many symbols is no more telling.
STANDING_WEIGHT = 0.3
STANDINGS = 1 << STANDING_BITS
# Among so many matches, one with less than this share of the best score is not weighed.
CROWD, HOPELESS = 2000, 0.25


class Candidates(NamedTuple):
    numbers: list[int]
    words: list[Word]
    shares: list[float]  # Of each word in the query's meaning. They add up to 1.


def candidates(snapshot: Snapshot, scope: Scope, query: Query, count: int) -> Candidates:
    words = query.words
    holders = snapshot.holders({t for word in words for t in _tokens(word)}, scope.numbers)
    for word in words:
        if not word.is_filler and _count(holders, word.term, (NAME, PLACE, SUMMARY)) == 0:
            word.forms.update(
                dict.fromkeys(_guesses(snapshot, word.term), GUESS_WEIGHT) | word.forms
            )
            holders |= snapshot.holders(_tokens(word).keys() - holders.keys(), scope.numbers)
    rarities = [_rarity(word, holders, scope.size) for word in words]
    shares = [rarity / (sum(rarities) or 1) for rarity in rarities]
    scores: dict[int, float] = {}
    for word, share in zip(words, shares, strict=True):
        strongest: dict[int, float] = {}
        for token, weight in sorted(_tokens(word).items(), key=lambda each: each[1]):
            strongest.update(zip(holders[token], repeat(weight * share)))
        scores = _summed(scores, strongest)
    if query.name:
        scores = _summed(scores, _spelled_alike(snapshot, scope, query.name.last))
    nearness = {number: _nearness(home) for number, home in scope.homes.items()}
    step = STANDING_WEIGHT / STANDINGS
    floor = HOPELESS * max(scores.values(), default=0) if len(scores) > CROWD else 0
    totals = {
        number: score + step * (number % STANDINGS) + nearness[number >> PACKAGE_SHIFT]
        for number, score in scores.items()
        if score >= floor
    }
    return Candidates(nlargest(count, totals, key=totals.__getitem__), words, shares)


def _tokens(word: Word) -> dict[str, float]:
    if word.is_filler:
        return {NAME + term: weight for term, weight in word.forms.items() if weight >= SPELLING}
    return {
        mark + term: weight * field
        for term, weight in word.forms.items()
        for mark, field in FIELD_WEIGHTS.items()
        if mark != BODY or weight >= SPELLING
    }


def _count(holders: dict[str, list[int]], term: str, marks: Iterable[str]) -> int:
    return sum(len(holders.get(mark + term, ())) for mark in marks)


def _rarity(word: Word, holders: dict[str, list[int]], size: int) -> float:
    if word.is_filler:
        return word.weight * log(size + 2) / 2
    count = sum(
        weight**3 * _count(holders, term, (NAME, SUMMARY, BODY))
        for term, weight in word.forms.items()
    )
    if not any(holders[token] for token in _tokens(word)):
        return 0
    return word.weight * log(1 + size / (count + 1 + size / RAREST))


def _guesses(snapshot: Snapshot, term: str) -> list[str]:
    """Return the known terms that an unknown one may be a slip for, or the start of."""
    if len(term) < 3 or not term.isalpha():
        return []
    likeness, slack = Likeness(term), 1 + (len(term) > 7)
    scored = []
    for known in snapshot.words(term[0]):
        if known.startswith(term):
            scored.append((len(term) / len(known), known))
        elif (
            len(term) > 3
            and abs(len(known) - len(term)) <= slack
            and max(len(known), len(term)) - likeness.shared(known) <= slack
        ):
            scored.append((likeness.ratio(known), known))
    return [known for _, known in nlargest(MAX_GUESSES, scored)]


def _spelled_alike(snapshot: Snapshot, scope: Scope, name: str) -> dict[int, float]:
    pieces = [TRIGRAM + each for each in trigrams(name)]
    holders = snapshot.holders([WHOLE + name, *pieces], scope.numbers)
    counts = Counter(chain.from_iterable(holders[piece] for piece in pieces))
    least = len(pieces) / 4
    alike = {number: 0.7 * n / len(pieces) for number, n in counts.items() if n >= least}
    return alike | dict.fromkeys(holders[WHOLE + name], 1.2)


def _nearness(home: Home) -> float:
    return 0.05 * home.imported - 0.15 * home.indirect - 0.15 * bool(home.package.availability)


def _summed(one: dict[int, float], other: dict[int, float]) -> dict[int, float]:
    """Add the smaller into the larger, and return that."""
    smaller, larger = sorted((one, other), key=len)
    known = larger.get
    for number, score in smaller.items():
        larger[number] = known(number, 0) + score
    return larger
