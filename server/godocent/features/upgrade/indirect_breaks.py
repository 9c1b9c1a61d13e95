"""Finds code that stops compiling although it names nothing that changed.

A value no longer satisfies an interface, a literal without keys no longer fills its struct, or ==
no longer takes its operands.
"""

from __future__ import annotations

from itertools import zip_longest
from typing import NamedTuple

from tree_sitter import Node

from godocent.base.model.changes import ApiChanges, TypePlace
from godocent.features.upgrade import shapes
from godocent.features.upgrade.abilities import (
    MethodSet,
    is_comparable,
    is_interface,
    method_set,
    satisfies,
    shortfall,
)
from godocent.features.upgrade.assignments import HOLDERS, Slot, slots_of
from godocent.features.upgrade.matching import Correspondence
from godocent.features.upgrade.sites import FileView, SpanView, descendants
from godocent.golang.syntax.parser import operands
from godocent.golang.types.binding import MAX_CHAIN, bind, declared_type, definition, underlying
from godocent.golang.types.bound import (
    Array,
    Interface,
    MaybeType,
    Named,
    Pointer,
    Struct,
    TypeParam,
    actual,
    is_untyped,
)
from godocent.golang.types.packages import Symbol
from godocent.golang.types.printing import type_text


class _Misfit(NamedTuple):
    symbol: str
    detail: str
    cause: str


class Fits:
    def __init__(self, api: ApiChanges, match: Correspondence) -> None:
        self._api = api
        self._match = match
        self._misfits: dict[tuple[str, str, str], _Misfit | None] = {}
        self._contracts: list[tuple[Named, MethodSet, MaybeType]] = []
        for place in api.interfaces:
            old = match.old.at(place.package)
            new = match.new.at(match.new_path(place.package))
            before, after = (each.lookup(place.name) if each else None for each in (old, new))
            if before and after and (asked := method_set(Named(before))).methods:
                self._contracts.append((Named(before), asked, declared_type(after, after.scope)))

    @property
    def method_words(self) -> set[bytes]:
        """The names of the methods that an implementation of a changed interface has."""
        return {name.encode() for _, asked, _ in self._contracts for name, _ in asked.methods}

    def scan_types(self, view: FileView) -> bool:
        """Report the file's types that stop satisfying an interface, and tell whether any does."""
        found = False
        for symbol in view.file.symbols() if self._contracts else ():
            if symbol.decl.kind != "type" or symbol.decl.alias or is_interface(Named(symbol)):
                continue
            has = method_set(Pointer(Named(symbol)))
            for old, asked, new in self._contracts:
                heir = view.future.package.lookup(symbol.name) if satisfies(has, asked) else None
                misfit = (
                    self._misfit(Named(symbol), old, Pointer(Named(heir)), new) if heir else None
                )
                if misfit:
                    row = symbol.decl.position.line
                    view.report(row, misfit.symbol, misfit.detail, cause=misfit.cause)
                    found = True
        return found

    def scan(self, span: SpanView) -> None:
        api = self._api
        for node in descendants(span.fragment.root):
            kind = node.type
            if kind in HOLDERS and (api.interfaces or api.lost_methods):
                self._check_slots(span, node)
            if kind == "literal_value" and api.reshaped:
                self._check_literal(span, node)
            elif api.lost_equality and kind in ("binary_expression", "map_type"):
                operator = node.child_by_field_name("operator")
                if operator is None or operator.type in ("==", "!="):
                    self._check_equality(span, node, operands(node)[0])
            elif api.lost_equality and kind == "expression_switch_statement":
                self._check_equality(span, node, node.child_by_field_name("value"))

    def _check_slots(self, span: SpanView, holder: Node) -> None:
        for slot in slots_of(span.now, holder):
            wanted = _demand(slot)
            if not _may_demand_methods(wanted) or is_untyped(given := slot.given(span.now)):
                continue
            names = type_text(given, ""), type_text(wanted, "")
            if names[0] is None or names[1] is None:
                if isinstance(wanted, Named) and self._is_changed_interface(wanted.symbol):
                    span.view.report_unresolved(span.row(slot.node))
                continue
            if names[0] == names[1] or (_is_assertion(holder) and is_interface(given)):
                continue
            key = span.now.viewer, names[0], names[1]
            if key not in self._misfits or _is_local(given):
                later = next((s for s in slots_of(span.then, holder) if s[1:] == slot[1:]), None)
                pair = (later.given(span.then), _demand(later)) if later else (None, None)
                shaped = [shapes.of_bound(each) for each in (given, wanted, *pair)]
                if None in map(actual, pair) or not self._match.all_same(
                    tuple(shaped[:2]), tuple(shaped[2:])
                ):
                    continue  # The types themselves differ here, which `Uses` reports.
                fitted = satisfies(method_set(given), method_set(wanted))
                self._misfits[key] = self._misfit(given, wanted, *pair) if fitted else None
            if misfit := self._misfits[key]:
                row = span.row(slot.node)
                span.view.report(row, misfit.symbol, misfit.detail, cause=misfit.cause)

    def _is_changed_interface(self, symbol: Symbol) -> bool:
        return TypePlace(symbol.package.path, symbol.name) in self._api.interfaces

    def _misfit(
        self, given: MaybeType, wanted: MaybeType, given_then: MaybeType, wanted_then: MaybeType
    ) -> _Misfit | None:
        has = method_set(given_then)
        method = shortfall(has, method_set(wanted_then))
        if method is None:
            return None
        match, name = self._match, method.decl.name
        contract, value = _named(wanted), _named(given)
        is_present = any(each.decl.name == name for each in has.methods.values())
        detail = (
            f"{type_text(given, value.package.path if value and value.package.origin.main else '')}"
            f" would not satisfy {type_text(wanted, '')}: "
            + (f"{name} needs another signature" if is_present else f"it lacks {name}")
        )
        if match.new.owns(method) and method.owner:
            declaring = f"{match.old_path(method.package.path)}.{method.owner.name}"
            is_known = contract is not None and match.old.owns(contract)
            symbol = contract.full_name if contract and is_known else declaring
            return _Misfit(symbol, detail, f"{declaring}.{name}")
        had = method_set(given).methods.get((name, ""))
        if had and match.old.owns(had):
            return _Misfit(had.full_name, detail, "")
        return _Misfit(contract.full_name if contract else name, detail, "")

    def _check_literal(self, span: SpanView, body: Node) -> None:
        elements = operands(body)
        if not elements or elements[0].type == "keyed_element":
            return
        symbol = self._first_of(self._api.reshaped, span.now.literal_type(body), fields=False)
        old, new = span.now.literal_fields(body), span.then.literal_fields(body)
        if symbol is None or not old or new is None:
            return
        rows, breaking = {span.row(body)}, len(old) != len(new)
        for element, one, other in zip_longest(elements, old, new):
            fits = keeps_name = False
            if one and other:
                fits = self._match.same(shapes.of_symbol(one), shapes.of_symbol(other))
                keeps_name = one.decl.name == other.decl.name
            if not (fits and keeps_name):
                rows.add(span.row(element) if element else span.last_row(body))
                breaking |= not fits
        fields = ", ".join(each.decl.name for each in new)
        for row in rows:
            detail = f"this literal has no keys, and the fields are now {fields or 'none'}"
            span.view.report(row, symbol, detail, breaking=breaking)

    def _check_equality(self, span: SpanView, node: Node, operand: Node | None) -> None:
        symbol = self._first_of(self._api.lost_equality, span.now.type_of(operand), fields=True)
        if symbol and is_comparable(span.then.type_of(operand)) is False:
            span.view.report(span.row(node), symbol, "these values can no longer be compared")

    def _first_of(self, names: tuple[str, ...], of: MaybeType, *, fields: bool) -> str | None:
        """Return the listed type that a type is, is defined as or, with `fields`, holds."""
        waiting = [of]
        for _ in range(MAX_CHAIN * 4):
            if not waiting:
                break
            found = actual(waiting.pop())
            if isinstance(found, Named):
                if found.symbol.full_name in names:
                    return found.symbol.full_name
                waiting.append(definition(found))
            elif fields and isinstance(found, Array):
                waiting.append(found.elem)
            elif fields and isinstance(found, Struct):
                waiting += [bind(each.type, found.scope) for each in found.fields]
        return None


def _demand(slot: Slot) -> MaybeType:
    wanted = actual(slot.wanted)
    return actual(wanted.constraint) if isinstance(wanted, TypeParam) else wanted


def _may_demand_methods(wanted: MaybeType) -> bool:
    shape = underlying(wanted)
    if not isinstance(shape, Interface):
        return False
    return isinstance(wanted, Named) or bool(shape.methods or shape.embeds)


def _is_assertion(holder: Node) -> bool:
    return holder.type in ("type_assertion_expression", "type_case")


def _named(of: MaybeType) -> Symbol | None:
    found = actual(of)
    found = actual(found.elem) if isinstance(found, Pointer) else found
    return found.symbol if isinstance(found, Named) else None


def _is_local(of: MaybeType) -> bool:
    symbol = _named(of)
    return symbol is not None and symbol.local
