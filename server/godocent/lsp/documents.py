"""The text of open files, and conversions between LSP positions and byte offsets."""

from __future__ import annotations

import os
from bisect import bisect_right
from itertools import accumulate

from lsprotocol import types
from pygls import uris

from godocent.base.model.editing import Cursor, Edit

_BOM = "\ufeff"


class Document:
    """One version of a file. Only CR and LF end a line, unlike in `str.splitlines`."""

    def __init__(self, uri: str, path: str, text: bytes, utf8: bool, version: int = 0) -> None:
        self.uri = uri
        self.path = path
        self.text = text
        self.utf8 = utf8  # Else columns count UTF-16 units.
        self.version = version
        self._starts: list[int] | None = None

    @property
    def is_go(self) -> bool:
        return self.path.lower().endswith(".go")

    @property
    def is_module_file(self) -> bool:
        return self.path.endswith((".mod", ".work"))

    def cursor(self, position: types.Position) -> Cursor:
        return Cursor(self.path, self.text, self.offset(position))

    def offset(self, position: types.Position) -> int:
        starts = self._line_starts()
        if position.line >= len(starts):
            return len(self.text)
        start = starts[position.line]
        end = starts[position.line + 1] if position.line + 1 < len(starts) else len(self.text)
        line = self.text[start:end].rstrip(b"\r\n")
        if self.utf8 or line.isascii():
            return start + min(position.character, len(line))
        units = line.decode("utf-8", "replace").encode("utf-16-le")[: 2 * position.character]
        return start + min(len(line), len(units.decode("utf-16-le", "ignore").encode()))

    def position(self, offset: int) -> types.Position:
        line = bisect_right(self._line_starts(), offset) - 1
        before = self.text[self._line_starts()[line] : offset]
        return types.Position(line, self.width(before.decode("utf-8", "replace")))

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def text_edit(self, edit: Edit) -> types.TextEdit:
        return types.TextEdit(self.range(edit.offset, edit.offset + edit.replaced), edit.text)

    def span(self, span: tuple[int, int, int]) -> types.Range:
        """Convert a line and two columns that count characters."""
        number, start, end = span
        first, last = (self.offset(types.Position(each, 0)) for each in (number, number + 1))
        line = self.text[first:last].decode("utf-8", "replace")
        return types.Range(*(types.Position(number, self.width(line[:at])) for at in (start, end)))

    def width(self, text: str) -> int:
        return len(text.encode()) if self.utf8 else len(text.encode("utf-16-le")) // 2

    def changed(self, change: types.TextDocumentContentChangeEvent, version: int) -> Document:
        text = encoded(change.text)
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = self.offset(change.range.start), self.offset(change.range.end)
            text = self.text[:start] + text + self.text[end:]
        return Document(self.uri, self.path, text, self.utf8, version)

    def _line_starts(self) -> list[int]:
        if self._starts is None:
            self._starts = [0, *accumulate(map(len, self.text.splitlines(keepends=True)))]
            if self.text and not self.text.endswith((b"\n", b"\r")):
                self._starts.pop()
        return self._starts


def encoded(text: str) -> bytes:
    # A lone surrogate becomes "?", which is as wide.
    return text.removeprefix(_BOM).encode("utf-8", "replace")


def path_of(uri: str) -> str | None:
    """Return the file that a URI names, or None for any other kind of URI."""
    path = uris.to_fs_path(uri) if uri.startswith("file:") else None
    return os.path.normpath(path) if path and "\0" not in path else None


def uri_of(path: str) -> str:
    return uris.from_fs_path(path) or path
