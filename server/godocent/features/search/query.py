"""Reads a query: its words, what else each may be called, and the name that it may be."""

from __future__ import annotations

import re
from itertools import combinations, pairwise
from typing import NamedTuple

from godocent.base.english import FRAMING, humps, stem
from godocent.base.errors import InvalidInput
from godocent.base.model.search import MAX_RESULTS
from godocent.features.search.paraphrases import VAGUE, meant_by
from godocent.features.search.thesaurus import PHRASES, SPELLING, VERBS, kin, related
from godocent.features.search.words import RUN, STOP_TERMS, folded, unglued

MAX_QUERY_CHARS = 1000
MAX_WORDS = 16
FILLER, FRAME = 0.15, 0.5
PART, KIN = 0.5, 0.7
PARAPHRASE, IDIOM = 0.5, 0.69  # What a term counts for if one word may mean it, or two together.
ASIDE = 0.8  # What a word counts for in a clause that gives only the circumstances.

_CONJUNCTIONS = (
    "after",
    "because",
    "before",
    "but",
    "instead",
    "since",
    "so",
    "until",
    "when",
    "while",
)
_PARTICLES = frozenset(map(stem, ("again", "away", "back", "down", "off", "on", "out", "up")))
_DECORATION = re.compile(r"^func\s+|\([^()]*\)$|\[[^\]]*\]|[`\"'()*&]")
_IDENTIFIER = re.compile(r"[\w./:#~-]+")
_OPENING = re.compile(
    r"(?i)^(?:how (?:do|can|to|would|should)(?: (?:i|you|we|one))?|i (?:want|need) to"
    r"|(?:(?:which|what|a) )?(?:function|func|method|way) (?:to|that|for)|what(?: is|'s))\s+"
)
_NEGATION = re.compile(r"(?i)\b(?:\w+n['’]t|cannot)\b")
_TEST = re.compile(
    r"(?i)(?:(?:check|test|see|tell|determine|report|detect|verify)s? (?:if|whether|that|for)"
    r"|is|are|does|do|has|was|whether)\s"
)
_CODE_LIKE = re.compile(r"[a-z][A-Z]|\w\.[A-Za-z]|^[A-Z][a-z]")


class Word(NamedTuple):
    written: str  # In lower case.
    term: str
    forms: dict[str, float]  # The terms that count for it, itself included, and how much.
    weight: float  # Before its rarity is known.
    is_goal: bool  # True after "to" or "as": it may say what a function gives.

    @property
    def is_filler(self) -> bool:
        """Such as "is" or "to", which count in names only."""
        return self.term in STOP_TERMS


class Name(NamedTuple):
    """A query such as `http.Client.Do`, folded to lower case but for `written`."""

    qualifiers: tuple[str, ...]
    path: str  # All before the first dot that follows the last slash.
    last: str
    written: str


class Query(NamedTuple):
    words: list[Word]
    name: Name | None
    compact: str  # All its letters and digits.
    is_action: bool  # True if it starts with a verb.
    is_test: bool  # True if it asks for a yes or a no.
    text: str = ""

    @property
    def runs(self) -> list[str]:
        """Its words as written, in lower case and not split at their humps."""
        return self.text.lower().replace(":", " ").replace(",", " ").replace("'s", "").split()


def check_query(text: str, limit: int, *, may_be_empty: bool = False) -> None:
    if len(text) > MAX_QUERY_CHARS:
        raise InvalidInput(f"the query is longer than {MAX_QUERY_CHARS} characters")
    if not (text.strip() or may_be_empty):
        raise InvalidInput("the query is empty", "Give a few words, or a name.")
    if not 1 <= limit <= MAX_RESULTS:
        raise InvalidInput(f"the limit is {limit}", f"Give 1 to {MAX_RESULTS}.")


def parse(text: str) -> Query:
    text = text.encode(errors="replace").decode().replace("\ufeff", "").strip()
    name = _name(text)
    if name:
        text = " ".join([*name.qualifiers, name.written])
    else:
        text = _OPENING.sub("", _NEGATION.sub(" not", text)) or text
    words = _words(text, is_name=bool(name))
    is_action = bool(words) and words[0].written in VERBS
    return Query(words, name, folded(text), is_action, bool(_TEST.match(text)), text)


def _name(text: str) -> Name | None:
    bare = _DECORATION.sub("", text)
    parts = bare.split()
    if len(parts) == 2 and _CODE_LIKE.search(parts[1]) and not _CODE_LIKE.search(parts[0][1:]):
        bare = ".".join(parts)  # As `go doc` takes it.
    if not _IDENTIFIER.fullmatch(bare) or not folded(bare):
        return None
    folder, slash, rest = bare.strip("./").rpartition("/")
    *qualifiers, last = [each for each in re.split(r"[.:#]", rest) if folded(each)] or [bare]
    path = (folder + slash + qualifiers[0]).lower() if qualifiers else ""
    if slash and (not qualifiers or re.fullmatch(r"v\d+", qualifiers[0])):
        qualifiers[:1] = [folder.rpartition("/")[2]]
    qualifiers = [each for each in qualifiers if not re.fullmatch(r"v\d+", each)]
    return Name(tuple(map(folded, qualifiers[-2:])), path, folded(last), last)


def _words(text: str, is_name: bool) -> list[Word]:
    runs = RUN.findall(text)
    written = [hump.lower() for run in runs for hump in humps(run)]
    terms = list(map(stem, written))
    words: dict[str, Word] = {}
    is_goal = is_aside = False
    for word, term in zip(written, terms, strict=True):
        is_aside = is_aside or (word in _CONJUNCTIONS and len(words) > 1 and not is_name)
        if term not in words and len(words) < MAX_WORDS:
            is_frame = (term in FRAMING or term in VAGUE or word.isdigit()) and not is_name
            weight = FILLER if term in STOP_TERMS else FRAME if is_frame else 1
            words[term] = Word(
                word, term, _forms(word, term, is_name), weight * ASIDE**is_aside, is_goal
            )
        is_goal = word in ("to", "into", "as") or (is_goal and word not in ("from", "with", "of"))
    for pair, raw in zip(pairwise(terms), pairwise(written), strict=True):
        joined = {"".join(pair): SPELLING, stem("".join(raw)): SPELLING}
        if pair in PHRASES:
            joined |= _related(PHRASES[pair], is_name) | {PHRASES[pair]: 1.0}
        for term in pair:
            if term in words and (term not in STOP_TERMS or is_name):
                forms = words[term].forms
                forms.update({each: w for each, w in joined.items() if w > forms.get(each, 0)})
    if not is_name:
        _paraphrase(words, terms)
    return list(words.values())


def _paraphrase(words: dict[str, Word], terms: list[str]) -> None:
    """Add what docs may say for a word or a phrase. A particle may stand apart: "turn it off"."""
    terms = [term for term in terms if term in words][: 2 * MAX_WORDS]
    apart = (pair for pair in combinations(terms, 2) if pair[1] in _PARTICLES)
    for phrase in (*zip(terms), *pairwise(terms), *apart):
        weight = IDIOM if len(phrase) > 1 else PARAPHRASE
        for said in meant_by(phrase):
            for word in map(words.__getitem__, phrase):
                if not word.is_filler:
                    word.forms[said] = max(weight, word.forms.get(said, 0))


def _forms(word: str, term: str, is_name: bool) -> dict[str, float]:
    if term in STOP_TERMS:
        return {term: 1.0}
    forms = dict.fromkeys(map(stem, unglued(word)), PART) | dict.fromkeys(sorted(kin(term)), KIN)
    if len(word) > 6 and word.startswith(("un", "re", "de")):
        forms.setdefault(stem(word[2:]), PART)
    return forms | _related(term, is_name) | {term: 1.0}


def _related(term: str, is_name: bool) -> dict[str, float]:
    """A sentence has paraphrases in place of synonyms."""
    return {each: w for each, w in related(term).items() if is_name or w == SPELLING}
