"""What speaks for a symbol as the answer to a query. Each measure runs from 0 to about 1."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log1p
from operator import mul

from godocent.model.origin import STD
from godocent.search.entries import Entry, PackageEntry
from godocent.search.query import Name, Query
from godocent.search.scope import Home, Scope
from godocent.search.thesaurus import SPELLING
from godocent.search.words import STOP_TERMS, Likeness, folded, humps

# Words of a name that a query seldom has, and that cost nothing when it does not.
_PLAIN = frozenset({"new", "get", "func", *STOP_TERMS})

Match = list[float]  # For each word of the query, how well some terms have it.


class Examiner:
    def __init__(self, query: Query, shares: Sequence[float], scope: Scope) -> None:
        self._query = query
        self._shares = shares
        self._scope = scope
        self._meanings: dict[str, list[tuple[int, float]]] = {}
        for at, word in enumerate(query.words):
            for term, weight in word.forms.items():
                self._meanings.setdefault(term, []).append((at, weight))
        self._strength = {term: max(w for _, w in each) for term, each in self._meanings.items()}
        self._meant = [at for at, word in enumerate(query.words) if not word.is_filler]
        self._goals = [float(word.is_goal) for word in query.words]
        self._neighbours = set(pairwise(self._meant))
        self._texts: dict[str, Match] = {}
        self._likeness = Likeness(query.name.last if query.name else "")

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
            "root package": package.path == origin.module,
            "low level": package.name in ("syscall", "unix", "windows"),
            "constructor": entry.kind == "func" and entry.name.startswith("New"),
            "interface member": entry.kind == "method"
            and " " not in entry.signature[5:].partition(")")[0],
            "indirect": home.indirect,
            "deprecated": entry.deprecated or package.deprecated,
            "unavailable": bool(package.availability),
            "own": origin.main,
            "imported": home.imported,
            "called": f"{package.path}.{entry.name}" in self._scope.used,
        }
        self._words(found, entry, package)
        if self._query.name:
            self._spelling(found, entry, package, self._query.name)
        return found

    def _words(self, found: dict[str, float], entry: Entry, package: PackageEntry) -> None:
        strength, total = self._strength, self._total
        stems = [word[0] for word in entry.words]
        joined = [*map("".join, pairwise(stems))]
        summary_terms, body_terms = entry.summary.split(), entry.body.split()
        name = self._match([*(term for word in entry.words for term in word), *joined])
        summary, body = self._match(summary_terms), self._match(body_terms)
        owner, place = self._shared(entry.owner), self._shared(package.place)
        context, about = self._shared(entry.context), self._shared(package.about)
        takes, gives = self._shared(entry.takes), self._shared(entry.gives)
        titled = [*map(max, name, owner, place)]
        stated = [*map(max, titled, summary)]
        anywhere = [*map(max, stated, body, context, about, takes, gives)]
        asked = [_strength_of(word, strength) for word in entry.words]
        for at, pair in enumerate(joined):
            if pair in strength:
                asked[at : at + 2] = (max(each, strength[pair]) for each in asked[at : at + 2])
        unasked = sum(1 - a for a, term in zip(asked, stems, strict=True) if term not in _PLAIN)
        owners = entry.owner.split()
        owner_asked = max((strength.get(term, 0) for term in owners), default=1)
        package_asked = strength.get(package.place.partition(" ")[0], 0)
        hits = [at for at, term in enumerate(summary_terms) if term in strength]
        first = self._meant[0] if self._meant else 0
        verbs = self._match([*entry.words[0][:2], *summary_terms[:1]] if entry.words else [])
        in_name, in_title, in_summary = total(name), total(titled), total(stated)
        found |= {
            "in name": in_name,
            "in title": in_title,
            "in title, surely": total(each >= SPELLING for each in titled),
            "in summary": total(summary),
            "in title or summary": in_summary,
            "in title or summary, squared": in_summary**2,
            "in body": total(body),
            "in docs": total(map(max, stated, body)),
            "anywhere": total(anywhere),
            "anywhere, surely": total(each >= SPELLING for each in anywhere),
            "all words": all(anywhere[at] for at in self._meant),
            "words": sum(anywhere[at] for at in self._meant) / (len(self._meant) or 1),
            "in owner": total(owner),
            "in package": total(place),
            "in context": total(context),
            "in package docs": total(about),
            "in parameters": total(takes),
            "in results": total(gives),
            "goal given": total(map(mul, gives, self._goals)),
            "goal taken": total(map(mul, takes, self._goals)),
            "name asked": sum(asked) / (len(asked) or 1),
            "name unasked": min(unasked, 3) / 3,
            "whole name asked": min(asked, default=0),
            "owner unasked": 1 - owner_asked,
            "package asked": package_asked,
            "summary asked": len(hits) / (len(summary_terms) + 2),
            "summary early": 1 / (1 + hits[0] / 2) if hits else 0,
            "verb": verbs[first] if verbs else 0,
            "phrase in name": self._adjacent(stems),
            "phrase in summary": self._adjacent(summary_terms),
            "phrase in body": self._adjacent(body_terms) if sum(map(bool, body)) > 1 else 0,
            "repeated": log1p(sum(map(strength.__contains__, body_terms))) / 3,
        }
        if not self._query.name:
            compact, last = self._query.compact, entry.name.rpartition(".")[2].lower()
            found["named"] = compact in (last, package.name + last, folded(entry.name))
            found["used and asked"] = entry.used * in_summary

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

    def _match(self, terms: Iterable[str]) -> Match:
        match = [0.0] * len(self._shares)
        for term in self._meanings.keys() & terms:
            for at, weight in self._meanings[term]:
                if weight > match[at]:
                    match[at] = weight
        return match

    def _shared(self, text: str) -> Match:
        """Match terms that many symbols have in common."""
        if text not in self._texts:
            self._texts[text] = self._match(text.split())
        return self._texts[text]

    def _total(self, match: Iterable[float]) -> float:
        return sum(map(mul, match, self._shares))

    def _adjacent(self, terms: list[str]) -> float:
        """Return the share of the query's neighbouring words that stand together here too."""
        meanings = self._meanings
        places = [(at, meanings[term]) for at, term in enumerate(terms) if term in meanings]
        together = {
            min(one, other): min(weight, other_weight)
            for (at, these), (then, those) in pairwise(places)
            if then - at <= 2
            for one, weight in these
            for other, other_weight in those
            if (one, other) in self._neighbours
        }
        return sum(together.values()) / (len(self._neighbours) or 1)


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
