"""What can be typed at the cursor. Only the text before it is read, so half-typed code works."""

from __future__ import annotations

import re
from collections.abc import Iterable

from tree_sitter import Node

from godocent.base.model.declarations import InterfaceOf, StructOf, is_exported
from godocent.base.model.editing import Candidate, CandidateKind, Edit
from godocent.features.docs.declarations import one_line
from godocent.features.docs.symbols import deprecation_of
from godocent.features.editor.imports import import_edit, importable
from godocent.golang.syntax.cursor import fragment_before, node_at, span_at
from godocent.golang.syntax.lexical import decode
from godocent.golang.syntax.outline import read_header
from godocent.golang.syntax.parser import operands
from godocent.golang.syntax.repair import unfinished_token
from godocent.golang.types.expressions import SELECTORS, Checker
from godocent.golang.types.members import all_members
from godocent.golang.types.packages import (
    PREDECLARED,
    PREDECLARED_FUNCTIONS,
    PREDECLARED_TYPES,
    Entity,
    File,
    Package,
    PackageName,
    Predeclared,
    Symbol,
    likely_names,
)
from godocent.golang.types.targets import literal_of_key
from godocent.project.loader import Session

MAX_CANDIDATES = 400
# In a package this large, each name may cost a parse, so fewer are offered until more is typed.
LARGE_PACKAGE_SPANS = 400
MAX_FROM_LARGE_PACKAGE = 40
MAX_UNIMPORTED = 30
_SHAPES: dict[type, CandidateKind] = {StructOf: "struct", InterfaceOf: "interface"}
_NAME_BEFORE = re.compile(rb"[\w\x80-\xff]*\Z")


class Completer:
    """Collects the candidates for one cursor, with what each of them names."""

    def __init__(self, session: Session, file: File, offset: int) -> None:
        self.session = session
        self.file = file
        self.candidates: list[Candidate] = []
        self.entities: list[Entity] = []
        self.partial = False
        self.in_import = False
        self.start = offset
        self._labels: set[str] = set()
        self._typed = ""
        self._collect(offset)

    def _collect(self, offset: int) -> None:
        source, span = self.file.source, span_at(self.file.outline.spans, offset)
        if token := unfinished_token(source[span.start : offset]):
            specs = read_header(source[:offset] + b'"').imports
            if token.startswith(b'"') and specs and specs[-1].end == offset + 1:
                self.start = offset - len(token) + 1
                self.in_import = True
                self._import_paths(decode(token[1:]))
            return
        before = _NAME_BEFORE.search(source, max(0, offset - 200), offset)
        self.start = before.start() if before else offset
        self._typed = decode(source[self.start : offset])
        if self._typed[:1].isdigit():
            return
        # A stand-in name, because what is typed so far may be empty or a keyword.
        fragment = fragment_before(source, span, self.start, b"x_")
        node = node_at(fragment, self.start)
        parent = node.parent if node else None
        if node is None or parent is None:
            return
        checker = Checker(fragment, self.file)
        if parent.type in SELECTORS and parent.start_byte < node.start_byte:
            self._after_dot(checker, parent.child_by_field_name(SELECTORS[parent.type][0]))
        elif not source.endswith(b".", 0, self.start) or source.endswith(b"...", 0, self.start):
            self._literal_keys(checker, node)
            if self._typed or not self.candidates:
                self._names_in_scope(checker, node)

    def _after_dot(self, checker: Checker, left: Node | None) -> None:
        operand = checker.evaluate(left)
        if isinstance(operand.entity, PackageName):
            if operand.entity.package:
                self._package_members(operand.entity.package)
        elif operand.entity is None and left and left.type.endswith("identifier"):
            self._unimported_members(checker.fragment.text(left))
        else:
            members = all_members(operand.type, checker.viewer).found
            members.sort(key=lambda each: (each.depth, each.symbol.decl.name))
            for symbol, _, _ in members:
                if symbol.decl.kind == "method" or not operand.is_type:
                    self._add_symbol(symbol)

    def _package_members(self, package: Package, edit: Edit | None = None) -> None:
        own = package is self.file.package
        names = self._best(
            name
            for name in package.possible_names()
            if name.isidentifier() and (is_exported(name) or (own and name not in ("_", "init")))
        )
        limit = (
            MAX_FROM_LARGE_PACKAGE if package.span_count > LARGE_PACKAGE_SPANS else MAX_CANDIDATES
        )
        self.partial |= len(names) > limit
        for symbol in filter(None, map(package.lookup, names[:limit])):
            self._add_symbol(symbol, edit=edit)

    def _unimported_members(self, qualifier: str) -> None:
        paths = [p for p in importable(self.session, self.file) if qualifier in likely_names(p)[:2]]
        for path in paths[:MAX_UNIMPORTED]:
            package = self.session.imported(self.file.package, path)
            if package and package.name == qualifier:
                self._labels.clear()  # math/rand and crypto/rand each offer their own Int.
                self._package_members(package, import_edit(self.file, path))

    def _literal_keys(self, checker: Checker, node: Node) -> None:
        element = node.parent
        body = element.parent if element and element.type == "literal_element" else None
        body = literal_of_key(node) or body
        if body is None or body.type != "literal_value":
            return
        keys = (each.child_by_field_name("key") for each in operands(body))
        used = {checker.fragment.text(key) for key in keys if key}
        for field in checker.literal_fields(body) or ():
            name = field.decl.name
            if name not in used and (is_exported(name) or field.package.path == checker.viewer):
                self._add_symbol(field, suffix=": ")

    def _names_in_scope(self, checker: Checker, node: Node) -> None:
        for local in checker.scope_at(node).visible():
            self._add_symbol(local)
        for spec in self.file.header.imports:
            if spec.alias == "." and (dotted := self.file.imported(spec).package):
                self._package_members(dotted)
            elif (
                spec.alias != "_"
                and self._rank(spec.alias or likely_names(spec.path)[0]) is not None
            ):
                found = self.file.imported(spec)
                if name := spec.alias or (found.package and found.package.name):
                    self._add(Candidate(name, "package", f'"{spec.path}"'), found)
        self._package_members(self.file.package)
        for name in sorted(PREDECLARED):
            other: CandidateKind = "func" if name in PREDECLARED_FUNCTIONS else "const"
            kind = "type" if name in PREDECLARED_TYPES else other
            self._add(Candidate(name, kind), Predeclared(name))
        self.partial = True  # Packages that are not imported yet come up as letters are typed.
        if self._typed:
            self._unimported_packages()

    def _unimported_packages(self) -> None:
        taken = set(self._labels)
        paths = [
            path
            for path in importable(self.session, self.file)
            if self._typed in path and likely_names(path)[0].startswith(self._typed)
        ]
        for path in sorted(paths, key=lambda path: len(likely_names(path)[0]))[:MAX_UNIMPORTED]:
            name = likely_names(path)[0]
            if name not in taken:
                self._labels.discard(name)
                edit = import_edit(self.file, path)
                candidate = Candidate(name, "package", f'import "{path}"', import_edit=edit)
                self._add(candidate, PackageName(path, None))

    def _import_paths(self, typed: str) -> None:
        present = {spec.path for spec in self.file.header.imports} - {typed}
        paths = [p for p in importable(self.session, self.file) if typed in p and p not in present]
        paths.sort(key=lambda path: (not path.startswith(typed), path.count("/"), path))
        self.partial = len(paths) > MAX_CANDIDATES
        for path in paths[:MAX_CANDIDATES]:
            self._add(Candidate(path, "package"), PackageName(path, None))

    def _add_symbol(self, symbol: Symbol, suffix: str = "", edit: Edit | None = None) -> None:
        decl = symbol.decl
        if self._rank(decl.name) is None:
            return
        detail = one_line(symbol) + (f' (import "{symbol.package.path}")' if edit else "")
        kind = _SHAPES.get(type(decl.type), "type") if decl.kind == "type" else decl.kind
        deprecated = bool(deprecation_of(symbol))
        self._add(Candidate(decl.name, kind, detail, deprecated, suffix, edit), symbol)

    def _add(self, candidate: Candidate, entity: Entity) -> None:
        if candidate.label not in self._labels and self._rank(candidate.label) is not None:
            self._labels.add(candidate.label)
            self.candidates.append(candidate)
            self.entities.append(entity)

    def _best(self, names: Iterable[str]) -> list[str]:
        ranked = ((self._rank(name), name) for name in names)
        return [name for _, name in sorted((r, name) for r, name in ranked if r is not None)]

    def _rank(self, name: str) -> int | None:
        """Return 0 if a name starts with what is typed, 1 if it has those letters in order."""
        typed, folded = self._typed.lower(), name.lower()
        if folded.startswith(typed):
            return 0
        letters = iter(folded)
        return 1 if all(letter in letters for letter in typed) else None
