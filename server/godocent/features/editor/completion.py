"""What can be typed at the cursor. Only the text before it is parsed, so half-typed code works."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from godocent.base.model.declarations import FuncOf, InterfaceOf, StructOf, is_exported
from godocent.base.model.editing import Call, Candidate, CandidateKind
from godocent.features.docs.declarations import one_line
from godocent.features.docs.symbols import deprecation_of
from godocent.features.editor import imports, relevance
from godocent.features.editor.places import Lead, Place, labels_in, place_of, selector_place
from godocent.features.editor.relevance import Habits, Wanted
from godocent.golang.syntax.cursor import fragment_before, node_at, span_at
from godocent.golang.syntax.lexical import decode
from godocent.golang.syntax.outline import read_header
from godocent.golang.syntax.parser import operands
from godocent.golang.syntax.repair import unfinished_token
from godocent.golang.types.expected import expected_type
from godocent.golang.types.expressions import SELECTORS, Checker, type_of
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
# Each letter brings a new list, so one that is narrowed already need not be long.
MAX_ONCE_TYPED = 60
# In a package this large, each name may cost a parse, so fewer are offered until more is typed.
LARGE_PACKAGE_SPANS = 400
MAX_FROM_LARGE_PACKAGE = 40
MAX_UNIMPORTED = 30
_SHAPES: dict[type, CandidateKind] = {StructOf: "struct", InterfaceOf: "interface"}
_NAME_BEFORE = re.compile(rb"[\w\x80-\xff]*\Z")
_NAME_AFTER = re.compile(rb"[\w\x80-\xff]*+[ \t]*+(:=|.?)", re.DOTALL)
_END_OF_DECLARATION = re.compile(rb"\n[})]|\Z")


@dataclass(slots=True)
class _Offer:
    label: str
    score: float
    entity: Entity | None = None
    kind: CandidateKind = "keyword"  # For what is no symbol.
    is_key: bool = False
    import_path: str = ""  # If the file has yet to import it.


class Completer:
    """Collects the candidates for one cursor, with what each of them names."""

    def __init__(self, session: Session, file: File, offset: int) -> None:
        self.session = session
        self.file = file
        self.partial = False
        self.in_import = False
        self.start = offset
        self._typed = ""
        self._next = b""  # The token after the word.
        self._offers: dict[tuple[str, str], _Offer] = {}
        self._place = Place("keyword")
        self._wanted = Wanted(None)
        self._habits: Habits | None = None
        self._calls = True
        self._collect(offset)
        offers = list(self._offers.values())
        best = sorted(range(len(offers)), key=lambda index: -offers[index].score)[: self._limit]
        ranks = {index: rank for rank, index in enumerate(best)}
        self.candidates = [self._candidate(offers[i], ranks[i]) for i in sorted(ranks)]
        self.entities = [offers[index].entity for index in sorted(ranks)]
        # Order and parentheses depend on the letters, so an editor must not filter by itself.
        self.partial |= not self.in_import
        is_whole = any(each.label == self._typed and not each.import_path for each in offers)
        self.finished = is_whole and not self.in_import and self._next in b"\r\n"

    @property
    def _limit(self) -> int:
        return MAX_ONCE_TYPED if self._typed else MAX_CANDIDATES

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
        after = _NAME_AFTER.match(source, offset)
        if self._typed[:1].isdigit() or after is None:
            return
        self._next = after[1]
        # A stand-in name, because what is typed so far may be empty or a keyword.
        fragment = fragment_before(source, span, self.start, b"x_")
        node, checker = node_at(fragment, self.start), Checker(fragment, self.file)
        parent = node.parent if node else None
        self._habits = Habits(source, fragment.offset, self.start, offset)
        if node and parent and parent.type in SELECTORS and parent.start_byte < node.start_byte:
            self._place = selector_place(parent)
            self._after_dot(checker, parent.child_by_field_name(SELECTORS[parent.type][0]))
            self._weigh(checker, parent)
        elif not source.endswith(b".", 0, self.start) or source.endswith(b"...", 0, self.start):
            lead = Lead(source[fragment.offset : self.start], fragment.offset == 0)
            self._place = place_of(lead, node, source[offset : offset + 200])
            if self._place.role == "label":
                self._labels(fragment.offset, offset)
            elif node and self._place.role != "keyword":
                self._literal_keys(checker, node)
                if self._offers and not self._typed:
                    return
                self._names_in_scope(checker, node)
                self._weigh(checker, node)
            self._keywords()

    def _keywords(self) -> None:
        typed = self._typed
        for index, word in enumerate(self._place.keywords):
            if word.startswith(typed):
                weight = relevance.keyword(word, self._place, self._wanted) - index / 100
                self._add(word, weight)

    def _labels(self, declaration: int, offset: int) -> None:
        source = self.file.source
        end = _END_OF_DECLARATION.search(source, offset)
        for label in labels_in(source[declaration : end.start() if end else offset]):
            if label.startswith(self._typed):  # The one that is meant may not be written yet.
                self._add(label, 0, kind="label")

    def _after_dot(self, checker: Checker, left: Node | None) -> None:
        operand = checker.evaluate(left)
        if isinstance(operand.entity, PackageName):
            if operand.entity.package:
                self._package_members(operand.entity.package)
        elif operand.entity is None and left and left.type.endswith("identifier"):
            self._unimported_members(checker.fragment.text(left))
        else:
            self._calls = not operand.is_type
            self._place = self._place._replace(role="value") if self._wants_type else self._place
            members = all_members(operand.type, checker.viewer).found
            members.sort(key=lambda each: (each.depth, each.symbol.decl.name))
            for member in members:
                if member.symbol.decl.kind == "method" or not operand.is_type:
                    self._add_symbol(member.symbol, -member.depth / 2)

    def _package_members(self, package: Package, weight: float = 0, path: str = "") -> None:
        own = package is self.file.package
        names = [
            name
            for name in package.possible_names()
            if name.isidentifier() and (is_exported(name) or (own and name not in ("_", "init")))
        ]
        limit = MAX_FROM_LARGE_PACKAGE if package.span_count > LARGE_PACKAGE_SPANS else None
        for symbol in filter(None, map(package.lookup, self._best(names, limit))):
            self._add_symbol(symbol, weight, path)

    def _unimported_members(self, qualifier: str) -> None:
        paths = imports.providers(self.session, self.file, qualifier)[:MAX_UNIMPORTED]
        for index, path in enumerate(paths):
            if package := self.session.imported(self.file.package, path):
                self._package_members(package, -index, path)

    def _literal_keys(self, checker: Checker, node: Node) -> None:
        element = node.parent
        body = element.parent if element and element.type == "literal_element" else None
        body = literal_of_key(node) or body
        if body is None or body.type != "literal_value":
            return
        elements = operands(body)
        if len(elements) > 1 and elements[0].type != "keyed_element":
            return
        keys = (each.child_by_field_name("key") for each in elements)
        used = {checker.fragment.text(key) for key in keys if key}
        for field in checker.literal_fields(body) or ():
            name = field.decl.name
            visible = is_exported(name) or field.package.path == checker.viewer
            if name not in used and visible and (key := self._add(name, relevance.KEY, field)):
                key.is_key = True

    def _names_in_scope(self, checker: Checker, node: Node) -> None:
        for local in checker.scope_at(node).visible():
            self._add_symbol(local, relevance.LOCAL)
        for spec in self.file.header.imports:
            if spec.alias == "." and (dotted := self.file.imported(spec).package):
                self._package_members(dotted)
            elif spec.alias != "_" and self._matches(spec.alias or likely_names(spec.path)[0]):
                found = self.file.imported(spec)
                if name := spec.alias or (found.package and found.package.name):
                    self._add(name, relevance.IMPORTED, found, "package")
        self._package_members(self.file.package)
        for name in sorted(PREDECLARED):
            other: CandidateKind = "func" if name in PREDECLARED_FUNCTIONS else "const"
            kind = "type" if name in PREDECLARED_TYPES else other
            if kind == "type" or not self._wants_type or name == self._typed:
                self._add(name, relevance.builtin(name, self._place), Predeclared(name), kind)
        if self._typed:
            self._unimported_packages()

    def _unimported_packages(self) -> None:
        present = {spec.path for spec in self.file.header.imports}
        paths = [
            path
            for path in imports.importable(self.session, self.file, self._typed)
            if likely_names(path)[0].startswith(self._typed)
        ]
        for path in sorted(paths, key=lambda path: len(likely_names(path)[0]))[:MAX_UNIMPORTED]:
            name = None if path in present else imports.package_name(self.session, self.file, path)
            # In full, the word may as well be a name that is declared further down.
            if name and name != self._typed and (name, "") not in self._offers:
                weight = relevance.UNIMPORTED + (path in self._familiar) - path.count("/") / 10
                self._add(name, weight, PackageName(path, None), "package", path)

    def _import_paths(self, typed: str) -> None:
        session, file = self.session, self.file
        present = {spec.path for spec in file.header.imports} - {typed}
        paths = [p for p in imports.importable(session, file, typed) if p not in present]
        paths.sort(key=lambda path: (not path.startswith(typed), path.count("/"), path))
        self.partial = len(paths) > MAX_CANDIDATES
        for path in paths[:MAX_CANDIDATES]:
            if imports.package_name(session, file, path):
                self._add(path, 0, PackageName(path, None), "package")

    def _weigh(self, checker: Checker, node: Node) -> None:
        """Add what the types say. Letters that are only scattered in a name do not earn that."""
        if self._wants_type or not self._offers:
            return
        if self._place.role == "value":
            self._wanted = Wanted(expected_type(checker, node))
        for offer in self._offers.values():
            if offer.score > relevance.BEGINS_WITH / 2 and not offer.is_key:
                offer.score += self._wanted.fit(offer.entity)
                offer.score += relevance.usefulness(offer.entity, self._place)

    def _add_symbol(self, symbol: Symbol, weight: float, path: str = "") -> None:
        decl = symbol.decl
        is_type = decl.kind in ("type", "typeparam")
        if is_type or not self._wants_type or decl.name == self._typed:
            self._add(decl.name, weight, symbol, import_path=path)

    def _add(
        self,
        label: str,
        weight: float,
        entity: Entity | None = None,
        kind: CandidateKind = "keyword",
        import_path: str = "",
    ) -> _Offer | None:
        score = relevance.match(self._typed, label)
        if score is None or (label, import_path) in self._offers:
            return None
        score += weight + (self._habits.score(label) if self._habits and entity else 0)
        if isinstance(entity, Symbol) and _is_deprecated(entity):
            score += relevance.DEPRECATED
        offer = _Offer(label, score, entity, kind, import_path=import_path)
        self._offers[label, import_path] = offer
        return offer

    def _candidate(self, offer: _Offer, rank: int) -> Candidate:
        entity, path, kind = offer.entity, offer.import_path, offer.kind
        detail, deprecated = "", False
        if isinstance(entity, Symbol):
            decl, deprecated = entity.decl, _is_deprecated(entity)
            kind = _SHAPES.get(type(decl.type), "type") if decl.kind == "type" else decl.kind
            detail = one_line(entity) + f' (import "{path}")' * bool(path)
        elif isinstance(entity, PackageName) and not self.in_import:
            detail = f'{"import " * bool(path)}"{entity.path}"'
        return Candidate(
            offer.label,
            kind,
            detail,
            deprecated,
            suffix=": " * (offer.is_key and self._next != b":"),
            import_edit=imports.import_edit(self.file, path) if path else None,
            import_path=path,
            rank=rank,
            call=self._call(offer) if kind in ("func", "method") else "",
        )

    def _call(self, offer: _Offer) -> Call:
        """Say which parentheses a function brings: none where it may be meant as a value."""
        entity = offer.entity
        if not self._calls or self._wants_type or self._next in (b"(", b"["):
            return ""
        if offer.label == self._typed and self._place.role != "statement":
            return ""
        if not isinstance(entity, Symbol):
            return "empty" if offer.label == "recover" else "open"
        if self._wanted.is_function and not self._wanted.takes_result(type_of(entity)):
            return ""
        written = entity.decl.type
        return "empty" if isinstance(written, FuncOf) and not written.params else "open"

    @property
    def _wants_type(self) -> bool:
        return self._place.role == "type"

    @cached_property
    def _familiar(self) -> set[str]:
        return imports.imported_nearby(self.file)

    def _matches(self, name: str) -> bool:
        return relevance.match(self._typed, name) is not None

    def _best(self, names: Iterable[str], limit: int | None) -> list[str]:
        """Choose the names that are worth reading, and put them in alphabetical order."""
        scores = {n: s for n in names if (s := relevance.match(self._typed, n)) is not None}
        begun = sum(score >= relevance.BEGINS_WITH for score in scores.values())
        limit = limit or min(max(begun, MAX_ONCE_TYPED // 2), MAX_CANDIDATES)
        chosen = sorted(scores)
        if len(chosen) > limit and (habits := self._habits):
            chosen = sorted(sorted(chosen, key=lambda n: -scores[n] - habits.score(n))[:limit])
        return sorted(chosen, key=lambda name: scores[name] < relevance.BEGINS_WITH)


def _is_deprecated(symbol: Symbol) -> bool:
    group_doc = symbol.group.doc if symbol.group else ""
    return "Deprecated" in symbol.doc + group_doc and bool(deprecation_of(symbol))
