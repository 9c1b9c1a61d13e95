"""What a name in the source refers to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter

from tree_sitter import Node

from godocent.base.model.declarations import Decl
from godocent.golang.syntax.cursor import fragment_around, span_at
from godocent.golang.syntax.declarations import FUNCTIONS
from godocent.golang.syntax.fragment import Fragment, names_of
from godocent.golang.types.expressions import NAMES, SELECTORS, Checker
from godocent.golang.types.members import find_member
from godocent.golang.types.packages import Entity, File, PackageName, Symbol

NAME_NODES = (*NAMES, "field_identifier")
_SPECS = ("type_spec", "type_alias", "const_spec", "var_spec")
_PARAMETERS = ("parameter_declaration", "variadic_parameter_declaration")


def checkers(file: File) -> Iterator[Checker]:
    """Yield a checker for each span of a file, for work on all of it."""
    source = file.source
    for span in file.outline.spans:
        yield Checker(fragment_around(source, span, None), file)


def checker_at(file: File, offset: int) -> Checker:
    return Checker(fragment_around(file.source, span_at(file.outline.spans, offset), offset), file)


def entity_of(checker: Checker, node: Node) -> Entity | None:
    """Return what a name node uses or declares."""
    parent = checker.fragment.parent(node)
    if parent is None or node.type not in NAME_NODES or node.is_missing:
        return None
    kind = parent.type
    if kind in SELECTORS and parent.child_by_field_name(SELECTORS[kind][1]) == node:
        return checker.evaluate(parent).entity
    if kind == "package_clause":
        return PackageName(checker.viewer, checker.outer.file.package)
    if kind == "ERROR":
        return None
    if body := literal_of_key(node, checker.fragment):
        fields = checker.literal_fields(body)
        if fields is None or fields:
            name = checker.fragment.text(node)
            own = next((each for each in fields or () if each.decl.name == name), None)
            promoted = own or find_member(checker.literal_type(body), name, checker.viewer)
            return promoted if promoted and promoted.decl.kind == "field" else None
    if kind in _PARAMETERS and (declaration := checker.fragment.parameter_named(node)):
        return _declared(checker, node, declaration)
    if kind != "qualified_type" and node in names_of(parent):
        return _declared(checker, node, parent)
    if kind == "expression_list":
        switch = parent.parent
        if switch and switch.child_by_field_name("alias") == parent:
            switched = partial(checker.type_of, switch.child_by_field_name("value"))
            return checker.locals.variable(node, switched)
        if declared := checker.scope_at(node).declared_here():
            return declared
    return checker.evaluate(node).entity


def literal_of_key(node: Node, fragment: Fragment | None = None) -> Node | None:
    """Return the `{…}` in which a name is a key. It is quicker with the node's fragment."""
    parent: Callable[[Node], Node | None] = fragment.parent if fragment else attrgetter("parent")
    element = parent(node)
    keyed = parent(element) if element and element.type == "literal_element" else None
    if keyed and keyed.type == "keyed_element" and keyed.child_by_field_name("key") == element:
        return parent(keyed)
    return None


def _declared(checker: Checker, name: Node, declaration: Node) -> Symbol | None:
    if local := checker.scope_at(name).declared_here():
        return local
    if declaration.type in _PARAMETERS:
        return checker.locals.parameter(name, declaration)
    position = checker.fragment.position(name)
    if declaration.type in (*FUNCTIONS, *_SPECS):
        file = checker.outer.file
        span = span_at(file.outline.spans, checker.fragment.offset + name.start_byte)
        return next(
            (each for each in file.symbols_in(span) if each.decl.position == position), None
        )
    holder = declaration.parent
    members: tuple[Decl, ...] = ()
    if holder and declaration.type == "field_declaration":
        members, holder = tuple(checker.fragment.fields(holder)), holder.parent
    elif holder and declaration.type == "method_elem":
        members = checker.fragment.interface(holder).methods
    for decl in members:
        if decl.position == position:
            return Symbol(decl, checker.scope_at(name), owner=_named_by(checker, holder))
    return None


def _named_by(checker: Checker, literal: Node | None) -> Symbol | None:
    spec = literal.parent if literal else None
    names = names_of(spec) if spec and spec.type == "type_spec" else []
    return _declared(checker, names[0], spec) if spec and names else None
