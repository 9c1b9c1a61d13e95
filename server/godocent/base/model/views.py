"""The answers to the next question about a symbol, beside its documentation."""

from __future__ import annotations

from typing import Literal, get_args

import msgspec

from godocent.base.errors import InvalidInput
from godocent.base.model.declarations import Kind
from godocent.base.model.docs import Entry, Location, PackageDoc, SymbolDoc, TypeLink
from godocent.base.model.history import History

View = Literal["full", "brief", "signatures", "source", "relations", "history"]
VIEWS: tuple[View, ...] = get_args(View)


class Brief(msgspec.Struct, frozen=True):
    """A doc with no examples, usages or README, and its methods with no comments."""

    doc: PackageDoc | SymbolDoc
    examples: int = 0  # How many were left out.
    structs: tuple[SymbolDoc, ...] = ()  # The short option and result structs that it mentions.


class Signatures(msgspec.Struct, frozen=True):
    doc: PackageDoc | SymbolDoc
    entries: tuple[Entry, ...]


class Source(msgspec.Struct, frozen=True):
    doc: SymbolDoc
    code: str  # With its comment and body.


class Related(msgspec.Struct, frozen=True, kw_only=True):
    """One entry of a list of relations."""

    package: str
    package_name: str
    name: str  # "F", "T" or "T.M".
    kind: Kind
    signature: str
    location: Location | None = None
    pointer: bool = False  # True if only a pointer to the concrete type implements the interface.
    generic: bool = False  # True if it has type parameters.
    deprecated: bool = False
    type_links: tuple[TypeLink, ...] = ()  # In `signature`.

    @property
    def symbol(self) -> str:
        return f"{self.package}.{self.name}"

    @property
    def label(self) -> str:
        """The name as code writes it; with a star if only the pointer will do."""
        return f"{'*' * self.pointer}{self.package_name}.{self.name}"


class Relations(msgspec.Struct, frozen=True, kw_only=True):
    """How a type stands to what the project can import. Each list has the nearest first."""

    doc: SymbolDoc
    implementations: tuple[Related, ...] = ()  # The concrete types that implement it.
    implements: tuple[Related, ...] = ()  # The interfaces that it implements.
    producers: tuple[Related, ...] = ()
    consumers: tuple[Related, ...] = ()
    more: frozenset[str] = frozenset()  # The names of the lists that a limit cut short.
    gaps: tuple[str, ...] = ()  # Why the lists may lack something, as plain sentences.
    partial: bool = False  # True if asking again may give more.


class Nearest(msgspec.Struct, frozen=True):
    """The first implementations of an interface."""

    shown: tuple[Related, ...] = ()
    more: int = 0
    is_whole: bool = True  # False if there may be more than were counted.


Viewed = PackageDoc | SymbolDoc | Brief | Signatures | Source | Relations | History


def checked_view(view: str) -> str:
    if (name := view.strip().lower()) not in VIEWS:
        raise InvalidInput(f"there is no view {view[:80]!r}", f"Use {', '.join(VIEWS)}.")
    return name
