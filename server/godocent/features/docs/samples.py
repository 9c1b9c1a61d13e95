"""Resolves a piece of sample code against the version of the module that ships it."""

from __future__ import annotations

from tree_sitter import Node

from godocent.base.errors import InvalidInput
from godocent.base.model.check import Site
from godocent.base.model.declarations import Header, Span, SpanDecls
from godocent.base.model.origin import PackageSource
from godocent.golang.syntax.declarations import read_piece
from godocent.golang.syntax.outline import outline, read_header
from godocent.golang.types.packages import File, Package, PackageName, Symbol
from godocent.golang.types.snippets import Snippet
from godocent.golang.types.targets import entity_of
from godocent.golang.types.uses import Use, uses
from godocent.project.loader import Session

WHOLE_LINES = 25  # A sample up to this length is shown in full.
EXCERPT_LINES = 12
_HOLDERS = ("statement_list", "source_file")


def lines_using(session: Session, package: Package, symbol: Symbol | None, code: str) -> range:
    """Return the lines, from 0, that show the first use of a symbol, or of the whole package."""
    try:
        snippet = Snippet(code)
    except InvalidInput:  # Such as a block that shows Markdown.
        return range(0)
    implied = {} if snippet.is_file else {package.path: Site("", 1, 1, "")}
    text = snippet.as_file("main", implied)
    source = PackageSource("sample", package.source.module, "")
    importer = _Importer(session, package, text)
    file = Package(source, "main", [outline("sample.go", text)], importer).files[0]
    found = next((use for use in uses(file, lambda *_: None) if _names(use, package, symbol)), None)
    if found is None:
        return range(0)
    if (length := code.rstrip().count("\n") + 1) <= WHOLE_LINES:
        return range(length)
    first, last = (
        snippet.placed("", Site("", found.checker.fragment.line + row + 1, 1, "")).line
        for row in rows_around(found.name)
    )
    return range(first - 1, last)


def _names(use: Use, package: Package, symbol: Symbol | None) -> bool:
    if not use.whole:
        return False
    if symbol:
        is_namesake = use.checker.fragment.text(use.name) == symbol.decl.name
        named = entity_of(use.checker, use.name) if is_namesake else None
        place = symbol.file, symbol.decl.position
        return isinstance(named, Symbol) and (named.file, named.decl.position) == place
    named = entity_of(use.checker, use.operand) if use.operand else None
    is_qualified = isinstance(named, PackageName) and named.package is package
    return is_qualified and entity_of(use.checker, use.name) is not None


def rows_around(name: Node) -> tuple[int, int]:
    """Return the first and last row of a name's statement, with as many neighbours as fit."""
    statement = name
    while statement.parent and statement.parent.type not in _HOLDERS:
        statement = statement.parent
    first, last = statement.start_point[0], statement.end_point[0]
    if last - first >= WHOLE_LINES:
        return name.start_point[0], min(last, name.start_point[0] + EXCERPT_LINES - 1)
    before, after = statement.prev_named_sibling, statement.next_named_sibling
    if statement.parent and statement.parent.type == "source_file":
        return first, last
    while before and last - before.start_point[0] < EXCERPT_LINES // 2:
        first, before = before.start_point[0], before.prev_named_sibling
    while after and after.end_point[0] - first < EXCERPT_LINES:
        last = last if after.type == "comment" else after.end_point[0]
        after = after.next_named_sibling
    return first, last


class _Importer:
    """Gives a sample the packages of its own module alone, so that nothing is downloaded for it."""

    def __init__(self, session: Session, package: Package, text: bytes) -> None:
        self._session = session
        self._package = package
        self._text = text
        self._header = read_header(text)

    def header(self, file: File) -> Header:
        return self._header

    def piece(self, file: File, span: Span) -> SpanDecls:
        return read_piece(self._text[span.start : span.end], span.line)

    def source(self, file: File) -> bytes:
        return self._text

    def imported(self, importer: Package, path: str) -> Package | None:
        package, module = self._package, self._package.source.module
        if path == package.path:
            return package
        if not f"{path}/".startswith(f"{module.origin.module}/"):
            return None
        folder = path.removeprefix(module.origin.module).lstrip("/")
        if ".." in folder:
            return None
        return self._session.load(PackageSource(path, module, folder))
