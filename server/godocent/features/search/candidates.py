"""The first round of a search: from postings alone, the symbols worth a close look.

It picks the likeliest packages and then reads only theirs, so a giant dependency costs no time.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import nlargest
from itertools import repeat
from math import log, prod
from typing import NamedTuple

from godocent.base.database import Damaged
from godocent.features.search import entries, packing
from godocent.features.search.entries import BODY, NAME, TRIGRAM, WHOLE
from godocent.features.search.index import Snapshot
from godocent.features.search.packing import NAME_SHIFT, NAMES_ROW, PACKAGE_SHIFT, STANDINGS_ROW
from godocent.features.search.query import Query, Word
from godocent.features.search.scope import Scope
from godocent.features.search.thesaurus import SPELLING, related
from godocent.features.search.words import Likeness, trigrams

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
OVERVIEW_WEIGHT, SMALL_PACKAGE = 0.35, 150  # In a small package, the overview tells of each symbol.
GUESS_WEIGHT = 0.7
MAX_GUESSES = 4
RAREST = 1000  # A word in fewer than one of so many symbols is no more telling.
STANDING_WEIGHT = 0.3
STANDINGS = 16
MAX_PACKAGES, MAX_GENERATED, MAX_VERSIONS = 50, 4, 2
CROWDING = 0.03  # So that one package, whose words fit the question, does not take every place.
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
    words = query.words
    chosen = _packages(snapshot, scope, query)
    terms = {STANDINGS_ROW, *(term for word in words for term in _forms(word))}
    postings = snapshot.postings(chosen, [*terms, NAMES_ROW] if query.name else terms)
    counts = [_counts(word, scope, postings) for word in words]
    sizes: Counter[str] = Counter()
    for number in chosen:
        sizes[scope.homes[number].origin.module] += scope.homes[number].package.size
    size = sum(sizes.values())
    rarities = [_rarity(word, found, size) for word, found in zip(words, counts, strict=True)]
    shares = [rarity / (sum(rarities) or 1) for rarity in rarities]
    totals: dict[int, float] = {}
    for number, rows in postings.items():
        standings, package = rows.get(STANDINGS_ROW, b""), scope.homes[number].package
        base, scores = _scores(words, shares, rows, package)
        if query.name:
            for place, likeness in _spelled_alike(rows[NAMES_ROW], query.name.last, package):
                scores[place] = scores.get(place, 0) + likeness
        if base and len(scores) < count and not package.generated:
            scores = dict.fromkeys(range(package.size), 0.0) | scores
        if max(scores, default=-1) >= len(standings):
            raise Damaged("a posting has changed")
        base += scope.nearness[number]
        first, step = number << PACKAGE_SHIFT, STANDING_WEIGHT / STANDINGS
        own = ((score + step * standings[place], place) for place, score in scores.items())
        for rank, (score, place) in enumerate(nlargest(count, own), 1):
            totals[first + place] = base + score - CROWDING * log(rank)
    topics = {
        module: sum(
            share
            * log((found[module] / ((found.total() + 1) / size) + SMOOTHING) / (own + SMOOTHING))
            for share, found in zip(shares, counts, strict=True)
        )
        for module, own in sizes.items()
    }
    return Candidates(nlargest(count, totals, key=totals.__getitem__), words, shares, topics)


def _packages(snapshot: Snapshot, scope: Scope, query: Query) -> list[int]:
    words, name = query.words, query.name
    pieces = [TRIGRAM + each for each in trigrams(name.last)] if name else []
    tokens = {token for word in words for token in _tokens(word)}
    holders = snapshot.holders(
        [*tokens, *pieces, WHOLE + name.last] if name else tokens, scope.numbers
    )
    scores: defaultdict[int, float] = defaultdict(float)
    strengths = []
    for word in words:
        if not (word.is_filler or _is_known(word, holders, scope, name is not None)):
            guesses = dict.fromkeys(_guesses(snapshot, word.term), GUESS_WEIGHT)
            word.forms.update(guesses | word.forms)
            holders |= snapshot.holders(_tokens(word).keys() - holders.keys(), scope.numbers)
        places = [(holders[token], weight) for token, weight in _tokens(word).items()]
        places += ((scope.placed.get(term, []), 1.5 * w) for term, w in _forms(word).items())
        strongest: dict[int, float] = {}
        for numbers, weight in sorted(places, key=lambda each: each[1]):
            strongest.update(zip(numbers, repeat(weight)))
        rarity = log(2 + len(scope.homes) / (1 + len(holders[NAME + word.term])))
        strengths.append((word.weight * rarity * bool(strongest), strongest))
    whole = sum(rarity for rarity, _ in strengths)
    for rarity, strongest in strengths:
        for number, weight in strongest.items():
            scores[number] += weight * rarity / whole
    if name:
        for piece in pieces:
            for number in holders[piece]:
                scores[number] += 0.7 / len(pieces)
        for number in holders[WHOLE + name.last]:
            scores[number] += 1.5
    homes, nearness = scope.homes, scope.nearness
    ranked = sorted(
        (-score - 1.5 * nearness[n] - 0.3 * homes[n].package.used, homes[n].package.path, n)
        for n, score in scores.items()
        if n in homes
    )
    chosen: list[int] = []
    taken: Counter[str] = Counter()
    for *_, number in ranked:
        home = homes[number]
        is_named = name is not None and name.path == home.package.path.lower()
        limits = {home.family: MAX_VERSIONS} | (
            {"": MAX_GENERATED} if home.package.generated else {}
        )
        if is_named or all(taken[kind] < most for kind, most in limits.items()):
            taken.update(limits.keys())
            chosen.append(number)
            if len(chosen) == MAX_PACKAGES:
                break
    return chosen


def _forms(word: Word) -> dict[str, float]:
    if word.is_filler:
        return {term: weight for term, weight in word.forms.items() if weight >= SPELLING}
    return word.forms


def _tokens(word: Word) -> dict[str, float]:
    forms = _forms(word)
    tokens = {NAME + term: weight for term, weight in forms.items()}
    return tokens | {BODY + term: 0.6 * w for term, w in forms.items() if w >= SPELLING}


def _is_known(word: Word, holders: dict[str, list[int]], scope: Scope, is_name: bool) -> bool:
    """In a sentence, a word that some doc or the thesaurus has is no slip."""
    if holders[NAME + word.term] or word.term in scope.placed:
        return True
    return not is_name and bool(holders[BODY + word.term] or related(word.term))


def _counts(word: Word, scope: Scope, postings: _Postings) -> Counter[str]:
    """Count, in each module, the symbols that have a word. A synonym counts for a little."""
    counts: Counter[str] = Counter()
    forms = _forms(word)
    for number, rows in postings.items():
        package, origin = scope.homes[number][:2]
        count = sum(
            forms[term] ** 3 * packing.count_in(rows[term], package.size)
            for term in forms.keys() & rows.keys()
        )
        count += sum(forms.get(term, 0) ** 3 for term in package.place.split()) * package.size / 4
        counts[origin.module] += count  # type: ignore[assignment]
    return counts


def _rarity(word: Word, counts: Counter[str], size: int) -> float:
    if word.is_filler:
        return word.weight * log(size + 2) / 2
    count = counts.total()
    return word.weight * log(1 + size / (count + 1 + size / RAREST)) if count else 0


def _scores(
    words: list[Word], shares: list[float], rows: dict[str, bytes], package: entries.PackageEntry
) -> tuple[float, dict[int, float]]:
    """Return what a package's path is worth to all its symbols, and what each adds to that."""
    base, place_terms = 0.0, package.place.split()
    overview = set(package.overview.split())
    scores: dict[int, float] = {}
    known = scores.get
    for word, share in zip(words, shares, strict=True):
        forms = _forms(word)
        placed = PLACE_WEIGHT * max(map(forms.get, place_terms, repeat(0.0)), default=0.0)
        if not package.generated and package.size < SMALL_PACKAGE:
            told = max((forms[term] for term in forms.keys() & overview), default=0.0)
            placed = max(placed, OVERVIEW_WEIGHT * told)
        base += share * placed
        strongest: dict[int, float] = {}
        best = strongest.get
        for term in forms.keys() & rows.keys():
            weight = forms[term] * share * (1 - placed)
            for place, fields in packing.holders_in(rows[term], package.size):
                if (level := weight * _LEVELS[fields]) > best(place, 0):
                    strongest[place] = level
        for place, level in strongest.items():
            scores[place] = known(place, 0) + level
    return base, scores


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


def _spelled_alike(
    row: bytes, name: str, package: entries.PackageEntry
) -> Iterator[tuple[int, float]]:
    names = packing.unpacked(row)

    def places(text: bytes) -> set[int]:
        return {found.start() >> NAME_SHIFT for found in re.finditer(re.escape(text), names)}

    same = places(packing.padded(name))
    yield from zip(same, repeat(1.2))
    pieces = () if package.generated else trigrams(name)
    counts = Counter(place for piece in pieces for place in places(piece.encode()) - same)
    yield from (
        (place, 0.7 * n / len(pieces)) for place, n in counts.items() if 4 * n >= len(pieces)
    )
