"""A query as weighted terms."""

from __future__ import annotations

from collections.abc import Container
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from godocent.base.english import FRAMING
from godocent.base.errors import InvalidInput
from godocent.features.guides.terms import TOKEN, Token, analyse
from godocent.markdown.tailwind.classes import class_guesses

MAX_QUERY_CHARS = 1000
MAX_TOKENS = 40

FRAMING_WEIGHT = 0.6
PART_WEIGHT = 0.35
FRAGMENT_WEIGHT = 0.5
SHORTEST_FRAGMENT, LONGEST_WORD = 4, 24


class Query(NamedTuple):
    tokens: list[Token]
    classes: list[list[str]]  # For each word, the class terms that it may stand for.

    def lookups(self) -> set[str]:
        terms = {term for token in self.tokens for term in token.words + token.wholes}
        fragments = map(_fragments, self._plain_words())
        return terms.union(*self.classes, *fragments, (a + b for a, b in self.pairs()))

    def pairs(self) -> list[tuple[str, str]]:
        words = [word for token in self.tokens for word in token.words]
        return list(dict.fromkeys(pair for pair in pairwise(words) if pair[0] != pair[1]))

    def weights(self, known: Container[str]) -> dict[str, float]:
        """Weigh the terms that occur. The words of an identifier that is found count for less."""
        weighted: list[tuple[str, float]] = []
        for token in self.tokens:
            wholes = [whole for whole in token.wholes if whole in known]
            weighted += ((whole, 1.0 if whole == wholes[0] else PART_WEIGHT) for whole in wholes)
            share = PART_WEIGHT if token.wholes and token.wholes[0] in known else 1.0
            weighted += ((w, share * (FRAMING_WEIGHT if w in FRAMING else 1)) for w in token.words)
        # What the reader writes as two words a page may write as one, and the other way round.
        weighted += ((first + second, PART_WEIGHT) for first, second in self.pairs())
        for word in self._plain_words():
            if word not in known:
                fragments = [fragment for fragment in _fragments(word) if fragment in known]
                weighted += ((fragment, FRAGMENT_WEIGHT) for fragment in fragments[:2])
        # Of two weights for one term, the higher comes last and stays.
        return {term: w for term, w in sorted(weighted, key=itemgetter(1)) if term in known}

    def _plain_words(self) -> list[str]:
        return [word for token in self.tokens if not token.wholes for word in token.words]


def _fragments(word: str) -> list[str]:
    """A word's beginnings and endings, longest first."""
    sizes = range(min(len(word), LONGEST_WORD) - 1, SHORTEST_FRAGMENT - 1, -1)
    return [fragment for size in sizes for fragment in (word[:size], word[-size:])]


def parse_query(text: str) -> Query:
    if len(text) > MAX_QUERY_CHARS:
        raise InvalidInput(f"the query is longer than {MAX_QUERY_CHARS} characters")
    if not text.strip():
        raise InvalidInput("the query is empty", "Give a few words, or an identifier.")
    text = text.encode(errors="replace").decode()
    tokens = [token for token in map(analyse, TOKEN.findall(text)) if token.words or token.wholes]
    words = [word.strip("\"'`,.?;") for word in text.split()[:MAX_TOKENS]]
    return Query(tokens[:MAX_TOKENS], [class_guesses(word) for word in words if word])
