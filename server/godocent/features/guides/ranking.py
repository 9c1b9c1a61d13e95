"""Ranking pages for a query.

Every page with a term gets a BM25 score over its fields. The best few are then read by position,
for word pairs and for a passage and a section that cover the query. Counts are taken over all the
sources of a search together, so their scores can be compared.
"""

from __future__ import annotations

import heapq
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import log, log1p
from typing import NamedTuple

from godocent.features.guides import postings
from godocent.features.guides.catalog import Catalog, Listed
from godocent.features.guides.postings import FIELDS, PAGE_SHIFT, POSITION_BITS, POSITION_MASK
from godocent.features.guides.query import Query
from godocent.features.guides.terms import words_of
from godocent.golang.modules.paths import split_major
from godocent.markdown.tailwind.classes import class_weight

Occurrences = Mapping[str, Mapping[int, Sequence[int]]]  # By term, then by segment.
Places = dict[str, Sequence[int]]  # The occurrences of each term in one page.


class Field(NamedTuple):
    weight: float  # Of one occurrence, where the fields are summed.
    length_penalty: float  # BM25's b.
    own: float = 0.0  # Of a second score, in which rarity is counted within this field alone.


SCORED = {
    postings.TITLE: Field(3.0, 0.5, own=0.25),
    postings.DESCRIPTION: Field(2.5, 0.5, own=0.4),
    postings.HEADING: Field(2.0, 0.6, own=0.15),
    postings.PROSE: Field(1.0, 0.6),
    postings.CODE: Field(0.35, 0.6),
    postings.PATH: Field(1.5, 0.3, own=0.1),
    postings.LINK: Field(0.7, 0.0, own=0.12),
}
IN_SECTION = {field: SCORED[field].weight for field in postings.RUNNING_FIELDS}
SATURATION = 2.0  # BM25's k1.
RARITY_POWER = 0.8  # Below 1, since in a few hundred pages any everyday word can be rare.
IDENTIFIER_LENGTH_PENALTY = 0.5  # Long reference pages are where identifiers are explained.
BREVITY_POWER = 0.3  # Few words name a page; many describe what is in it.

CANDIDATES = 25
PAIR_WEIGHT = 0.5
SECTION_WEIGHT, USUAL_SECTION_WORDS = 0.6, 80
PARENT_WEIGHT = 1.0  # Of a word in a heading above the section; its own has about as much.
OLDER_MAJOR_FACTOR = 0.5
LATE_SECTION_PENALTY = 0.25
WHOLE_TITLE_WEIGHT = 0.6
COVERAGE_POWER = 0.1
PASSAGE_WEIGHT, PASSAGE_WORDS = 0.7, 16
INBOUND_WEIGHT = 0.03
NAMED_SOURCE_FACTOR = 1.5
HOUSEKEEPING_FACTOR = 0.7
HOUSEKEEPING = re.compile(r"(?i)(^|/)(change(log|s)|history|release.notes|(code.of.)?conduct)\b")


class Ranked(NamedTuple):
    score: float
    source: int
    page: Listed
    section: int


class Ranking:
    """One search. A page is known by its place in the catalogs laid end to end."""

    def __init__(
        self, sources: Sequence[tuple[str, Catalog]], query: Query, found: Occurrences
    ) -> None:
        self._sources = sources
        self._query = query
        self._found = found
        self._pages: list[Listed] = []
        self._firsts: list[int] = []
        self._homes: dict[int, tuple[int, Catalog]] = {}
        for _, catalog in sources:
            self._firsts.append(len(self._pages))
            self._homes |= dict.fromkeys(catalog.places, (len(self._pages), catalog))
            self._pages += catalog.pages
        totals = (sum(catalog.lengths[field] for _, catalog in sources) for field in FIELDS)
        self._usual = [max(1.0, total / max(1, len(self._pages))) for total in totals]
        self._brevity: float = (2 / max(2, len(query.tokens))) ** BREVITY_POWER
        self._pairs = query.pairs()
        self._scores: defaultdict[int, float] = defaultdict(float)
        self.worth: dict[str, float] = {}  # Of each term: its weight times its rarity.

    def best(self, limit: int) -> list[Ranked]:
        for term, weight in self._query.weights(self._found).items():
            self._add_term(term, weight)
        for guesses in self._query.classes:
            self._add_class(guesses)
        self._favour_named_sources()
        candidates = heapq.nlargest(max(CANDIDATES, limit), self._scores, self._scores.__getitem__)
        ranked = [self._read_closely(page) for page in candidates]
        ranked.sort(key=lambda hit: (-hit.score, hit.source, hit.page.slug))
        return ranked[:limit]

    def _rarity(self, pages: int) -> float:
        return log(1 + (len(self._pages) - pages + 0.5) / (pages + 0.5))

    def _counts(self, term: str) -> list[dict[int, int]]:
        """Count a term in each field of each page. A link's text counts for its target."""
        counts: list[dict[int, int]] = [{} for _ in FIELDS]
        linked = counts[postings.LINK]
        for segment, codes in self._found[term].items():
            first, catalog = self._homes[segment]
            places, at, size = catalog.places[segment], 0, len(codes)
            while at < size:
                run = codes[at] >> POSITION_BITS
                end = bisect_left(codes, (run + 1) << POSITION_BITS, at)
                number, field = divmod(run, len(FIELDS))
                if field != postings.LINK:
                    counts[field][first + places[number]] = end - at
                else:
                    targets = catalog.targets[places[number]]
                    for code in codes[at:end]:
                        if (target := targets[code & POSITION_MASK]) >= 0:
                            linked[first + target] = linked.get(first + target, 0) + 1
                at = end
        return counts

    def _add_term(self, term: str, weight: float) -> None:
        counts, scores, pages = self._counts(term), self._scores, self._pages
        summed: defaultdict[int, float] = defaultdict(float)
        for field, (boost, penalty, own) in SCORED.items():
            penalty *= IDENTIFIER_LENGTH_PENALTY if term.startswith("=") else 1
            own *= 2 * self._brevity * weight * self._rarity(len(counts[field]))
            floor, slope = 1 - penalty, penalty / self._usual[field]
            for page, count in counts[field].items():
                frequency = count / (floor + slope * pages[page].entry.lengths[field])
                summed[page] += boost * frequency
                if own:
                    scores[page] += own * frequency / (frequency + 1)
        worth = self.worth[term] = weight * self._rarity(len(summed)) ** RARITY_POWER
        worth *= SATURATION + 1
        for page, frequency in summed.items():
            scores[page] += worth * frequency / (frequency + SATURATION)

    def _add_class(self, guesses: list[str]) -> None:
        if term := next((guess for guess in guesses if guess in self._found), None):
            pages = self._counts(term)[postings.CLASS]
            bonus = class_weight(guesses, len(self._query.classes)) * self._rarity(len(pages))
            for page in pages:
                self._scores[page] += bonus

    def _favour_named_sources(self) -> None:
        """Take "cobra flags" to be about cobra, also on a page that never says so."""
        words = {word for token in self._query.tokens for word in token.words}
        for first, (name, catalog) in zip(self._firsts, self._sources, strict=True):
            leaf = re.sub(r"[./]v\d+$|@.*", "", name).rpartition("/")[2]
            own = set(words_of(leaf)) - {"go"}
            if len(self._sources) > 1 and own and own <= words:
                for page in self._scores.keys() & range(first, first + len(catalog.pages)):
                    self._scores[page] *= NAMED_SOURCE_FACTOR

    def _read_closely(self, number: int) -> Ranked:
        page = self._pages[number]
        start = page.number << PAGE_SHIFT
        end = start | postings.LINK << POSITION_BITS
        places: Places = {}
        for term in self.worth:
            codes = self._found[term].get(page.segment, ())
            if inside := codes[bisect_left(codes, start) : bisect_left(codes, end)]:
                places[term] = inside
        section, section_score = self._best_section(page, places)
        score = self._scores[number] + SECTION_WEIGHT * section_score + self._pair_score(places)
        score += PASSAGE_WEIGHT * self._passage_score(page, places)
        title = set(words_of(page.entry.title))
        if named := [self.worth[word] for word in sorted(title) if word in self.worth]:
            score += WHOLE_TITLE_WEIGHT * self._brevity * sum(named) * len(named) / len(title)
        elif HOUSEKEEPING.search(page.slug):
            score *= HOUSEKEEPING_FACTOR
        covered = sum(self.worth[term] for term in places) / (sum(self.worth.values()) or 1)
        score *= (0.1 + 0.9 * covered) ** COVERAGE_POWER
        source = bisect_right(self._firsts, number) - 1
        if _is_of_older_major(self._sources[source][0], page.slug):
            score *= OLDER_MAJOR_FACTOR
        inbound = self._sources[source][1].inbound[number - self._firsts[source]]
        return Ranked(score * (1 + INBOUND_WEIGHT * log1p(inbound)), source, page, section)

    def _pair_score(self, places: Places) -> float:
        score = 0.0
        for first, second in self._pairs:
            if first in places and second in places:
                pairs = {code + 1 for code in places[first]}.intersection(places[second])
                in_text = (postings.field_of(c) in (postings.PROSE, postings.CODE) for c in pairs)
                count = 3 * len(pairs) - 2 * sum(in_text)  # In a title or a heading, thrice.
                score += (
                    PAIR_WEIGHT * (self.worth[first] + self.worth[second]) * count / (count + 1.5)
                )
        return score

    def _passage_score(self, page: Listed, places: Places) -> float:
        """What the terms that meet within a sentence or so are worth, beyond the best of them."""
        start = page.number << PAGE_SHIFT | postings.CODE << POSITION_BITS  # Code is left out.
        end, half = start + POSITION_MASK, PASSAGE_WORDS // 2
        passages: dict[int, float] = {}
        for term in sorted(places, key=self.worth.__getitem__, reverse=True):
            halves = {code // half for code in places[term] if not start <= code < end}
            touched = halves.union([each + 1 for each in halves])
            met = {
                passage: passages[passage] + self.worth[term]
                for passage in touched & passages.keys()
            }
            passages.update(dict.fromkeys(touched, 0.0))
            passages.update(met)
        return max(passages.values(), default=0.0)

    def _best_section(self, page: Listed, places: Places) -> tuple[int, float]:
        """Return the section to show, and the highest score that any section has."""
        starts = page.entry.starts
        titled: defaultdict[int, float] = defaultdict(float)
        scores: defaultdict[int, float] = defaultdict(float)
        own: defaultdict[int, set[str]] = defaultdict(set)
        inherited: defaultdict[int, set[str]] = defaultdict(set)  # From the headings above.
        for term, codes in places.items():
            counts: defaultdict[int, float] = defaultdict(float)
            for field, weight in IN_SECTION.items():
                base = page.number << PAGE_SHIFT | field << POSITION_BITS
                low, high = bisect_left(codes, base), bisect_right(codes, base + POSITION_MASK)
                for code in codes[low:high]:
                    counts[bisect_right(starts, code - base) - 1] += weight
                if field == postings.HEADING:
                    for section in [*counts]:
                        titled[section] += self.worth[term]
                        for below in _subsections(page.entry.levels, section):
                            inherited[below].add(term)
            worth = 2 * self.worth[term]
            for section, count in counts.items():
                size = (starts[section + 1] - starts[section]) / USUAL_SECTION_WORDS
                scores[section] += worth * count / (count + 1.2 + 0.3 * size)
                own[section].add(term)
        for section, terms in own.items():
            gain = sum(self.worth[term] for term in inherited[section] - terms)
            scores[section] += PARENT_WEIGHT * gain
            titled[section] += gain
        if not scores:
            return page.entry.lead, 0.0

        def appeal(section: int) -> float:
            lateness = section / len(starts)  # A page introduces a thing before its details.
            return (scores[section] + titled[section]) * (1 - LATE_SECTION_PENALTY * lateness)

        return max(scores, key=appeal), max(scores.values())


def _subsections(levels: bytes, section: int) -> range:
    later = range(section + 1, len(levels))
    end = next((each for each in later if levels[each] <= levels[section]), len(levels))
    return range(section + 1, end)


def _is_of_older_major(module: str, slug: str) -> bool:
    """A module may ship the manuals of its earlier major versions, in folders such as docs/v1."""
    folder = re.search(r"(?:^|/)v(\d+)(?:\.[\dx]+)*/", slug)
    return folder is not None and int(folder[1]) < (split_major(module.partition("@")[0])[1] or 0)
