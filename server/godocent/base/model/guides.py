"""Guides: prose documentation in Markdown, from modules, folders and git repositories."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import msgspec

from godocent.base.errors import NotFound
from godocent.base.model.origin import Origin

USUAL_RESULTS = 8
MAX_RESULTS = 50

SourceKind = Literal["module", "folder", "git"]


class GuideSource(msgspec.Struct, frozen=True, kw_only=True):
    name: str  # What the `source` argument takes: a module path, a preset or an added name.
    kind: SourceKind
    location: str = ""  # The folder, or the git URL less its credentials.
    revision: str | None = None  # A module version or a commit; None for files outside git.
    license: str | None = None
    origin: Origin | None = None  # For a module.
    notes: tuple[str, ...] = ()  # Caveats for the reader, as plain sentences.


class Problem(msgspec.Struct, frozen=True, kw_only=True):
    """A source or a page that an answer had to leave out."""

    source: str
    slug: str | None = None  # None if it is the whole source.
    reason: str


class PageSummary(msgspec.Struct, frozen=True, kw_only=True):
    slug: str
    title: str
    description: str
    section: str  # The top folder; empty at the root.


class GuideHit(msgspec.Struct, frozen=True, kw_only=True):
    source: GuideSource
    page: PageSummary
    url: str
    score: float  # Comparable within one search only.
    heading: str  # Of the section that the snippet is from; empty above the first.
    snippet: str  # Plain text.
    outline: tuple[str, ...]  # The page's first headings.
    classes: tuple[str, ...]  # The first rows of its API table.


class GuideSearch(msgspec.Struct, frozen=True, kw_only=True):
    hits: tuple[GuideHit, ...]
    sources: tuple[GuideSource, ...]  # Those that were searched.
    pages: int  # How many they have.
    problems: tuple[Problem, ...]


class Heading(msgspec.Struct, frozen=True, kw_only=True):
    title: str
    level: int
    anchor: str


class Guide(msgspec.Struct, frozen=True, kw_only=True):
    source: GuideSource
    page: PageSummary
    url: str
    path: str  # A file that an editor can open.
    heading: Heading | None  # Set if `content` is only that part of the page.
    content: str  # Markdown with no HTML.
    headings: tuple[Heading, ...]  # Those in `content`.
    rows: tuple[tuple[str, str], ...]  # Of API tables: a class and its styles.


class PageList(msgspec.Struct, frozen=True, kw_only=True):
    source: GuideSource
    pages: tuple[PageSummary, ...]
    total: int  # In the whole source, whatever the section.
    problems: tuple[Problem, ...]


class SourceList(msgspec.Struct, frozen=True, kw_only=True):
    sources: tuple[GuideSource, ...]
    problems: tuple[Problem, ...]


def path_slug(name: str) -> str:
    """The path less its extension and a final `/index`."""
    stem = name.rpartition(".")[0]
    return stem[: -len("/index")] if stem.lower().endswith("/index") else stem


class UnknownPage(NotFound):
    """A page that a source does not have, with those that come closest."""

    def __init__(self, source: str, slug: str, closest: Sequence[PageSummary]) -> None:
        slugs = ", ".join(page.slug for page in closest)
        hint = f"Closest matches: {slugs}." if slugs else "List or search its guides."
        super().__init__(f"{source} has no guide {slug!r}", hint)
        self.closest = tuple(closest)
