"""What speaks for a symbol as the answer to a query. Each measure runs from 0 to about 1."""

from __future__ import annotations

import re
from bisect import bisect, bisect_left
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from itertools import chain, pairwise, repeat
from math import log1p
from operator import mul, or_, sub
from typing import NamedTuple

from godocent.base.english import humps
from godocent.base.model.origin import STD
from godocent.features.search.entries import Entry, PackageEntry
from godocent.features.search.query import Name, Query
from godocent.features.search.scope import Home, Scope
from godocent.features.search.thesaurus import SPELLING
from godocent.features.search.words import STOP_TERMS, Likeness, folded, terms_of

# Words of a name that a query seldom has, and that cost nothing when it does not.
_PLAIN = frozenset({"new", "get", "func", *STOP_TERMS})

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


class Cover(NamedTuple):
    """How much of a query a match covers."""

    total: float
    sure: float  # With synonyms left out.
    words: float  # With all words alike.
    worst: float  # The share of the most telling word that it lacks.
    first: float
    last: float
    goal: float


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
        self._written = {word.written for word in query.words}
        self._likeness = Likeness(query.name.last if query.name else "")
        self._cover = cache(self._measure)
        self._shared = cache(lambda text: self._match(text.split()))
        self._own_bits = 0
        if query.name:
            own = set(terms_of(query.name.written))
            self._own_bits = sum(
                _RUN << at * len(LEVELS) for at, w in enumerate(query.words) if w.term in own
            )

    def evidence(self, entry: Entry, home: Home) -> dict[str, float]:
        package, origin = home.package, home.origin
        found = {
            entry.kind: 1.0,
            "documented": bool(entry.synopsis),
            "detail": log1p(len(entry.body) / 50) / 3,
            "used": entry.used,
            "shown": entry.shown,
            "shown at all": entry.shown > 0,
            "owner used": entry.owner_used,
            "package used": package.used,
            "package size": log1p(package.size) / 8,
            "standard": origin.module == STD,
            "standard used": entry.used * (origin.module == STD),
            "everyday": package.path in EVERYDAY,
            "subpackage": package.path.count("/") - origin.module.count("/") > 1,
            "promoted": entry.promoted,
            "root package": package.path == origin.module,
            "low level": home.is_low_level,
            "constructor": entry.kind == "func" and entry.name.startswith("New"),
            "interface member": entry.kind == "method"
            and " " not in entry.signature[5:].partition(")")[0],
            "indirect": home.indirect,
            "deprecated": entry.deprecated or package.deprecated,
            "unavailable": bool(package.availability),
            "own": origin.main,
            "imported": home.imported,
            "called": f"{package.path}.{entry.name}" in self._scope.used
            or (home.imported and "." + entry.name.partition(".")[2] in self._scope.used),
            "generated": entry.generated,
        }
        self._words(found, entry, package)
        if self._query.name:
            self._spelling(found, entry, package, self._query.name)
        return found

    def _words(self, found: dict[str, float], entry: Entry, package: PackageEntry) -> None:
        strength, cover, shared, query = self._strength, self._cover, self._shared, self._query
        stems = [word[0] for word in entry.words]
        joined = [*map("".join, pairwise(stems))]
        summary_terms, body_terms = entry.summary.split(), entry.body.split()
        name = self._match(chain(joined, *entry.words))
        summary, body = self._match(summary_terms), self._match(body_terms)
        owner, place = shared(entry.owner), shared(package.place)
        context, about = shared(entry.context), shared(package.about)
        takes, gives, heard = shared(entry.takes), shared(entry.gives), shared(entry.heard)
        nearby, code = shared(entry.nearby), shared(entry.code)
        titled = name | owner | place
        stated = titled | summary
        told = stated | body | takes | gives
        anywhere = cover(told | context | about | heard)
        asked = [_strength_of(word, strength) for word in entry.words]
        for at, pair in enumerate(joined):
            if pair in strength:
                asked[at : at + 2] = (max(each, strength[pair]) for each in asked[at : at + 2])
        unasked = sum(1 - a for a, term in zip(asked, stems, strict=True) if term not in _PLAIN)
        owner_asked = max(map(strength.get, entry.owner.split(), repeat(0)), default=1)
        hits = [at for at, term in enumerate(summary_terms) if term in strength]
        verbs = self._match(chain(summary_terms[:1], *(word[:2] for word in entry.words[:1])))
        in_summary, is_call = cover(stated), entry.kind in ("func", "method")
        spelled = [hump.lower() for hump in humps(entry.name.rpartition(".")[2])]
        found |= {
            "in name": cover(name).total,
            "in title": cover(titled).total,
            "in title, surely": cover(titled).sure,
            "in summary": cover(summary).total,
            "in name or summary": cover(name | summary).total,
            "stated": in_summary.total,
            "stated, squared": in_summary.total**2,
            "stated words": in_summary.words,
            "worst unstated": in_summary.worst,
            "first word stated": in_summary.first,
            "last word stated": in_summary.last,
            "last word in title": cover(titled).last,
            "in body": cover(body).total,
            "told": cover(told).total,
            "anywhere": anywhere.total,
            "anywhere, surely": anywhere.sure,
            "words": anywhere.words,
            "worst missing": anywhere.worst,
            "in overview": cover(told | context | about | heard | shared(package.overview)).total,
            "in owner": cover(owner).total,
            "in package": cover(place).total,
            "in context": cover(context).total,
            "heard": cover(heard).total,
            "nearby": cover(nearby).total,
            "in code": cover(code).total,
            "sprawl": log1p((len(entry.body) + len(entry.heard) + len(entry.nearby)) / 200),
            "worst unknown": cover(told | heard | nearby | code | shared(package.overview)).worst,
            "known, squared": cover(told | heard | nearby | code).total ** 2,
            "small package's overview": cover(stated | shared(package.overview)).total
            * (package.size < 150),
            "way in": (package.size < 150)
            * found["constructor"]
            * cover(place | about | shared(package.overview)).total,
            "setting": (
                entry.kind == "field" and bool(re.search(r"(?:Config|Options?|Opts)\.", entry.name))
            )
            or bool(re.search(r"(?:^|\.)(?:With|Set)[A-Z]", entry.name)),
            "variant": bool(re.search(r"(?:^|\.)Must[A-Z]|[a-z](?:Context|V2)$", entry.name)),
            "error value": entry.name.startswith("Err"),
            "known in package": cover(
                told | heard | nearby | code | context | about | shared(package.overview)
            ).total,
            "known": cover(told | heard | nearby | code).total,
            "told or heard": cover(told | heard).total,
            "in package docs": cover(about).total,
            "in parameters": cover(takes).total,
            "in results": cover(gives).total,
            "goal given": cover(gives).goal,
            "goal taken": cover(takes).goal,
            "name asked": sum(asked) / (len(asked) or 1),
            "name unasked": min(unasked, 3) / 3,
            "name as written": len(self._written.intersection(spelled)) / (len(spelled) or 1),
            "whole name asked": min(asked, default=0),
            "first of name asked": asked[0] if asked and stems[0] not in _PLAIN else 0.5,
            "owner unasked": 1 - owner_asked,
            "package asked": strength.get(package.place.partition(" ")[0], 0),
            "package written": package.name in self._written,
            "summary asked": len(hits) / (len(summary_terms) + 2),
            "summary early": 1 / (1 + hits[0] / 2) if hits else 0,
            "phrase in name": self._adjacent(stems),
            "phrase in summary": self._adjacent(summary_terms) if len(hits) > 1 else 0,
        }
        if query.name:
            own = cover(self._own_bits).total or 1
            in_name = cover(name & self._own_bits).total / own
            found["own words in name"] = in_name
            found["own words stated"] = cover((name | summary) & self._own_bits).total / own
            found["same words"] = in_name * max(0, 1 - unasked)
            return
        last = entry.name.rpartition(".")[2].lower()
        found |= {
            "named": query.compact
            in (last, package.name + last, entry.name.replace(".", "").lower()),
            "used and stated": entry.used * in_summary.total,
            "verb": cover(verbs).first * query.is_action,
            "action": query.is_action and is_call,
            "thing": not query.is_action and entry.kind in ("type", "var", "const"),
            "thing made": not query.is_action and found["constructor"],
            "test": query.is_test and entry.gives == "bool",
            "test unasked": not query.is_test and entry.gives == "bool",
            "phrase in body": self._adjacent(body_terms) if cover(body).words > 0.3 else 0,
            "repeated": log1p(sum(map(strength.__contains__, body_terms))) / 3,
        }

    def _spelling(
        self, found: dict[str, float], entry: Entry, package: PackageEntry, name: Name
    ) -> None:
        owner, _, written = entry.name.rpartition(".")
        last, asked = folded(written), name.last
        shared = self._likeness.shared(last)
        likeness = 2 * shared / (len(last) + len(asked))
        found |= {
            "same": last == asked,
            "same case": written == name.written,
            "likeness": likeness,
            "close likeness": likeness**4,
            "letters kept": shared / len(asked),
            "subsequence": shared == len(asked),
            "starts": last.startswith(asked),
            "contains": asked in last,
            "ends": last.endswith(asked),
            "contained": last in asked,
        }
        if not name.qualifiers:
            found["bare member"] = bool(owner)
            found["bare used"] = entry.used
            found["package meant"] = asked == package.name
            found["lower case value"] = name.written.islower() and entry.kind in ("const", "field")
            return
        first, near = name.qualifiers[0], name.qualifiers[-1]
        is_package = first == package.name or name.path == package.path.lower()
        is_owner = near == owner.lower()
        found |= {
            "package named": is_package,
            "top level named": is_package and not owner and len(name.qualifiers) == 1,
            "owner named": is_owner,
            "owner hinted": _abbreviates(near, owner) if owner else 0,
            "package hinted": _abbreviates(first, package.name) if len(first) > 2 else 0,
            "spelled out": is_package
            and last == asked
            and (is_owner if len(name.qualifiers) > 1 else not owner)
            and ("/" not in name.path or f"/{package.path.lower()}".endswith(f"/{name.path}")),
        }

    def _match(self, terms: Iterable[str]) -> int:
        return reduce(or_, map(self._bits.__getitem__, self._bits.keys() & terms), 0)

    def _measure(self, match: int) -> Cover:
        words, shares = self._query.words, self._shares
        levels = [_WEIGHTS[match >> at * len(LEVELS) & _RUN] for at in range(len(words))]
        meant = [levels[at] for at in self._meant] or [0]
        covered = [*map(mul, levels, shares)]
        return Cover(
            total=sum(covered),
            sure=sum(
                share for share, level in zip(shares, levels, strict=True) if level >= SPELLING
            ),
            words=sum(meant) / len(meant),
            worst=max(map(sub, shares, covered), default=0),
            first=meant[0],
            last=meant[-1],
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
