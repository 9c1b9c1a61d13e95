"""Splits names and prose into the terms that symbols are indexed by and looked up by."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import chain, pairwise

from godocent.base.english import STOP_WORDS, UNSPACED, humps, stem
from godocent.features.search.thesaurus import PARTICLES, PHRASES, kin

RUN = re.compile(rf"[^\W_{UNSPACED}]+|[{UNSPACED}]")
MAX_WORD_CHARS = 64
_GAPS = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256))

# What C and Unix names end in: Getwd, Println, Errorf.
_ENDINGS = frozenset({"f", "ln", "w"})
STOP_TERMS = frozenset(map(stem, STOP_WORDS | {"s", "t"}))


@lru_cache(maxsize=32768)
def terms_of_run(run: str) -> tuple[str, ...]:
    """Return the stems of the words in a run of letters and digits, such as `ParseInt64`."""
    if len(run) > MAX_WORD_CHARS:
        return ()
    return tuple(map(stem, map(str.lower, humps(run))))


def terms_of(text: str) -> list[str]:
    is_plain = text.isascii()  # Then a table finds the runs faster than the pattern.
    runs = text.encode().translate(_GAPS).decode().split() if is_plain else RUN.findall(text)
    return list(chain.from_iterable(map(terms_of_run, runs)))


def prose_terms(text: str) -> list[str]:
    """Return the terms that carry meaning. A set phrase is followed by its own term."""
    found: list[str] = []
    for pair in pairwise(["", *terms_of(text)]):
        if pair[1] not in STOP_TERMS:
            found.append(pair[1])
        if pair in PHRASES:
            found.append(PHRASES[pair])
    return found


def name_terms(name: str) -> list[tuple[str, ...]]:
    """Return each word of a name: its stem, then the stems of what it is glued from."""
    return [_word_terms(hump) for run in RUN.findall(name[:200]) for hump in humps(run)]


@lru_cache(maxsize=8192)
def _word_terms(word: str) -> tuple[str, ...]:
    term = stem(word.lower())
    deeds = sorted(kin(term)) if len(term) > 5 and term.endswith(("er", "or")) else ()
    return term, *(map(stem, unglued(word.lower())) or ()), *deeds


@lru_cache(maxsize=4096)
def unglued(word: str) -> tuple[str, ...]:
    """Split a word such as "getenv" into common words; a plain word gives nothing."""
    if word in PARTICLES or len(word) > 20:
        return ()
    for cut in range(len(word) - 1, 1, -1):
        head, tail = word[:cut], word[cut:]
        if head in PARTICLES:
            if tail in PARTICLES or (tail in _ENDINGS and cut > 3) or stem(tail) in PARTICLES:
                return head, tail
            if rest := unglued(tail):
                return head, *rest
    return ()


def folded(name: str) -> str:
    if name.isalnum() and name.isascii():
        return name.lower()
    return "".join(RUN.findall(name)).lower()


def trigrams(text: str) -> set[str]:
    return {text[at : at + 3] for at in range(min(len(text), MAX_WORD_CHARS) - 2)}


class Likeness:
    """Compares one text with many, by their longest common subsequence."""

    def __init__(self, text: str) -> None:
        self._size = len(text)
        self._places: dict[str, int] = {}
        for at, letter in enumerate(text):
            self._places[letter] = self._places.get(letter, 0) | 1 << at

    def shared(self, other: str) -> int:
        # The bit-parallel form of the usual table: a zero bit marks each step in its last row.
        row = everything = (1 << self._size) - 1
        places = self._places
        for letter in other:
            matches = row & places.get(letter, 0)
            row = (row + matches) | (row - matches)
        return self._size - (row & everything).bit_count()

    def ratio(self, other: str) -> float:
        return 2 * self.shared(other) / (self._size + len(other) or 1)
