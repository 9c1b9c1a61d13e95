"""The names that blocks, statements and signatures declare, and where each is visible."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node

from godocent.base.model.declarations import Decl, Kind
from godocent.golang.syntax.declarations import FUNCTIONS, read_group, read_receiver
from godocent.golang.syntax.fragment import names_of, parameters
from godocent.golang.syntax.parser import operands
from godocent.golang.types.binding import ParamScope, bind, with_type_params
from godocent.golang.types.bound import Lazy, MaybeType, Slice, TypeParam
from godocent.golang.types.packages import Entity, Symbol

if TYPE_CHECKING:
    from godocent.golang.types.expressions import Checker

_VARIABLE_NAMES = ("identifier", "iota", "true", "false", "nil")
_WITH_INITIALIZER = ("if_statement", "expression_switch_statement", "type_switch_statement")
_GENERAL_DECLARATIONS = ("var_declaration", "const_declaration", "type_declaration")
# Their own names belong to their outermost block, so that := there assigns to them.
_SHARE_THEIR_BLOCK = (*FUNCTIONS, "func_literal", "type_case", "default_case", "communication_case")
_SCOPES = frozenset(
    {"statement_list", "for_statement", "communication_case", "type_case", "default_case"}
    | {"func_literal", "type_spec", "type_alias", *FUNCTIONS, *_WITH_INITIALIZER}
)


class Local(NamedTuple):
    visible_from: int
    symbol: Symbol


Table = dict[str, Local]


class LocalScope:
    """What is visible at one node."""

    def __init__(self, locals_: Locals, node: Node) -> None:
        self._locals = locals_
        self._node = node
        self._tables: list[Table] | None = None
        self.file = locals_.checker.outer.file

    def lookup(self, name: str) -> Entity | None:
        at = self._node.start_byte
        for table in self.tables():
            local = table.get(name)
            if local and local.visible_from <= at:
                return local.symbol
        return self._locals.checker.outer.lookup(name)

    def visible(self) -> list[Symbol]:
        """Return the locals that can be named here, innermost first."""
        found: dict[str, Symbol] = {}
        for table in self.tables():
            for name, local in table.items():
                if local.visible_from <= self._node.start_byte:
                    found.setdefault(name, local.symbol)
        return list(found.values())

    def declared_here(self) -> Symbol | None:
        """Return the local that this very node declares."""
        fragment = self._locals.checker.fragment
        name = fragment.text(node := self._node)
        for table in self.tables():
            if (local := table.get(name)) and local.symbol.decl.position == fragment.position(node):
                return local.symbol
        return None

    def tables(self) -> list[Table]:
        if self._tables is None:
            self._tables = self._locals.around(self._node)
        return self._tables


class Locals:
    """Builds each block's table of names once. Types in it are worked out only on demand."""

    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self._fragment = checker.fragment
        self._tables: dict[int, Table] = {}
        self._visible: dict[int, list[Table]] = {}  # What `around` gives for a node's children.

    def around(self, node: Node) -> list[Table]:
        """Return the tables of the node's ancestors, innermost first."""
        unseen = []
        above = self._fragment.parent(node)
        while above is not None and above.id not in self._visible:
            unseen.append(above)
            above = self._fragment.parent(above)
        tables = self._visible[above.id] if above else []
        for ancestor in reversed(unseen):
            if ancestor.type in _SCOPES and (table := self._table(ancestor)):
                tables = [table, *tables]
            self._visible[ancestor.id] = tables
        return tables

    def variable(self, name: Node, compute: Callable[[], MaybeType], text: str = "") -> Symbol:
        return self._symbol(name, "var", Lazy(compute), text)

    def parameter(self, name: Node, declaration: Node) -> Symbol:
        written = declaration.child_by_field_name("type")
        variadic = declaration.type == "variadic_parameter_declaration"

        def compute() -> MaybeType:
            elem = self.checker.written_type(written)
            return Slice(elem) if variadic else elem

        text = "[]" * variadic + self._fragment.text(written) if written else ""
        return self.variable(name, compute, text)

    def _table(self, node: Node) -> Table:
        table = self._tables.get(node.id)
        if table is None:
            table = self._tables[node.id] = {}
            for local in self._declared_by(node):
                if local.symbol.decl.name != "_":
                    # In `a, err := f()`, a name that the block already has is only assigned.
                    table.setdefault(local.symbol.decl.name, local)
        return table

    def _declared_by(self, node: Node) -> Iterator[Local]:
        kind, field = node.type, node.child_by_field_name
        if kind == "statement_list":
            yield from self._statements(node)
        elif kind in _WITH_INITIALIZER:
            yield from self._assigned(field("initializer"))
        elif kind == "for_statement":
            for clause in node.named_children:
                if clause.type == "for_clause":
                    yield from self._assigned(clause.child_by_field_name("initializer"))
                elif clause.type == "range_clause":
                    yield from self._assigned(clause)
        elif kind == "communication_case":
            yield from self._assigned(field("communication"))
        elif kind in ("type_case", "default_case"):
            yield from self._switched(node)
        elif kind in (*FUNCTIONS, "func_literal"):
            yield from self._type_params(node)
            yield from self._receiver_type_params(node)
            yield from self._parameters(node)
        elif kind in ("type_spec", "type_alias"):
            yield from self._type_params(node)

    def _statements(self, block: Node) -> Iterator[Local]:
        owner = self._fragment.parent(block)
        if owner and owner.type == "block":
            owner = self._fragment.parent(owner)
        if owner and owner.type in _SHARE_THEIR_BLOCK:
            yield from self._table(owner).values()
        for statement, doc, comment in self._fragment.commented(block):
            while statement.type == "labeled_statement" and len(inner := operands(statement)) > 1:
                statement = inner[-1]
            if statement.type == "short_var_declaration":
                yield from self._assigned(statement)
            elif statement.type in _GENERAL_DECLARATIONS:
                yield from self._general(statement, doc, comment)

    def _general(self, statement: Node, doc: str, comment: str) -> Iterator[Local]:
        group = read_group(self._fragment, statement, doc, comment)
        decls = {decl.position: decl for decl in group.decls}
        specs = operands(statement)
        if specs and specs[0].type == "var_spec_list":
            specs = operands(specs[0])
        for spec in specs:
            names = names_of(spec)
            for index, name in enumerate(names):
                if decl := decls.get(self._fragment.position(name)):
                    # A type can refer to itself; a variable or a constant cannot.
                    start = spec.start_byte if decl.kind == "type" else spec.end_byte
                    symbol = Symbol(decl, LocalScope(self, spec), group=group, local=True)
                    if decl.kind == "var" and decl.type is None:
                        symbol.type = Lazy(partial(self._assigned_type, spec, index, len(names)))
                    yield Local(start, symbol)

    def _assigned(self, statement: Node | None) -> Iterator[Local]:
        if statement is None or not any(child.type == ":=" for child in statement.children):
            return
        names = operands(statement.child_by_field_name("left"))
        for index, name in enumerate(names):
            if name.type in _VARIABLE_NAMES:
                compute = partial(self._assigned_type, statement, index, len(names))
                yield Local(statement.end_byte, self.variable(name, compute))

    def _assigned_type(self, statement: Node, index: int, count: int) -> MaybeType:
        right = statement.child_by_field_name("right") or statement.child_by_field_name("value")
        if right is None:
            return None
        if statement.type == "range_clause":
            return self.checker.range_types(right)[index] if index < 2 else None
        values = operands(right) if right.type == "expression_list" else [right]
        if len(values) == count:
            return self.checker.variable_type(values[index])
        return self.checker.result_type(values[0], index) if len(values) == 1 else None

    def _switched(self, case: Node) -> Iterator[Local]:
        switch = self._fragment.parent(case)
        colon = next((child for child in case.children if child.type == ":"), None)
        if switch is None or colon is None:
            return
        for name in operands(switch.child_by_field_name("alias")):
            listed = [each for each in case.children_by_field_name("type") if each.is_named]
            single = len(listed) == 1 and self._fragment.text(listed[0]) != "nil"
            source = listed[0] if single else switch.child_by_field_name("value")
            yield Local(colon.end_byte, self.variable(name, partial(self.checker.type_of, source)))

    def _parameters(self, function: Node) -> Iterator[Local]:
        body = function.child_by_field_name("body")
        start = body.start_byte if body else function.end_byte
        for part in ("receiver", "parameters", "result"):
            listed = function.child_by_field_name(part)
            if listed and listed.type == "parameter_list":
                for names, declaration in parameters(operands(listed)):
                    for name in names:
                        yield Local(start, self.parameter(name, declaration))

    def _type_params(self, node: Node) -> Iterator[Local]:
        own_name = node.child_by_field_name("name")
        params = self._fragment.type_params(node) if own_name else ()
        if not params or own_name is None:
            return
        declarations = operands(node.child_by_field_name("type_parameters"))
        names = [(name, each) for each in declarations for name in names_of(each)]
        scope = LocalScope(self, own_name)
        for index, param in enumerate(params):
            name, declaration = names[index] if index < len(names) else (own_name, own_name)
            constraint = declaration.child_by_field_name("type")
            decl = Decl(
                param.name,
                "typeparam",
                self._fragment.position(name),
                self._fragment.text(constraint) if constraint else "",
            )
            bound = TypeParam(param.name, index, bind(param.type, scope))
            yield Local(0, Symbol(decl, scope, local=True, type=bound))

    def _receiver_type_params(self, method: Node) -> Iterator[Local]:
        listed = method.child_by_field_name("receiver")
        receiver = read_receiver(self._fragment, method) if listed else None
        if listed is None or receiver is None or not receiver.type_params:
            return
        params = [TypeParam(name, index, None) for index, name in enumerate(receiver.type_params)]
        for param, name in zip(params, _type_arguments(listed), strict=False):
            param.constraint = Lazy(partial(self._constraint, receiver.type_name, params, param))
            yield Local(0, self._symbol(name, "typeparam", param))

    def _constraint(self, type_name: str, params: list[TypeParam], param: TypeParam) -> MaybeType:
        declared = self.checker.outer.file.package.lookup(type_name)
        if declared is None or len(declared.decl.type_params) != len(params):
            return None
        scope = with_type_params(declared.scope, declared.decl.type_params, params)
        assert isinstance(scope, ParamScope)
        return bind(declared.decl.type_params[param.index].type, scope)

    def _symbol(self, name: Node, kind: Kind, of: MaybeType, text: str = "") -> Symbol:
        decl = Decl(self._fragment.text(name), kind, self._fragment.position(name), text)
        return Symbol(decl, self.checker.outer, local=True, type=of)


def _type_arguments(receiver: Node) -> list[Node]:
    pending = [receiver]
    while pending:
        node = pending.pop()
        if node.type == "type_arguments":
            return operands(node)
        pending += node.named_children
    return []
