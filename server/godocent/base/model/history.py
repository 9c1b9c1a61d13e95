"""What became of a name over the versions of its module, and what to write in its place."""

from __future__ import annotations

from typing import Literal

import msgspec

from godocent.base.model.origin import Origin

EventKind = Literal["added", "changed", "deprecated", "removed"]
Evidence = Literal[
    "inline",  # A //go:fix inline directive.
    "notice",  # A "Deprecated:" paragraph.
    "moved",  # The same declaration in another package.
    "successor",  # The pinned module that took the place of an old import path.
    "renamed",  # The same declaration under a new name, or a name that lost its prefix.
    "nested",  # A member one level down.
    "method",  # A field that became a method.
    "guide",  # The module's upgrade guide or changelog.
    "namesake",  # The same name in another package, with no sign that it came from here.
    "spelling",
]


class Event(msgspec.Struct, frozen=True):
    version: str
    kind: EventKind
    detail: str = ""  # The declaration from then on, or the deprecation notice.
    # If versions that could not be read lie just before: the last one known to be without it.
    after: str = ""


class History(msgspec.Struct, frozen=True, kw_only=True):
    symbol: str  # An import path, "path.Name" or "path.Type.Member".
    origin: Origin
    since: str | None = None  # None if it is not certain, or if this version lacks the symbol.
    events: tuple[Event, ...] = ()  # Oldest first. Later versions than `origin` count too.
    complete: bool = False  # True if every version that was needed could be read.
    missing: tuple[str, ...] = ()  # Versions that were needed and could not be read.
    notes: tuple[str, ...] = ()  # Why it may be incomplete, as plain sentences.


class Replacement(msgspec.Struct, frozen=True, kw_only=True):
    """Something to write instead of a name. `symbol` exists in the build that was asked."""

    symbol: str  # "path.Name", "path.Type.Member" or an import path; "" if there is only advice.
    reason: str  # Plain sentences that name the evidence, with the quoted passage if there is one.
    evidence: Evidence
    short: str = ""  # The symbol as code names it: "styles.DefaultStyles".
    quote: str = ""  # The passage of a guide or notice, on one line.
    url: str = ""  # Of that passage.
    # For an edit: what takes the place of the name after the last dot, or of an import's path.
    # It is empty if no such edit is right.
    text: str = ""
    import_path: str = ""  # Set if the qualifier must change too,
    qualifier: str = ""  # to this name of that package.


class Advice(msgspec.Struct, frozen=True, kw_only=True):
    """What there is to say about a name that a version lacks."""

    exists_in: str | None = None  # The first later version that is known to have it.
    exact: bool = True  # False if versions before that one could not be read.
    last_in: str | None = None  # The last earlier version that is known to have it.
    replacements: tuple[Replacement, ...] = ()  # The best first, so spelling comes last.
    nearest: tuple[str, ...] = ()  # The names that are spelt much like it.
