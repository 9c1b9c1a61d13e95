"""What speaks for a symbol as the answer to a query. Each measure runs from 0 to about 1."""

from __future__ import annotations

import re
from bisect import bisect, bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain, pairwise, repeat
from math import log, log1p
from operator import getitem, mul
from typing import NamedTuple

from godocent.base.english import humps
from godocent.base.model.origin import STD
from godocent.features.search.candidates import Candidates
from godocent.features.search.entries import Entry, PackageEntry
from godocent.features.search.lanes import FULL
from godocent.features.search.query import Name, Query
from godocent.features.search.scope import Home, Scope
from godocent.features.search.thesaurus import SPELLING
from godocent.features.search.words import STOP_TERMS, Likeness, folded

PHRASE_TERMS = 40  # After the first sentence.
# Words of a name that a query seldom has, and that cost nothing when it does not.
_PLAIN = frozenset({"new", "get", "func", *STOP_TERMS})

_ASKING = frozenset({"check", "find", "get", "list", "read"})  # Verbs that a getter answers.
_SETTING = re.compile(r"(?:Config|Options?|Opts|Settings)\.")
_ERROR = re.compile(r"^Err[A-Z]|Error$")
# Methods that a type has because an interface asks for them.
_ROUTINE = frozenset(
    """Close Error Len MarshalJSON Read Reset String UnmarshalJSON Unwrap
    Write""".split()  # noqa: SIM905
)
# These measures can only speak against a symbol, and all others only for it.
AGAINST = frozenset(
    {
        *("standard", "deep package", "is routine", "only tells", "long name", "wordy"),
        *("has namesakes", "late in the first round"),
        *("name unasked", "worst word missing", "bare member", "lower case value"),
    }
)

# A match has a byte for each word of the query, with one bit set for each level that some term
# reaches. So the better of two matches is their bitwise or.
LEVELS = (0.2, 0.35, 0.45, 0.55, 0.65, 0.75, SPELLING, 1.0)
_WEIGHTS = {(1 << n) - 1: weight for n, weight in enumerate((0.0, *LEVELS))}


class _Place(NamedTuple):
    """What is the same for all the symbols of a package."""

    evidence: dict[str, float]
    path: int  # These two are matches.
    pitch: int


class Examiner:
    def __init__(self, query: Query, shares: Sequence[float], scope: Scope) -> None:
        self._query = query
        self._shares = shares
        self._scope = scope
        self._bits: dict[str, int] = {}
        self._strength: dict[str, float] = {}
        self._order: dict[str, int] = {}  # Which of the words that are no filler a term means.
        words = query.words
        meant = [at for at, word in enumerate(words) if not word.is_filler]
        for at, word in enumerate(words):
            for term, weight in word.forms.items():
                run = (1 << bisect(LEVELS, weight)) - 1
                self._bits[term] = self._bits.get(term, 0) | run << 8 * at
                if weight > self._strength.get(term, 0):
                    self._strength[term] = weight
                    self._order[term] = bisect_left(meant, at)
        self._terms = frozenset(self._bits)
        self._neighbours = set(pairwise(range(len(meant))))
        self._verb = words[meant[0]].forms if meant else {}
        self._is_deed = query.is_action and words[0].written not in _ASKING
        self._likeness = Likeness(query.name.last if query.name else "")
        self._cover = _coverage(shares)
        self._cover_goal = _coverage([s * w.is_goal for s, w in zip(shares, words, strict=True)])
        self._shared = cache(lambda text: self._match(text.split()))
        self._places: dict[str, _Place] = {}

    def evidence(self, entry: Entry, home: Home) -> dict[str, float]:
        path, used, name = home.package.path, self._scope.used, self._query.name
        place = self._places.get(path) or self._places.setdefault(path, self._place(home))
        found = (
            self._as_name(entry, home, place, name) if name else self._as_task(entry, home, place)
        )
        found["everyday"] = bool(entry.purposes)
        found["func"] = entry.kind == "func"
        found["deprecated"] = entry.deprecated or home.package.deprecated
        found["called"] = home.imported and (
            f"{path}.{entry.name}" in used or "." + entry.name.partition(".")[2] in used
        )
        found.update(place.evidence)
        return found

    def _place(self, home: Home) -> _Place:
        package, origin = home.package, home.origin
        path = self._shared(package.place)
        found: dict[str, float] = {
            "standard": origin.module == STD,
            "indirect": home.indirect,
            "unavailable": bool(package.availability),
            "own": origin.main,
            "imported": home.imported,
        }
        if not self._query.name:
            found |= {
                "in package path": self._cover(path),
                "in package synopsis": self._cover(self._shared(package.about)),
                "deep package": origin.module != STD and min(home.depth, 3) / 3,
            }
        return _Place(found, path, self._shared(package.pitch))

    def _as_task(self, entry: Entry, home: Home, place: _Place) -> dict[str, float]:
        cover, shared, match, query = self._cover, self._shared, self._match, self._query
        stems, titled, asked = self._title(entry, place)
        summary, body = entry.summary.split(), entry.body.split()
        takes, gives, heard = shared(entry.takes), shared(entry.gives), shared(entry.heard)
        stated = titled | match(summary)
        told = stated | match(body) | takes | gives | heard
        owner, _, last = entry.name.rpartition(".")
        is_getter = entry.kind == "method" and not entry.takes and entry.gives not in ("", "error")
        return {
            "named": query.compact
            in (last.lower(), (owner or home.package.name).lower() + last.lower()),
            "name asked": sum(asked) / (len(asked) or 1),
            "name starts with the verb": self._verb.get(stems[0], 0) if stems else 0,
            "long name": (len(stems) + entry.owner.count(" ")) / 4,
            "first sentence asked": sum(map(self._strength.get, summary, repeat(0)))
            / (len(summary) + 2),
            "in name or purposes": cover(titled | match(entry.purposes.split())) ** 2
            if entry.purposes
            else 0,
            "in parameters": cover(takes),
            "in guides and examples": cover(heard) / (1 + len(entry.heard) / 200),
            "in anything said of it": cover(told | shared(entry.nearby) | shared(entry.code)),
            "in README alone": cover(told | place.pitch) - cover(told),
            "phrase in name": self._adjacent(stems),
            "phrase in docs": self._adjacent(summary + body[:PHRASE_TERMS]),
            "gives the goal": self._cover_goal(gives),
            "answers yes or no": query.is_test and entry.gives == "bool",
            "is the error asked for": "error" in self._terms and bool(_ERROR.search(last)),
            "is a thing": not query.is_action and entry.kind in ("type", "var", "const"),
            "is a setting": bool(_SETTING.search(entry.name))
            if entry.kind == "field"
            else last.startswith(("With", "Set")) / 3,
            "is routine": last in _ROUTINE,
            "only tells": is_getter and self._is_deed,
            "used and fitting": entry.used * cover(stated) ** 2,
            "owner used": entry.owner_used,
            "shown": entry.shown > 0,
            "wordy": log1p((len(entry.summary) + len(entry.heard) + len(entry.nearby)) / 200),
        }

    def _as_name(self, entry: Entry, home: Home, place: _Place, name: Name) -> dict[str, float]:
        stems, titled, asked = self._title(entry, place)
        stated = titled | self._match(entry.summary.split())
        rest = entry.body, entry.takes, entry.gives, entry.heard, entry.nearby, entry.code
        unasked = sum(1 - a for a, term in zip(asked, stems, strict=True) if term not in _PLAIN)
        levels = map(_WEIGHTS.__getitem__, stated.to_bytes(len(self._shares), "little"))
        missing = (share * (1 - level) for share, level in zip(self._shares, levels, strict=True))
        return {
            "in full name": self._cover(titled),
            "in name or first sentence": self._cover(stated) ** 2,
            "in anything said of it": self._cover(stated | self._match(" ".join(rest).split())),
            "phrase in name": self._adjacent(stems),
            "name unasked": min(unasked, 3) / 3,
            "worst word missing": max(missing, default=0),
            "used": entry.used,
            "shown": entry.shown,
        } | self._spelling(entry, home.package, name)

    def _title(self, entry: Entry, place: _Place) -> tuple[list[str], int, list[float]]:
        """Return a name's stems, the match of its full name, and how much each is asked for."""
        strength, stems = self._strength, [word[0] for word in entry.words]
        joined = [*map("".join, pairwise(stems))]
        asked = [_strength_of(word, strength) for word in entry.words]
        for at, pair in enumerate(joined):
            if pair in strength:
                asked[at : at + 2] = (max(each, strength[pair]) for each in asked[at : at + 2])
        titled = self._match(chain(joined, *entry.words)) | self._shared(entry.owner) | place.path
        return stems, titled, asked

    def _spelling(self, entry: Entry, package: PackageEntry, name: Name) -> dict[str, float]:
        owner, _, written = entry.name.rpartition(".")
        last, asked = folded(written), name.last
        shared = self._likeness.shared(last)
        found = {
            "likeness": (2 * shared / (len(last) + len(asked))) ** 4,
            "subsequence": shared == len(asked),
            "contains": asked in last,
        }
        if not name.qualifiers:
            return found | {
                "bare member": bool(owner),
                "lower case value": name.written.islower() and entry.kind in ("const", "field"),
            }
        first, near = name.qualifiers[0], name.qualifiers[-1]
        is_package = first == package.name or name.path == package.path.lower()
        return found | {
            "package named": is_package,
            "top level named": is_package and not owner and len(name.qualifiers) == 1,
            "owner hinted": _abbreviates(near, owner) if owner else 0,
            "spelled out": is_package
            and last == asked
            and (near == owner.lower() if len(name.qualifiers) > 1 else not owner)
            and ("/" not in name.path or f"/{package.path.lower()}".endswith(f"/{name.path}")),
        }

    def _match(self, terms: Iterable[str]) -> int:
        match = 0
        for term in self._terms.intersection(terms):
            match |= self._bits[term]
        return match

    def _adjacent(self, terms: list[str]) -> float:
        """Return the share of the query's neighbouring words that stand together here too."""
        order = [*map(self._order.get, terms)]
        if len(order) - order.count(None) < 2:
            return 0
        steps = chain(pairwise(order), zip(order, order[2:], strict=False))
        return len(self._neighbours.intersection(steps)) / (len(self._neighbours) or 1)


def among_rivals(
    query: Query, found: Candidates, rivals: Sequence[tuple[Entry, Home]]
) -> dict[str, list[float]]:
    """Return the measures that come from the first round, each for all the candidates."""
    columns = {
        "module on topic": [found.topics[home.origin.module] for _, home in rivals],
        "late in the first round": [log1p(at) / 5 for at in range(len(rivals))],
    }
    if query.name:
        return columns
    strengths = zip(*found.strengths, strict=True)
    names = [(home.origin.module, entry.name.rpartition(".")[2]) for entry, home in rivals]
    types = [(home.package.path, entry.name.partition(".")[0]) for entry, home in rivals]
    return columns | {
        "words covered": [sum(map(mul, found.shares, each)) / FULL for each in strengths],
        "has namesakes": [log(count) / 2 for count in map(Counter(names).__getitem__, names)],
        "type on topic": [log(count) / 3 for count in map(Counter(types).__getitem__, types)],
    }


def _coverage(shares: Sequence[float]) -> Callable[[int], float]:
    """Return what tells how much of a query a match covers, if its words have these shares."""
    worths = [{run: weight * share for run, weight in _WEIGHTS.items()} for share in shares]
    return cache(lambda match: sum(map(getitem, worths, match.to_bytes(len(worths), "little"))))


def _strength_of(word: tuple[str, ...], strength: dict[str, float]) -> float:
    whole = strength.get(word[0], 0)
    if len(word) == 1:
        return whole
    parts = [strength.get(part, 0.5 * (part in _PLAIN)) for part in word[1:]]
    return max(whole, sum(parts) / len(parts))


def _abbreviates(short: str, name: str) -> float:
    """Say how likely a variable is to be named so after a type: `wg`, `buf`, `ctx`."""
    words = [word.lower() for word in humps(name)]
    initials, whole = "".join(word[0] for word in words), "".join(words)
    if short in (initials, whole) or whole.startswith(short):
        return 1
    if short.endswith(whole) or any(word.startswith(short) for word in words):
        return 0.7
    return 0.7 * (short[0] in initials and Likeness(short).shared(whole) == len(short))
