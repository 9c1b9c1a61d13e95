"""How common a query's words are in the packages that a search reads, and so what each tells."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from math import log

from godocent.features.search import packing
from godocent.features.search.query import KIN, Word
from godocent.features.search.scope import Scope
from godocent.features.search.thesaurus import SPELLING

RAREST = 1000  # A word in fewer than one of so many symbols is no more telling.
RARE = 5.5  # How telling a paraphrase must be to keep its whole weight.
RARE_GAIN = 1.4
SMOOTHING = 200  # Symbols: a smaller module is taken to be much like all the others.


class Census:
    """How many symbols of the chosen packages have each term, in each module."""

    def __init__(self, scope: Scope, postings: Mapping[int, Mapping[str, bytes]]) -> None:
        self._sizes: Counter[str] = Counter()
        self._counts: defaultdict[str, defaultdict[str, float]] = defaultdict(
            lambda: defaultdict(float)
        )
        for number, rows in postings.items():
            package, origin = scope.homes[number][:2]
            module, width = origin.module, packing.posting_width(package.size)
            self._sizes[module] += package.size
            for term, row in rows.items():
                self._counts[term][module] += len(row) // width
            for term in package.place.split():
                self._counts[term][module] += package.size / 4
        self._size = self._sizes.total()

    def rarity(self, word: Word) -> float:
        if word.is_filler:
            return word.weight * log(self._size + 2) / 2
        count = sum(self._by_module(word).values())
        return word.weight * self._telling(count) if count else 0

    def weighed(self, word: Word) -> Word:
        """A paraphrase that many symbols have, as "set" is for "adjust", says little."""
        forms = dict(word.forms)
        for term, weight in word.forms.items():
            if weight < KIN:
                telling = min(1, self._telling(sum(self._counts[term].values())) / RARE)
                forms[term] = min(SPELLING - 0.05, weight * RARE_GAIN * telling**1.5)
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
