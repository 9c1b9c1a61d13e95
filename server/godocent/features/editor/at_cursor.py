"""What the cursor points at: a name, an import path, or a doc link in a comment."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from godocent.base.model.comment import DocLink, Paragraph
from godocent.features.docs import lookup
from godocent.features.docs.lookup import Found
from godocent.features.docs.symbols import FileLinks
from godocent.golang.syntax import comments
from godocent.golang.syntax.comment_links import link_at
from godocent.golang.syntax.cursor import node_at
from godocent.golang.syntax.lexical import decode
from godocent.golang.types.binding import builtin_symbol
from godocent.golang.types.expressions import SELECTORS, Checker
from godocent.golang.types.packages import Entity, File, Package, PackageName, Predeclared
from godocent.golang.types.targets import NAME_NODES, checker_at, entity_of
from godocent.project.loader import Session

Subject = Found | Package


class Pointed(NamedTuple):
    start: int
    end: int
    subject: Subject | None  # None if there is a name here, but its meaning is unknown.


def pointed_at(session: Session, file: File, offset: int) -> Pointed | None:
    for spec in file.header.imports:
        if spec.start <= offset < spec.end:
            return Pointed(spec.start, spec.end, file.imported(spec).package)
    checker = checker_at(file, offset)
    node = node_at(checker.fragment, offset)
    if node and node.type == "comment":
        return _doc_link(session, file, offset)
    if node is None or node.type not in NAME_NODES:
        node = node_at(checker.fragment, offset - 1)  # The cursor may be just after a name.
    if node is None or node.type not in NAME_NODES:
        return None
    subject = subject_of(entity_of(checker, node), file) or _elsewhere(session, checker, node)
    base = checker.fragment.offset
    return Pointed(base + node.start_byte, base + node.end_byte, subject)


def subject_of(entity: Entity | None, file: File) -> Subject | None:
    if isinstance(entity, PackageName):
        return entity.package
    symbol = builtin_symbol(entity.name, file) if isinstance(entity, Predeclared) else entity
    return (
        Found(symbol.package, symbol.name, symbol, symbol.package.availability) if symbol else None
    )


def _elsewhere(session: Session, checker: Checker, name: Node) -> Found | None:
    """Find `pkg.Name` among the files for other platforms."""
    selector = name.parent
    if selector is None or selector.type not in SELECTORS:
        return None
    left = selector.child_by_field_name(SELECTORS[selector.type][0])
    qualifier = checker.evaluate(left).entity if left != name else None
    if not isinstance(qualifier, PackageName) or qualifier.package is None:
        return None
    return lookup.on_other_platforms(session, qualifier.package, checker.fragment.text(name))


class _ExactLinks(FileLinks):
    """May load the file's imports, to know a package whose name differs from its path."""

    def package(self, name: str) -> str | None:
        imported = self.file.import_named(name)
        return imported.path if imported else super().package(name)


def _doc_link(session: Session, file: File, offset: int) -> Pointed | None:
    source = file.source
    line_start = source.rfind(b"\n", 0, offset) + 1
    line = decode(source[line_start : source.find(b"\n", offset) % (len(source) + 1)])
    candidate = link_at(line, len(decode(source[line_start:offset])))
    if candidate is None:
        return None
    start, end, text = candidate
    first, last = (line_start + len(line[:each].encode()) for each in (start, end))
    if not first <= offset <= last:
        return None
    match comments.parse(f"[{text}]", _ExactLinks(session, file)):
        case (Paragraph((DocLink(_, path, name),)),):
            package = session.imported(file.package, path) if path else file.package
            subject = lookup.find_exactly(session, package, name) if package and name else package
            return Pointed(first, last, subject)
    return None
