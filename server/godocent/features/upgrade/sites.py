"""A project's file, seen with the old version and with the new."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property

from tree_sitter import Node

from godocent.base.model.changes import Change, ChangeKind, Impact, Site
from godocent.base.model.declarations import Span
from godocent.golang.syntax.cursor import fragment_around
from godocent.golang.syntax.lexical import decode
from godocent.golang.types.expressions import Checker
from godocent.golang.types.packages import File

MAX_CODE_CHARS = 160


class FileView:
    """A file in both builds, and what was found in it."""

    def __init__(self, file: File, future: Callable[[], File]) -> None:
        self.file = file
        self.source = file.source
        self.impact: dict[tuple[int, str, str], Impact] = {}
        self.unresolved: dict[int, Site] = {}
        self._future = future

    @cached_property
    def future(self) -> File:
        return self._future()

    def report(
        self,
        row: int,
        symbol: str,
        detail: str,
        *,
        kind: ChangeKind = "changed",
        breaking: bool = True,
        cause: str = "",
    ) -> None:
        """Record a line, which counts from 0 here, once for each symbol and kind of change."""
        found = Impact(
            file=self.file.path,
            line=row + 1,
            code=self._code(row),
            symbol=symbol,
            kind=kind,
            breaking=breaking,
            detail=detail,
            cause=cause,
        )
        known = self.impact.get((row, symbol, kind))
        if known is None or breaking > known.breaking:
            self.impact[row, symbol, kind] = found

    def report_change(self, row: int, change: Change, detail: str = "") -> None:
        self.report(
            row, change.symbol, detail or change.detail, kind=change.kind, breaking=change.breaking
        )

    def report_unresolved(self, row: int) -> None:
        self.unresolved[row] = Site(file=self.file.path, line=row + 1, code=self._code(row))

    def _code(self, row: int) -> str:
        line = self._lines[row].strip() if row < len(self._lines) else b""
        return decode(line[: 4 * MAX_CODE_CHARS])[:MAX_CODE_CHARS]

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.source.split(b"\n")


class SpanView:
    """Both checkers work on one syntax tree, so a node can be asked about in either build."""

    def __init__(self, view: FileView, span: Span) -> None:
        self.view = view
        self.fragment = fragment_around(view.source, span, None)
        self.now = Checker(self.fragment, view.file)

    @cached_property
    def then(self) -> Checker:
        return Checker(self.fragment, self.view.future)

    def row(self, node: Node) -> int:
        return self.fragment.line + node.start_point[0]

    def last_row(self, node: Node) -> int:
        return self.fragment.line + node.end_point[0]


def descendants(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.named_children)
