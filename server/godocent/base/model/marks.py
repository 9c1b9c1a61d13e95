"""What an editor marks in a file, and what it offers to do about it. Offsets count bytes."""

from __future__ import annotations

from typing import Literal

import msgspec
from msgspec.structs import replace

from godocent.base.model.check import Finding, Kind
from godocent.base.model.editing import Edit

MarkKind = (
    Kind
    | Literal[
        "unimported",  # The name of a package that the file does not import.
        "unrequired",  # An import that go.mod has no module for.
        "unchecked",  # An import or a requirement whose source cannot be had.
        "no_version",  # In go.mod: a version that the proxy denies having.
        "syntax",  # In go.mod: a line that cannot be read.
    ]
)


class Mark(msgspec.Struct, frozen=True):
    start: int
    end: int
    kind: MarkKind
    message: str
    finding: Finding | None = None
    choices: tuple[str, ...] = ()  # The import paths, or the versions, that would mend it.


class Marks(msgspec.Struct, frozen=True):
    """The marks of one text."""

    text: bytes
    marks: tuple[Mark, ...]
    half_typed: bool = False  # True from an edit that breaks the syntax until it is whole again.

    def carried_to(self, text: bytes) -> tuple[Mark, ...]:
        """Return the marks on the lines that a newer text still has, at their new places."""
        start, old_end, new_end = changed_lines(self.text, text)
        shift = new_end - old_end
        below = (each for each in self.marks if each.start >= old_end)
        return (
            *(each for each in self.marks if each.end <= start),
            *(replace(each, start=each.start + shift, end=each.end + shift) for each in below),
        )

    def apart_from_line(self, start: int) -> tuple[Mark, ...]:
        end = self.text.find(b"\n", start) % (len(self.text) + 1)
        return tuple(each for each in self.marks if not start <= each.start <= end)


class Fix(msgspec.Struct, frozen=True, kw_only=True):
    """One thing to do about a mark: edit the file, open a page, or run `go get`."""

    mark: Mark
    title: str
    edits: tuple[Edit, ...] = ()
    page: tuple[str, ...] = ()  # The page's kind, then its parts.
    get: tuple[str, ...] = ()
    certain: bool = False  # True if it is the one evident remedy.


def changed_lines(old: bytes, new: bytes) -> tuple[int, int, int]:
    """Return where the lines that differ start, and where they end in each text."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    head = _shared(before, after)
    tail = _shared(before[head:][::-1], after[head:][::-1])
    rest = sum(map(len, before[len(before) - tail :]))
    return sum(map(len, before[:head])), len(old) - rest, len(new) - rest


def _shared(one: list[bytes], other: list[bytes]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))
