"""The packages that a search reads, so that a giant dependency costs no time."""

from __future__ import annotations

from collections import Counter, defaultdict
from heapq import nlargest
from itertools import repeat
from math import log

from godocent.features.search.entries import BODY, NAME, TRIGRAM, WHOLE
from godocent.features.search.index import Snapshot
from godocent.features.search.query import Query, Word
from godocent.features.search.scope import Scope
from godocent.features.search.thesaurus import SPELLING, related
from godocent.features.search.words import Likeness, trigrams

GUESS_WEIGHT = 0.7
MAX_GUESSES = 4
MAX_PACKAGES, MAX_GENERATED, MAX_VERSIONS = 40, 4, 2


def shortlist(snapshot: Snapshot, scope: Scope, query: Query) -> list[int]:
    """Return the likeliest packages first. A slip gains the forms that it may mean."""
    name = query.name
    words = [word for word in query.words if name or not word.is_filler] or query.words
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
        places += ((scope.placed.get(term, []), 1.5 * w) for term, w in word.forms.items())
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
    totals = {n: prior + scores[n] for n, prior in scope.priors.items() if n in scores}
    chosen: list[int] = []
    taken: Counter[str] = Counter()
    for number in sorted(totals, key=totals.__getitem__, reverse=True):
        home = scope.homes[number]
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
    """In a sentence, a word that some doc or the thesaurus has is no slip."""
    if holders[NAME + word.term] or word.term in scope.placed:
        return True
    return not is_name and bool(holders[BODY + word.term] or related(word.term))


def _guesses(snapshot: Snapshot, term: str) -> list[str]:
    """Return the known terms that an unknown one may be a slip for, or the start of."""
    if len(term) < 3 or not term.isalpha():
        return []
    likeness, slack = Likeness(term), 1 + (len(term) > 7)
    own_letters, scored = dict.fromkeys(map(ord, term)), []
    for known in snapshot.words(term[0]):
        if known.startswith(term):
            scored.append((len(term) / len(known), known))
        elif (
            len(term) > 3
            and abs(len(known) - len(term)) <= slack
            and len(known.translate(own_letters)) <= slack
            and max(len(known), len(term)) - likeness.shared(known) <= slack
        ):
            scored.append((likeness.ratio(known), known))
    return [known for _, known in nlargest(MAX_GUESSES, scored)]
