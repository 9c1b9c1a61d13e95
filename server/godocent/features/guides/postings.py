"""What the index holds for a few pages, and how an occurrence of a term is packed."""

from __future__ import annotations

import msgspec

# An occurrence is one 32-bit number: the page within its segment, a field, a position.
POSITION_BITS = 22
PAGE_SHIFT = POSITION_BITS + 3
POSITION_MASK = (1 << POSITION_BITS) - 1
SEGMENT_PAGES = 1 << (32 - PAGE_SHIFT)

# Headings, prose and code share one run of positions, which tells the section.
# In LINK, the text of links to other pages, the position is the number of the link.
TITLE, DESCRIPTION, HEADING, PROSE, CODE, CLASS, PATH, LINK = FIELDS = range(8)
RUNNING_FIELDS = (HEADING, PROSE, CODE)


def field_of(occurrence: int) -> int:
    return (occurrence >> POSITION_BITS) % len(FIELDS)


class Entry(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One page of a segment."""

    name: str
    slug: str
    title: str = ""
    description: str = ""
    lengths: tuple[int, ...] = (0,) * len(FIELDS)  # Words in each field.
    starts: tuple[int, ...] = ()  # The position at which each section starts, then the end.
    lead: int = 0  # The first section with prose.
    links: tuple[str, ...] = ()
    outline: tuple[str, ...] = ()  # The first few headings.
    classes: tuple[str, ...] = ()  # The first few rows of its API table.
    problem: str = ""  # Why the page could not be read; it then has nothing else.
    levels: bytes = b""  # Of each section's heading.


class Excerpt(msgspec.Struct, frozen=True, array_like=True):
    """A section as plain text, for snippets."""

    title: str
    anchor: str
    text: str


class Segment(msgspec.Struct, frozen=True):
    entries: list[Entry]
    postings: dict[str, bytes]  # Sorted occurrences.
    excerpts: list[tuple[int, int, bytes]]  # Page, section, encoded Excerpt.
