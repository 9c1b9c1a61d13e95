"""Everyday English, and the words that programming interfaces have for it. It names no symbol.

Unlike the thesaurus it runs one way, from a question to the docs, so the index does not need it.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from importlib.resources import files

from godocent.base.english import stem

_VAGUE = """
across actually after against along already anymore anything app application around away been before
bit currently doing done during either ever few gets getting goes got instead kind later less longer
new nobody nothing now old once part per real right say somebody sure things think user whole yet
"""
# Rare in docs, which would make them seem telling, and common in questions of every kind.
VAGUE = frozenset(map(stem, _VAGUE.split()))


def meant_by(phrase: tuple[str, ...]) -> list[str]:
    """Return the terms that the stems of one word, or of two, may stand for."""
    return _table().get(phrase, [])


@cache
def _table() -> dict[tuple[str, ...], list[str]]:
    found = defaultdict(list)
    for line in files(__package__).joinpath("paraphrases.txt").read_text("utf-8").splitlines():
        said, _, asked = line.partition("#")[0].partition(":")
        term = stem(said)
        for phrase in asked.split():
            found[tuple(map(stem, phrase.split("_")))].append(term)
    return dict(found)
