"""Finds modules in the text of go.mod and go.work, also on lines that are still being typed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from godocent.base.model.modfile import Requirement
from godocent.golang.modules import gomod, paths

Verb = Literal["require", "exclude", "replace", "with", "use"]

MAX_LINE_BYTES = 2000

_UNFINISHED = re.compile(
    rb"""\s*+(?:(?:require|exclude|replace)\b[\s(]*+)?(?:(?:(?!//).)*=>\s*+)?
    (?P<path>["`]?[\w.~/-]++["`]?)(?:[ \t]++["`]?(?P<version>[\w.+-]*+))?""",
    re.VERBOSE,
)


class Mention(NamedTuple):
    """A module or a folder. `start` and `end` are the byte offsets of its path."""

    verb: Verb  # "with" is the right side of a replace directive.
    path: str
    version: str
    start: int
    end: int
    version_start: int = 0
    version_end: int = 0

    @property
    def is_folder(self) -> bool:
        return self.verb == "use" or (self.verb == "with" and not self.version)


class VersionSlot(NamedTuple):
    module: str
    start: int
    end: int


class ModuleText:
    def __init__(self, text: bytes) -> None:
        self._text = text
        self._file = gomod.parse(text)
        self._starts = [0, *(each.end() for each in re.finditer(b"\n", text)), len(text) + 1]

    def mentions(self) -> Iterator[Mention]:
        return (self._mention(verb, entry) for verb, entry in self._entries())

    def requirements(self) -> Iterator[Requirement]:
        """Yield the require lines, but not those that the file itself replaces."""
        replaced = {(each.old.path, each.old.version) for each in self._file.replaces}
        for entry in self._file.requires:
            if not replaced & {(entry.path, ""), (entry.path, entry.version)}:
                at = self._mention("require", entry)
                yield Requirement(
                    entry.path, entry.version, entry.indirect, at.start, at.end, at.version_end
                )

    def problems(self) -> Iterator[tuple[int, int, str]]:
        """Yield the start, the end and the fault of each line that cannot be read."""
        for problem in self._file.problems:
            first = self._starts[min(problem.line, len(self._starts) - 2)]
            line = self._text[first:].partition(b"\n")[0].rstrip()
            yield first + len(line) - len(line.lstrip()), first + len(line), problem.message

    def at(self, offset: int) -> Mention | None:
        """Return the module whose path or version touches an offset."""
        line = self._text.count(b"\n", 0, offset)
        column = len(self._text[self._starts[line] : offset].decode(errors="replace"))
        if found := self._file.entry_at(line, column):
            return next(self._mention(verb, e) for verb, e in self._entries() if e is found)
        broken = any(problem.line == line for problem in self._file.problems)
        words = _unfinished(self._text, offset) if broken else None
        if words and words.start("path") <= offset <= words.end():
            return Mention("require", _module(words), "", *words.span("path"))
        return None

    def _entries(self) -> Iterator[tuple[Verb, gomod.Entry]]:
        file = self._file
        yield from (("require", each) for each in file.requires)
        yield from (("exclude", each) for each in file.excludes)
        yield from (("replace", each.old) for each in file.replaces)
        yield from (("with", each.new) for each in file.replaces)
        yield from (("use", each) for each in file.uses)

    def _mention(self, verb: Verb, entry: gomod.Entry) -> Mention:
        version = self._offsets(entry.version_span or entry.path_span)
        return Mention(verb, entry.path, entry.version, *self._offsets(entry.path_span), *version)

    def _offsets(self, span: gomod.Span) -> tuple[int, int]:
        number, *columns = span
        first = self._starts[number]
        line = self._text[first : self._starts[number + 1]].decode(errors="replace")
        start, end = (first + len(line[:column].encode()) for column in columns)
        return start, end


def version_slot(text: bytes, offset: int) -> VersionSlot | None:
    """Return the module whose version is being typed, and the whole word that is there so far."""
    before = _unfinished(text, offset, end=offset)
    if before is None or before["version"] is None or before.end() != offset:
        return None
    rest = re.match(rb"[\w.+-]*", text[offset : offset + MAX_LINE_BYTES])
    return VersionSlot(
        _module(before), before.start("version"), offset + (rest.end() if rest else 0)
    )


def _unfinished(text: bytes, offset: int, end: int | None = None) -> re.Match[bytes] | None:
    """Match the last module path on a line, and what there is of its version."""
    start = text.rfind(b"\n", 0, offset) + 1
    if end is None:
        end = newline if (newline := text.find(b"\n", offset)) >= 0 else len(text)
    words = _UNFINISHED.match(text, start, end) if end - start <= MAX_LINE_BYTES else None
    module = _module(words) if words else ""
    return words if not paths.import_path_fault(module) and paths.is_fetchable(module) else None


def _module(words: re.Match[bytes]) -> str:
    return words["path"].decode().strip('"`')
