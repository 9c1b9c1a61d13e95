"""What the index holds for one symbol, and for one package."""

from __future__ import annotations

from itertools import pairwise

import msgspec

from godocent.base.model.declarations import Kind
from godocent.features.search.words import folded, trigrams

# A token in the full-text index is one of these marks, then a term.
NAME, PLACE, SUMMARY, BODY, WHOLE, TRIGRAM = "npsbwt"


class Entry(msgspec.Struct, frozen=True, array_like=True, gc=False, kw_only=True):
    """Terms are joined by spaces. Each share of use runs from 0 to 1 within its module."""

    name: str  # "Name" or "Type.Member".
    kind: Kind
    signature: str
    synopsis: str
    deprecated: bool
    promoted: bool  # True if it is declared on a type that cannot be named.
    words: tuple[tuple[str, ...], ...]  # Of the last name: each stem, then what it is glued from.
    owner: str
    summary: str  # The first sentence, less the name that starts it.
    body: str
    context: str  # What the docs of its type, or of the type that it makes, begin with.
    heard: str  # What guides, examples and the package's docs say where they name it.
    takes: str
    gives: str
    used: float
    shown: float
    owner_used: float

    def tokens(self, place: str) -> str:
        stems = [word[0] for word in self.words]
        whole = folded(self.name.rpartition(".")[2])
        name = {term for word in self.words for term in word}
        summary = set(self.summary.split())
        # Generated code has these by the ten thousand, and only their names tell them apart.
        is_bare = self.kind in ("const", "field") and not (self.synopsis or self.used)
        fields = {
            NAME: name.union(map("".join, pairwise(stems))),
            PLACE: {*(() if is_bare else place.split()), *self.owner.split()},
            SUMMARY: summary - name,
            BODY: set(f"{self.body} {self.context} {self.heard} {self.takes} {self.gives}".split())
            - summary
            - name,
            WHOLE: {whole},
            TRIGRAM: trigrams(whole),
        }
        return " ".join(mark + f" {mark}".join(terms) for mark, terms in fields.items() if terms)


class PackageEntry(msgspec.Struct, frozen=True, array_like=True, gc=False, kw_only=True):
    path: str
    stamp: str  # Changes with its files; empty in a module that cannot change.
    name: str = ""
    synopsis: str = ""
    availability: str = ""
    deprecated: bool = False
    size: int = 0  # Its symbols.
    place: str = ""  # The terms of its name and path.
    about: str = ""  # The terms of its synopsis.
    overview: str = ""  # The terms of the start of its docs.
    used: float = 0
    uses: tuple[str, ...] = ()  # For the project's own: the paths and "path.Name"s in its code.
