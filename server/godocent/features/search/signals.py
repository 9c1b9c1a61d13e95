"""What speaks for a symbol as the answer to a query. Each measure runs from 0 to about 1."""

from __future__ import annotations

import re
from bisect import bisect, bisect_left
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from itertools import chain, pairwise
from math import log1p
from operator import mul, or_, sub
from typing import NamedTuple

from godocent.base.english import humps
from godocent.base.model.origin import STD
from godocent.features.search.entries import Entry, PackageEntry
from godocent.features.search.query import Name, Query
from godocent.features.search.scope import Home, Scope
from godocent.features.search.thesaurus import SPELLING
from godocent.features.search.words import STOP_TERMS, Likeness, folded

# Words of a name that a query seldom has, and that cost nothing when it does not.
_PLAIN = frozenset({"new", "get", "func", *STOP_TERMS})

_SETTING = re.compile(r"(?:Config|Options?|Opts)\.|(?:^|\.)(?:With|Set)[A-Z]")
# These measures can only speak against a symbol, and all others only for it.
AGAINST = frozenset(
    {
        *("standard", "is a plain value", "deep package", "large package", "wordy"),
        *("name unasked", "worst word missing", "bare member", "lower case value"),
    }
)

# A match has a run of bits for each word of the query, with one bit set for each level that some
# term reaches. So the better of two matches is their bitwise or.
LEVELS = (0.45, 0.55, 0.7, SPELLING, 1.0)
_WEIGHTS = {(1 << n) - 1: weight for n, weight in enumerate((0.0, *LEVELS))}
_RUN = (1 << len(LEVELS)) - 1

# The packages of the standard library that most programs use, which its own code does not show.
EVERYDAY = frozenset(
    """bufio builtin bytes cmp context crypto/rand crypto/sha256 database/sql encoding/base64
    encoding/csv encoding/hex encoding/json errors flag fmt io io/fs log log/slog maps math
    math/rand math/rand/v2 net net/http net/http/httptest net/url os os/exec os/signal path/filepath
    reflect regexp slices sort strconv strings sync sync/atomic testing text/template time unicode
    unicode/utf8""".split()  # noqa: SIM905
)


class Coverage(NamedTuple):
    """How much of a query a match covers."""

    total: float
    words: float  # With all words alike.
    worst: float  # The share of the most telling word that it lacks.
    goal: float  # Of the words after "to" or "as".


class Examiner:
    def __init__(self, query: Query, shares: Sequence[float], scope: Scope) -> None:
        self._query = query
        self._shares = shares
        self._scope = scope
        self._bits: dict[str, int] = {}
        self._strength: dict[str, float] = {}
        self._places: dict[str, int] = {}  # Which of the words that are no filler a term means.
        self._meant = [at for at, word in enumerate(query.words) if not word.is_filler]
        for at, word in enumerate(query.words):
            for term, weight in word.forms.items():
                run = (1 << bisect(LEVELS, weight)) - 1
                self._bits[term] = self._bits.get(term, 0) | run << at * len(LEVELS)
                if weight > self._strength.get(term, 0):
                    self._strength[term] = weight
                    self._places[term] = bisect_left(self._meant, at)
        self._neighbours = set(pairwise(range(len(self._meant))))
        self._likeness = Likeness(query.name.last if query.name else "")
        self._cover = cache(self._measure)
        self._shared = cache(lambda text: self._match(text.split()))

    def evidence(self, entry: Entry, home: Home) -> dict[str, float]:
        package, origin = home.package, home.origin
        used = self._scope.used
        found = {
            "func": entry.kind == "func",
            "everyday": package.path in EVERYDAY,
            "standard": origin.module == STD,
            "indirect": home.indirect,
            "deprecated": entry.deprecated or package.deprecated,
            "unavailable": bool(package.availability),
            "own": origin.main,
            "imported": home.imported,
            "called": f"{package.path}.{entry.name}" in used
            or (home.imported and "." + entry.name.partition(".")[2] in used),
        }
        return found | self._words(entry, home)

    def _words(self, entry: Entry, home: Home) -> dict[str, float]:
        strength, cover, shared, query = self._strength, self._cover, self._shared, self._query
        package, stems = home.package, [word[0] for word in entry.words]
        joined = [*map("".join, pairwise(stems))]
        summary_terms, body_terms = entry.summary.split(), entry.body.split()
        body, place = self._match(body_terms), shared(package.place)
        gives, heard, nearby = shared(entry.gives), shared(entry.heard), shared(entry.nearby)
        titled = self._match(chain(joined, *entry.words)) | shared(entry.owner) | place
        stated = titled | self._match(summary_terms)
        told = stated | body | shared(entry.takes) | gives | heard
        known = cover(told | nearby | shared(entry.code))
        asked = [_strength_of(word, strength) for word in entry.words]
        for at, pair in enumerate(joined):
            if pair in strength:
                asked[at : at + 2] = (max(each, strength[pair]) for each in asked[at : at + 2])
        found = {
            "in name or first sentence": cover(stated).total ** 2,
            "in anything said of it": known.total,
            "phrase in name": self._adjacent(stems),
        }
        if query.name:
            unasked = sum(1 - a for a, term in zip(asked, stems, strict=True) if term not in _PLAIN)
            found |= {
                "in full name": cover(titled).total,
                "name unasked": min(unasked, 3) / 3,
                "worst word missing": cover(stated).worst,
                "used": entry.used,
                "shown": entry.shown,
            }
            return found | self._spelling(entry, package, query.name)
        about, last = shared(package.about), entry.name.rpartition(".")[2].lower()
        around = shared(entry.context) | about | shared(package.overview)
        names = last, package.name + last, entry.name.replace(".", "").lower()
        said = sum(map(strength.__contains__, summary_terms))
        return found | {
            "named": query.compact in names,
            "name asked": sum(asked) / (len(asked) or 1),
            "first sentence asked": said / (len(summary_terms) + 2),
            "in rest of docs": cover(body).total,
            "in guides and examples": cover(heard).total,
            "in tests and options": cover(nearby).total,
            "in package path": cover(place).total,
            "in package synopsis": cover(about).total,
            "in surroundings": cover(told | around).total,
            "words found": cover(told | around).words,
            "gives the goal": cover(gives).goal,
            "answers yes or no": query.is_test and entry.gives == "bool",
            "is a thing": not query.is_action and entry.kind in ("type", "var", "const"),
            "is a setting": bool(_SETTING.search(entry.name)),
            "is a plain value": entry.kind in ("const", "field"),
            "used and fitting": entry.used * cover(stated).total,
            "owner used": entry.owner_used,
            "shown": entry.shown > 0,
            "documented": bool(entry.synopsis),
            "root package": package.path == home.origin.module,
            "deep package": package.path.count("/") - home.origin.module.count("/") > 1,
            "large package": log1p(package.size) / 8,
            "wordy": log1p((len(entry.body) + len(entry.heard) + len(entry.nearby)) / 200),
        }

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
        return reduce(or_, map(self._bits.__getitem__, self._bits.keys() & terms), 0)

    def _measure(self, match: int) -> Coverage:
        words, shares = self._query.words, self._shares
        levels = [_WEIGHTS[match >> at * len(LEVELS) & _RUN] for at in range(len(words))]
        meant = [levels[at] for at in self._meant] or [0]
        covered = [*map(mul, levels, shares)]
        return Coverage(
            total=sum(covered),
            words=sum(meant) / len(meant),
            worst=max(map(sub, shares, covered), default=0),
            goal=sum(each for each, word in zip(covered, words, strict=True) if word.is_goal),
        )

    def _adjacent(self, terms: list[str]) -> float:
        """Return the share of the query's neighbouring words that stand together here too."""
        places = [*map(self._places.get, terms)]
        steps = chain(pairwise(places), zip(places, places[2:], strict=False))
        together = self._neighbours.intersection(steps)
        return len(together) / (len(self._neighbours) or 1)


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
