"""The stretch of a section that says most about a query."""

from __future__ import annotations

from collections.abc import Mapping

from godocent.features.guides.terms import TOKEN, analyse

MAX_SNIPPET_CHARS = 300
LEAD_CHARS = 80
MAX_PLACES = 60
PROBE_CHARS = 4


def snippet(text: str, worth: Mapping[str, float]) -> str:
    if len(text) <= MAX_SNIPPET_CHARS:
        return text
    places = sorted(place for term in worth for place in _places(text, term))
    reach = MAX_SNIPPET_CHARS - LEAD_CHARS - 20
    best, start = 0.0, 0
    for number, (at, _) in enumerate(places):
        terms = {term for near, term in places[number : number + 30] if near < at + reach}
        if (score := round(sum(worth[term] for term in terms), 6)) > best:
            best, start = score, at
    if start <= LEAD_CHARS:
        start = 0
    elif (sentence := text.rfind(". ", start - LEAD_CHARS, start)) >= 0:
        start = sentence + 2
    else:
        start = text.find(" ", start - LEAD_CHARS // 2, start) + 1 or start
    shown = "…" * bool(start) + text[start : start + MAX_SNIPPET_CHARS + 1]
    if len(shown) <= MAX_SNIPPET_CHARS:
        return shown
    cut = shown.rfind(" ", MAX_SNIPPET_CHARS // 2, MAX_SNIPPET_CHARS)
    return shown[: cut if cut > 0 else MAX_SNIPPET_CHARS - 1] + "…"


def _places(text: str, term: str) -> list[tuple[int, str]]:
    """Find a term by its first letters, which spares stemming the whole section."""
    probe = term[1:] if term.startswith("=") else term.removesuffix("i")[:PROBE_CHARS] or term
    lower, at = text.lower(), -1
    found = []
    for _ in range(MAX_PLACES):
        if (at := lower.find(probe, at + 1)) < 0:
            break
        word = TOKEN.match(text, at)
        inside = text[at - 1 : at].islower() and text[at : at + 1].islower()
        if word and not inside and (probe == term[1:] or term in sum(analyse(word[0]), ())):
            found.append((at, term))
    return found
