"""What the index holds for one symbol, and for one package."""

from __future__ import annotations

from itertools import pairwise

import msgspec

from godocent.base.model.declarations import Kind

# A package's token in the full-text index is one of these marks, then a term or part of a name.
NAME, BODY, WHOLE, TRIGRAM = "nbwt"
# Where a symbol has a term, as the bits of one byte.
IN_NAME, IN_OWNER, IN_SUMMARY, IN_BODY, IN_CONTEXT, IN_HEARD, IN_NEARBY, IN_CODE = (
    1 << bit for bit in range(8)
)
PROMINENT = IN_NAME | IN_OWNER | IN_SUMMARY


class Entry(msgspec.Struct, frozen=True, array_like=True, gc=False, kw_only=True):
    """Terms are joined by spaces. Each share of use runs from 0 to 1 within its module."""

    name: str  # "Name", "Type.Member" or "Type.Field.Field".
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
    heard: str  # What guides, examples and other docs say where they name it.
    takes: str
    gives: str
    used: float
    shown: float
    owner_used: float
    nearby: str = ""  # The names of tests and the comments beside its uses; its options' fields.
    code: str = ""  # The comments and messages in its body.
    generated: bool = False  # True if it is one of thousands, and was only skimmed.
    purposes: str = ""  # In the standard library, the tasks that it is for.
    needs_cgo: bool = False  # True only where cgo is off.

    def tokens(self, place: str) -> dict[str, int]:
        """Return where it has each term. Those of its package's `place` count in names only."""
        found: dict[str, int] = {}
        known = found.get
        for bit, text in (
            (IN_OWNER, self.owner),
            (IN_SUMMARY, self.summary),
            (IN_BODY, self.body),
            (IN_BODY, self.takes),
            (IN_BODY, self.gives),
            (IN_CONTEXT, self.context),
            (IN_HEARD, self.heard),
            (IN_NEARBY, self.nearby),
            (IN_CODE, self.code),
            (IN_SUMMARY | IN_HEARD, self.purposes),
        ):
            if text:
                for term in text.split():
                    found[term] = known(term, 0) | bit
        for term in place.split():
            found.pop(term, 0)
        for word in self.words:
            for term in word:
                found[term] = known(term, 0) | IN_NAME
        if not self.generated:
            for first, second in pairwise(self.words):
                found[first[0] + second[0]] = IN_NAME
        return found


class PackageEntry(msgspec.Struct, frozen=True, array_like=True, gc=False, kw_only=True):
    path: str
    stamp: str  # Changes with its files, the platform and the code that reads it.
    name: str = ""
    synopsis: str = ""
    availability: str = ""
    deprecated: bool = False
    size: int = 0  # Its symbols.
    place: str = ""  # The terms of its name and path.
    about: str = ""  # The terms of its synopsis.
    overview: str = ""  # The terms of the start of its docs.
    used: float = 0
    uses: tuple[str, ...] = ()  # The project's own: its imports, "path.Name"s and ".Member"s.
    generated: bool = False  # True if most of its symbols were only skimmed.
    pitch: str = ""  # The terms of the start of its module's README.
