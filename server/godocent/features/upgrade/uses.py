"""Finds the lines that name a changed symbol, and those that the change carries on to."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from godocent.base.model.changes import Change
from godocent.base.model.declarations import PointerTo, TypeName
from godocent.features.upgrade import shapes
from godocent.features.upgrade.assignments import parameter_types
from godocent.features.upgrade.matching import Correspondence
from godocent.features.upgrade.sites import FileView, SpanView, descendants
from godocent.golang.syntax.parser import operands
from godocent.golang.types.binding import MAX_CHAIN, bind, core, lookup_written, underlying
from godocent.golang.types.bound import (
    Interface,
    MaybeType,
    Named,
    Pointer,
    Signature,
    Struct,
    Tuple,
    TypeParam,
    actual,
)
from godocent.golang.types.expressions import SELECTORS, type_of
from godocent.golang.types.members import find_member, lacks_member
from godocent.golang.types.packages import PackageName, Symbol
from godocent.golang.types.printing import type_text
from godocent.golang.types.targets import NAME_NODES, entity_of, literal_of_key

WORD = re.compile(rb"[\w\x80-\xff]+")


class _Call(NamedTuple):
    node: Node
    arguments: list[Node]
    old: Signature
    new: Signature


class Watched:
    """The changes that code can meet by writing a name."""

    def __init__(self, changes: Iterable[Change]) -> None:
        self.symbols: dict[str, list[Change]] = {}
        self.packages: dict[str, list[Change]] = {}
        for change in changes:
            for name in change.reached_as if change.kind not in ("added", "doc") else ():
                table = self.symbols if change.name else self.packages
                table.setdefault(name, []).append(change)
        self.words = {name.rpartition(".")[2].encode() for name in self.symbols}


class Uses:
    def __init__(self, watched: Watched, match: Correspondence) -> None:
        self._watched = watched
        self._match = match

    def words_in(self, view: FileView) -> set[bytes]:
        """Report the file's imports of changed packages, and return the names to look for."""
        words = set(self._watched.words)
        for spec in view.file.header.imports:
            for change in self._watched.packages.get(spec.path, ()):
                view.report_change(view.source.count(b"\n", 0, spec.start), change)
                if change.breaking and (package := view.file.imported(spec).package):
                    words.add((spec.alias or package.name).encode())
        return words

    def scan(self, span: SpanView, words: set[bytes]) -> None:
        retyped: dict[int, tuple[Node, list[tuple[int, Change]]]] = {}
        root = span.fragment.root
        for word in WORD.finditer(span.fragment.source):
            node = root.descendant_for_byte_range(*word.span()) if word[0] in words else None
            if node is None or node.type not in NAME_NODES:
                continue
            for change in self._changes_at(span, node):
                if change.kind == "changed" and change.breaking and self._still_fits(span, node):
                    detail = "this call still compiles"
                    span.view.report(span.row(node), change.symbol, detail, breaking=False)
                    continue
                span.view.report_change(span.row(node), change)
                top = root.child_with_descendant(node)
                if top and change.breaking and change.kind == "changed":
                    retyped.setdefault(top.id, (top, []))[1].append((span.row(node), change))
                    self._follow_call(span, node, change)
        for declaration, causes in retyped.values():
            self._follow_variables(span, declaration, causes)

    def _changes_at(self, span: SpanView, node: Node) -> list[Change]:
        checker, parent = span.now, node.parent
        entity = entity_of(checker, node)
        sides = SELECTORS.get(parent.type) if parent else None
        is_selected = parent and sides and parent.child_by_field_name(sides[1]) == node
        left = checker.evaluate(parent.child_by_field_name(sides[0])) if parent and sides else None
        body = literal_of_key(node)
        if isinstance(entity, PackageName):
            changes = self._watched.packages.get(entity.path, [])
            return [each for each in changes if each.breaking and sides and not is_selected]
        if not isinstance(entity, Symbol):
            if is_selected and left and isinstance(left.entity, PackageName):
                is_unknown = left.entity.package is None and bool(
                    self._watched.symbols.get(f"{left.entity.path}.{span.fragment.text(node)}")
                )
            elif is_selected and left:
                is_unknown = not lacks_member(left.type, span.fragment.text(node), checker.viewer)
            else:
                is_unknown = body is not None and checker.literal_fields(body) is None
            if is_unknown:
                span.view.report_unresolved(span.row(node))
            return []
        if entity.local:
            return []
        if entity.decl.kind not in ("field", "method"):
            return self._watched.symbols.get(entity.full_name, [])
        holder = left.type if is_selected and left else checker.literal_type(body) if body else None
        name = self._member_name(holder, entity) if holder is not None else entity.full_name
        return self._watched.symbols.get(name) or self._embedded_type_changes(entity)

    def _member_name(self, holder: MaybeType, member: Symbol) -> str:
        """Name a member by the first of the module's types on the way to it."""
        name = member.decl.name
        for _ in range(MAX_CHAIN):
            found = actual(holder)
            found = actual(found.elem) if isinstance(found, Pointer) else found
            if isinstance(found, Named) and self._match.old.owns(found.symbol):
                return f"{found.symbol.full_name}.{name}"
            inner = ((each, find_member(each, name)) for each in _embedded(found))
            holder = next((each for each, has in inner if has and has.decl is member.decl), None)
            if holder is None:
                break
        return member.full_name

    def _embedded_type_changes(self, field: Symbol) -> list[Change]:
        """An embedded field goes by its type's name, and is gone with it."""
        written = field.decl.type if field.decl.embedded else None
        written = written.elem if isinstance(written, PointerTo) else written
        found = lookup_written(written, field.scope) if isinstance(written, TypeName) else None
        changes = (
            self._watched.symbols.get(found.full_name, []) if isinstance(found, Symbol) else []
        )
        return [each for each in changes if each.kind == "removed"]

    def _still_fits(self, span: SpanView, name: Node) -> bool:
        """Tell whether a call surely compiles, since its function only takes more than before."""
        if (found := _call_of(span, name)) is None:
            return False
        _, arguments, old, new = found
        symbols = entity_of(span.now, name), entity_of(span.then, name)
        count = len(arguments)
        if not _keep_their_form(*symbols) or any(_may_spread(span, each) for each in arguments):
            return False
        before, after = (parameter_types(each, count)[:count] for each in (old, new))
        if not len(before) == len(after) == count >= len(new.params) - new.variadic:
            return False
        kept = [i for i in range(count) if shapes.of_bound(after[i]) != shapes.ANY]
        had = [*(before[i] for i in kept), *(each.type for each in old.results)]
        has = [*(after[i] for i in kept), *(each.type for each in new.results)]
        return all(_is_known(shapes.of_bound(each)) for each in had + has) and self._same(had, has)

    def _follow_call(self, span: SpanView, name: Node, change: Change) -> None:
        """Report the other lines of a call on which a new signature makes a difference."""
        if (found := _call_of(span, name)) is None:
            return
        call, arguments, old, new = found
        before, after = (parameter_types(each, len(arguments)) for each in (old, new))
        for index, argument in enumerate(arguments):
            if not self._same(before[index : index + 1], after[index : index + 1]):
                span.view.report_change(span.row(argument), change, "its argument must change")
        if len(arguments) < len(new.params) - new.variadic:
            for row in {span.last_row(call), *(span.row(each) for each in arguments[-1:])}:
                span.view.report_change(row, change, "the call needs more arguments")
        if not self._same(*([each.type for each in sig.results] for sig in (old, new))):
            span.view.report_change(span.row(call), change, "the call gives other results")

    def _follow_variables(
        self, span: SpanView, declaration: Node, causes: list[tuple[int, Change]]
    ) -> None:
        """Report the uses of local variables that get another type."""
        details: dict[int, str] = {}
        for node in descendants(declaration):
            old = span.now.evaluate(node).entity if node.type == "identifier" else None
            if not (isinstance(old, Symbol) and old.local and old.decl.kind == "var"):
                continue
            if id(old) not in details:
                details[id(old)] = self._retyping(old, span.then.evaluate(node).entity)
            if detail := details[id(old)]:
                above = [change for row, change in causes if row <= old.decl.position.line]
                span.view.report_change(
                    span.row(node), above[-1] if above else causes[0][1], detail
                )

    def _retyping(self, old: Symbol, new: object) -> str:
        if not isinstance(new, Symbol) or self._same([type_of(old)], [type_of(new)]):
            return ""
        before, after = (type_text(type_of(each), old.package.path) for each in (old, new))
        return f"{old.name} would be {after}, not {before}" if before and after else ""

    def _same(self, old: list[MaybeType], new: list[MaybeType]) -> bool:
        before, after = (tuple(map(shapes.of_bound, each)) for each in (old, new))
        return self._match.all_same(before, after)


def _call_of(span: SpanView, name: Node) -> _Call | None:
    """Return the call that a name is the function of, with its signature in each build."""
    callee = name.parent if name.parent and name.parent.type in SELECTORS else name
    call = callee.parent
    if call is None or call.child_by_field_name("function") != callee:
        return None
    old, new = core(span.now.type_of(callee)), core(span.then.type_of(callee))
    if not (isinstance(old, Signature) and isinstance(new, Signature)):
        return None
    return _Call(call, operands(call.child_by_field_name("arguments")), old, new)


def _keep_their_form(old: object, new: object) -> bool:
    """Tell whether two functions differ in nothing but their parameters and results."""
    if not (isinstance(old, Symbol) and isinstance(new, Symbol)):
        return False
    forms = [
        (decl.kind, decl.receiver and decl.receiver.pointer, bool(decl.type_params))
        for decl in (old.decl, new.decl)
    ]
    return forms[0] == forms[1] and old.decl.kind in ("func", "method") and not old.decl.type_params


def _may_spread(span: SpanView, argument: Node) -> bool:
    if argument.type != "call_expression":
        return argument.type == "variadic_argument"
    given = actual(span.now.type_of(argument))
    return given is None or isinstance(given, Tuple)


def _is_known(shape: shapes.Shape) -> bool:
    """An unknown type matches any other, which proves nothing."""
    inner = shape.args if isinstance(shape, shapes.Name) else shape.parts
    return shape is not shapes.UNKNOWN and all(map(_is_known, inner))


def _embedded(of: MaybeType) -> Iterator[MaybeType]:
    shape = underlying(of)
    if isinstance(shape, TypeParam):
        yield shape.constraint
    elif isinstance(shape, Interface):
        yield from shape.embeds
    elif isinstance(shape, Struct):
        yield from (bind(each.type, shape.scope) for each in shape.fields if each.embedded)
