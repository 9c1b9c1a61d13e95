"""The packages that a search reads, so that a giant dependency costs no time."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from heapq import nlargest
from math import log

from godocent.features.search import lanes
from godocent.features.search.entries import BODY, NAME, TRIGRAM, WHOLE
from godocent.features.search.index import Snapshot
from godocent.features.search.paraphrases import meant_by
from godocent.features.search.query import Query, Word
from godocent.features.search.scope import BEST_PRIOR, Scope
from godocent.features.search.thesaurus import SPELLING, related
from godocent.features.search.words import Likeness, trigrams

GUESS_WEIGHT = 0.7
MAX_GUESSES = 4
PLACED, SAME_NAME, LIKE_NAME = 1.5, 1.5, 0.7  # Beside 1 for a word in the name of a symbol.
UNIT, NAME_UNIT = 90, 48  # What 1 scores, such that all that is added up fits in a lane.
MAX_PACKAGES, MAX_GENERATED, MAX_VERSIONS = 20, 4, 2


def shortlist(snapshot: Snapshot, scope: Scope, query: Query) -> list[int]:
    """Return the likeliest packages first. A slip gains the forms that it may mean."""
    name, size = query.name, len(scope.numbers)
    words = [word for word in query.words if name or not word.is_filler] or query.words
    pieces = [TRIGRAM + each for each in trigrams(name.last)] if name else []
    tokens = {token for word in words for token in _tokens(word)}
    holders = _holders(snapshot, scope, [*tokens, *pieces, WHOLE + name.last] if name else tokens)
    strengths, rarities = [], []
    for word in words:
        if not (word.is_filler or _is_known(word, holders, scope, name is not None)):
            guesses = dict.fromkeys(_guesses(snapshot, word.term), GUESS_WEIGHT)
            word.forms.update(guesses | word.forms)
            holders |= _holders(snapshot, scope, _tokens(word).keys() - holders.keys())
        places = [(holders[token], weight / PLACED) for token, weight in _tokens(word).items()]
        places += ((scope.lanes_of(scope.placed.get(t, ())), w) for t, w in word.forms.items())
        if any(found for found, _ in places):
            strengths.append(lanes.strongest(places, size))
            rarities.append(word.weight * log(2 + size / (1 + len(holders[NAME + word.term]))))
    unit = NAME_UNIT if name else UNIT
    fits = [
        lanes.scaled(row, unit * PLACED * rarity / sum(rarities))
        for row, rarity in zip(strengths, rarities, strict=True)
    ]
    if name:
        alike = lanes.counted(map(holders.__getitem__, pieces), size)
        fits.append(lanes.scaled(alike, unit * LIKE_NAME, len(pieces) or 1))
        fits.append(
            lanes.scaled(lanes.counted([holders[WHOLE + name.last]], size), unit * SAME_NAME, 1)
        )
    scores = lanes.with_priors(fits, lanes.scaled(scope.priors, unit * BEST_PRIOR))
    return _varied(scope, scores, name.path if name else "")


def _varied(scope: Scope, scores: bytes, named: str) -> list[int]:
    """Take the best packages, but few generated ones and few versions of one, unless `named`."""
    chosen: list[int] = []
    versions: Counter[str] = Counter()
    generated = 0
    for lane in sorted(range(len(scores)), key=scores.__getitem__, reverse=True):
        if not scores[lane] or len(chosen) == MAX_PACKAGES:
            break
        home = scope.homes[number := scope.numbers[lane]]
        has_room = generated < MAX_GENERATED or not home.package.generated
        if (
            has_room and versions[home.family] < MAX_VERSIONS
        ) or named == home.package.path.lower():
            chosen.append(number)
            versions[home.family] += 1
            generated += home.package.generated
    return chosen


def _holders(snapshot: Snapshot, scope: Scope, tokens: Iterable[str]) -> dict[str, list[int]]:
    """SQLite would take three times as long to keep them to the scope."""
    return {token: scope.lanes_of(found) for token, found in snapshot.holders(tokens).items()}


def _tokens(word: Word) -> dict[str, float]:
    """Return what to look up for a word, with its weight. Tokens of one weight go together."""
    groups: defaultdict[float, list[str]] = defaultdict(list)
    for term, weight in word.forms.items():
        if term != word.term:
            groups[round(weight, 1)].append(NAME + term)
            groups[0.5] += [BODY + term] * (weight >= SPELLING)
    tokens = {" ".join(group): weight for weight, group in groups.items() if group}
    return tokens | {NAME + word.term: 1.0, BODY + word.term: 0.6}


def _is_known(word: Word, holders: dict[str, list[int]], scope: Scope, is_name: bool) -> bool:
    """In a sentence, a word that some doc or list of words has is no slip."""
    if holders[NAME + word.term] or word.term in scope.placed:
        return True
    return not is_name and bool(
        holders[BODY + word.term] or related(word.term) or meant_by((word.term,))
    )


def _guesses(snapshot: Snapshot, term: str) -> list[str]:
    """Return the known terms that an unknown one may be a slip for, or the start of."""
    if len(term) < 3 or not term.isalpha():
        return []
    likeness, slack = Likeness(term), 1 + (len(term) > 7)
    # It starts with the term, or is about as long and has few other letters.
    length = rf"(?=.{{{len(term) - slack},{len(term) + slack}}}$)"
    possible = re.compile(rf"{term}|{length}[{term}]*+(?:.[{term}]*+){{,{slack}}}$")
    scored = []
    for known in filter(possible.match, snapshot.words(term[0])):
        if known.startswith(term):
            scored.append((len(term) / len(known), known))
        elif len(term) > 3 and max(len(known), len(term)) - likeness.shared(known) <= slack:
            scored.append((likeness.ratio(known), known))
    return [known for _, known in nlargest(MAX_GUESSES, scored)]
