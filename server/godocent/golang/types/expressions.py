"""The type of an expression, worked out from just the parts that decide it.

The grammar cannot tell `a.b[c](d)` from a conversion, so type and expression nodes are treated
alike: what a name was declared as decides.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from godocent.base.model.declarations import is_exported
from godocent.golang.syntax.fragment import Fragment
from godocent.golang.syntax.literals import Value
from godocent.golang.syntax.parser import operands
from godocent.golang.types import operations
from godocent.golang.types.answers import NO
from godocent.golang.types.basics import COMPARISONS
from godocent.golang.types.binding import bind, bind_signature, core, declared_type
from godocent.golang.types.bound import (
    BOOL,
    UNTYPED_BOOL,
    Array,
    Basic,
    Chan,
    Lazy,
    Map,
    MaybeType,
    Pointer,
    Signature,
    Slice,
    Struct,
    Tuple,
    Variable,
    actual,
    common_type,
    default_type,
    is_untyped,
)
from godocent.golang.types.generics import instantiate, signature_of
from godocent.golang.types.locals import Locals, LocalScope
from godocent.golang.types.members import find_member, struct_fields
from godocent.golang.types.packages import (
    PREDECLARED_FUNCTIONS,
    PREDECLARED_TYPES,
    Entity,
    PackageName,
    Predeclared,
    Scope,
    Symbol,
)

NAMES = ("identifier", "type_identifier", "package_identifier", "true", "false", "nil", "iota")
SELECTORS = {"selector_expression": ("operand", "field"), "qualified_type": ("package", "name")}
UNTYPED_LITERALS = {
    "int_literal": "int",
    "float_literal": "float64",
    "imaginary_literal": "complex128",
    "rune_literal": "rune",
    "interpreted_string_literal": "string",
    "raw_string_literal": "string",
}
_PREDECLARED_VALUES = {"true": "bool", "false": "bool", "iota": "int", "nil": "nil"}
_COMMA_OK = (
    *("type_assertion_expression", "unary_expression"),
    *("index_expression", "type_instantiation_expression"),
)
_WRAPPERS = ("parenthesized_expression", "parenthesized_type", "variadic_argument", "type_elem")


class Operand(NamedTuple):
    type: MaybeType = None
    is_type: bool = False  # True if the expression denotes `type` rather than a value of it.
    entity: Entity | None = None  # What it names, if it is a name or a selector.


UNKNOWN = Operand()
INVALID = Operand()  # Its fault has been told, so what follows from it is no news.
_LITERALS = {kind: Operand(Basic(name, untyped=True)) for kind, name in UNTYPED_LITERALS.items()}


def builtin_name(entity: Entity | None) -> str:
    """Return "len" or "unsafe.Sizeof" for a function that has no signature, else nothing."""
    if isinstance(entity, Predeclared):
        return entity.name if entity.name in PREDECLARED_FUNCTIONS else ""
    if isinstance(entity, Symbol) and entity.package.path == "unsafe":
        return entity.full_name if entity.decl.kind == "func" else ""
    return ""


def unwrapped(node: Node) -> Node:
    """Return an expression without the parentheses around it."""
    while node.type in _WRAPPERS and len(inner := operands(node)) == 1:
        node = inner[0]
    return node


def type_of(symbol: Symbol) -> MaybeType:
    """Return the type that a symbol has or, for a type's name, is."""
    decl = symbol.decl
    if decl.kind in ("type", "typeparam"):
        return declared_type(symbol, symbol.scope)
    if symbol.type is None:
        if decl.kind in ("func", "method"):
            symbol.type = signature_of(symbol)
        elif decl.type is not None:
            symbol.type = bind(decl.type, symbol.scope)
        else:
            symbol.type = Lazy(partial(_initial_type, symbol))
    return symbol.type


def initializer(symbol: Symbol) -> tuple[Checker, Node] | None:
    """Parse what a constant or variable is set to, at its place in the file."""
    value = symbol.decl.value
    if value is None:
        return None
    return parse_expression(value.text, symbol.scope, value.position.line, value.position.utf8)


def parse_expression(
    text: str, scope: Scope, line: int = 0, column: int = 0
) -> tuple[Checker, Node] | None:
    fragment = Fragment(b"var _ =\n" + b" " * column + text.encode(), line=line - 1)
    specs = operands(fragment.root.children[0])
    values = operands(specs[0].child_by_field_name("value")) if specs else []
    return (Checker(fragment, scope), values[0]) if values else None


def _initial_type(symbol: Symbol) -> MaybeType:
    parsed = initializer(symbol)
    if parsed is None or symbol.decl.value is None:
        return None
    checker, node = parsed
    if symbol.decl.value.result >= 0:
        return checker.result_type(node, symbol.decl.value.result)
    if symbol.decl.kind != "const":
        return checker.variable_type(node)
    return None if _mixes_types(checker, node) else checker.type_of(node)


def _mixes_types(checker: Checker, node: Node) -> bool:
    from godocent.golang.types.identity import identical  # It builds on this module.

    if node.type != "binary_expression" or _operator(node) in ("<<", ">>"):
        return False
    left, right = (checker.type_of(node.child_by_field_name(each)) for each in ("left", "right"))
    return not is_untyped(left) and not is_untyped(right) and identical(left, right) is NO


class Checker:
    """Evaluates the nodes of one fragment, whose free names are looked up in `outer`.

    A symbol that `doubts` holds for is still named, but has no type.
    """

    def __init__(
        self, fragment: Fragment, outer: Scope, doubts: Callable[[Symbol], bool] | None = None
    ) -> None:
        self.fragment = fragment
        self.outer = outer
        self.viewer = outer.file.package.path
        self.locals = Locals(self)
        self.values: dict[int, Value | None] = {}  # For `constants.value_of`.
        self._doubts = doubts
        self._operands: dict[int, Operand] = {}

    def scope_at(self, node: Node) -> LocalScope:
        return LocalScope(self.locals, node)

    def evaluate(self, node: Node | None) -> Operand:
        if node is None:
            return UNKNOWN
        operand = self._operands.get(node.id)
        if operand is None:
            operand = self._operands[node.id] = self._evaluate(node)
        return operand

    def invalidate(self, node: Node) -> None:
        self._operands[node.id] = INVALID

    def is_invalid(self, node: Node) -> bool:
        return self._operands.get(node.id) is INVALID

    def callee(self, call: Node) -> Operand:
        """Return the function of a call, with the type arguments that are written out."""
        function = call.child_by_field_name("function")
        explicit = call.child_by_field_name("type_arguments")
        if explicit is None:
            return self.evaluate(function)
        if explicit.id not in self._operands:
            self._operands[explicit.id] = self._indexed(function, [*operands(explicit)])
        return self._operands[explicit.id]

    def type_of(self, node: Node | None) -> MaybeType:
        return self.evaluate(node).type

    def variable_type(self, value: Node) -> MaybeType:
        """Return the type of a variable that is declared with nothing but this value."""
        found = default_type(self.type_of(value))
        if isinstance(found, Signature):
            return instantiate(found, (), False)
        return None if isinstance(found, Tuple) else found

    def written_type(self, node: Node | None) -> MaybeType:
        return bind(self.fragment.type_expr(node), self.scope_at(node)) if node else None

    def result_type(self, node: Node, index: int) -> MaybeType:
        """Return the type of one value of a multi-value call or a comma-ok expression."""
        found = actual(self.type_of(node))
        if isinstance(found, Tuple):
            return found.types[index] if index < len(found.types) else None
        if index == 0:
            return found
        return BOOL if index == 1 and unwrapped(node).type in _COMMA_OK else None

    def range_types(self, ranged: Node) -> tuple[MaybeType, MaybeType]:
        return operations.range_types(self.type_of(ranged))

    def literal_type(self, body: Node) -> MaybeType:
        """Return the type of a `{…}` literal value, also where it is left out."""
        parent = self.fragment.parent(body)
        if parent is None:
            return None
        if parent.type == "composite_literal":
            return self.type_of(parent)
        holder, is_key = self.fragment.parent(parent), False
        if holder and holder.type == "keyed_element":
            is_key = holder.child_by_field_name("key") == parent
            holder = self.fragment.parent(holder)
        outer = core(self.literal_type(holder)) if holder else None
        if not isinstance(outer, Slice | Array | Map):
            return None
        elided = outer.key if is_key and isinstance(outer, Map) else outer.elem
        pointer = core(elided)
        return pointer.elem if isinstance(pointer, Pointer) else elided

    def literal_fields(self, body: Node) -> list[Symbol] | None:
        """Return the keys of a struct literal; none for another literal, and None if unknown."""
        found = self.literal_type(body)
        shape = core(found)
        if shape is None:
            return None
        return struct_fields(found) or struct_fields(shape) if isinstance(shape, Struct) else []

    def _evaluate(self, node: Node) -> Operand:
        kind, field = node.type, node.child_by_field_name
        if kind in NAMES:
            return self._named(self.scope_at(node).lookup(self.fragment.text(node)))
        if kind in SELECTORS:
            return self._selected(*map(field, SELECTORS[kind]))
        if kind in _LITERALS:
            return _LITERALS[kind]
        if kind in _WRAPPERS:
            return self.evaluate(next(iter(operands(node)), None))
        match kind:
            case "call_expression":
                return self._called(self.callee(node), operands(field("arguments")))
            case "type_conversion_expression":
                return self._converted(field("type"), field("operand"))
            case "index_expression":
                return self._indexed(field("operand"), [field("index")])
            case "generic_type":
                return self._indexed(field("type"), [*operands(field("type_arguments"))])
            case "type_instantiation_expression":
                return self._indexed(field("type"), [*operands(node)[1:]])
            case "slice_expression":
                return Operand(operations.sliced(self.type_of(field("operand"))))
            case "composite_literal":
                return Operand(self._composite(field("type"), field("body")))
            case "type_assertion_expression":
                return Operand(self._denoted(field("type")))
            case "func_literal":
                return Operand(bind_signature(self.fragment.signature(node), self.scope_at(node)))
            case "unary_expression":
                return self._unary(node.children[0].type, self.evaluate(field("operand")))
            case "pointer_type":
                return self._unary("*", self.evaluate(next(iter(operands(node)), None)))
            case "binary_expression":
                return Operand(self._binary(node))
        return Operand(self.written_type(node), True) if kind.endswith("_type") else UNKNOWN

    def _named(self, entity: Entity | None) -> Operand:
        if isinstance(entity, Symbol):
            found = None if self._doubts and self._doubts(entity) else type_of(entity)
            return Operand(found, entity.decl.kind in ("type", "typeparam"), entity)
        if isinstance(entity, Predeclared):
            if entity.name in PREDECLARED_TYPES:
                return Operand(Lazy(partial(declared_type, entity, self.outer)), True, entity)
            if entity.name in _PREDECLARED_VALUES:
                return Operand(Basic(_PREDECLARED_VALUES[entity.name], untyped=True), False, entity)
        return Operand(entity=entity)

    def _selected(self, left_node: Node | None, name_node: Node | None) -> Operand:
        if name_node is None:
            return UNKNOWN
        left, name = self.evaluate(left_node), self.fragment.text(name_node)
        if isinstance(left.entity, PackageName):
            package = left.entity.package
            return self._named(package.lookup(name) if package and is_exported(name) else None)
        member = find_member(left.type, name, self.viewer)
        if member is None:
            return UNKNOWN
        found = self._named(member).type
        if left.is_type and isinstance(found, Signature):  # A method expression.
            params = (Variable("", left.type), *found.params)
            found = None if found.generic else Signature(params, found.results, found.variadic)
        return Operand(found, False, member)

    def _denoted(self, written: Node | None) -> MaybeType:
        operand = self.evaluate(written)
        return operand.type if operand.is_type else None

    def _composite(self, written: Node | None, body: Node | None) -> MaybeType:
        found = self._denoted(written)
        if isinstance(found, Array) and found.length == "..." and body:
            length = self._implied_length(body)
            return found if length is None else Array(found.elem, str(length), found.scope)
        return found

    def _implied_length(self, body: Node) -> int | None:
        from godocent.golang.types.constants import value_of  # It builds on this module.

        elements = operands(body)
        if body.has_error or (not elements and body.end_byte - body.start_byte > 2):
            return None  # The elements of a long table are left out.
        length = index = 0
        for element in elements:
            if key := element.child_by_field_name("key"):
                value = value_of(self, next(iter(operands(key)), None))
                if value is None or isinstance(value, bytes):
                    return None
                index = int(value)
            index += 1
            length = max(length, index)
        return length

    def _converted(self, target: Node | None, value: Node | None) -> Operand:
        if target and target.type == "pointer_type":  # Really *f[T](x).
            return self._unary("*", self._converted(next(iter(operands(target)), None), value))
        if target and target.type == "channel_type" and target.children[0].type == "<-":
            return UNKNOWN  # Really <-(chan T(x)).
        return self._called(self.evaluate(target), [value] if value else [])

    def _called(self, callee: Operand, arguments: list[Node]) -> Operand:
        if callee.is_type:
            return Operand(callee.type)
        args: list[MaybeType] = [Lazy(partial(self.type_of, each)) for each in arguments]
        name = builtin_name(callee.entity)
        if name and len(args) == 1 and isinstance(only := actual(args[0]), Tuple) and only.types:
            args = list(only.types)
        if name in PREDECLARED_FUNCTIONS or name in operations.GENERIC_UNSAFE:
            return Operand(operations.builtin_result(name, args))
        signature = core(callee.type)
        if not isinstance(signature, Signature):
            return UNKNOWN
        if signature.generic and len(args) == 1 and isinstance(only := actual(args[0]), Tuple):
            args = list(only.types)
        spread = bool(arguments) and arguments[-1].type == "variadic_argument"
        results = tuple(result.type for result in instantiate(signature, args, spread).results)
        return Operand(results[0] if len(results) == 1 else Tuple(results))

    def _indexed(self, base_node: Node | None, indexes: list[Node | None]) -> Operand:
        base = self.evaluate(base_node)
        args = [Lazy(partial(self.type_of, index)) for index in indexes]
        if base.is_type:
            found = base.type and declared_type(base.entity, self.outer, args)
            return Operand(found, True, base.entity)
        found = actual(base.type)
        if isinstance(found, Signature) and found.generic:
            return Operand(signature_of(found.generic, [*found.given, *args]), False, base.entity)
        return Operand(operations.element(found))

    def _unary(self, operator: str, operand: Operand) -> Operand:
        if operand.type is None and not operand.is_type:
            return UNKNOWN
        if operator == "&" or (operator == "*" and operand.is_type):
            return Operand(Pointer(operand.type), operand.is_type)
        if operator not in ("*", "<-"):
            return Operand(operand.type)
        shape = core(operand.type)
        wanted = isinstance(shape, Pointer if operator == "*" else Chan)
        return Operand(shape.elem) if wanted and isinstance(shape, Pointer | Chan) else UNKNOWN

    def _binary(self, node: Node) -> MaybeType:
        # Long chains lean left; work them out from there, without recursion.
        chain = [node]
        while _operator(chain[-1]) not in COMPARISONS:
            left = chain[-1].child_by_field_name("left")
            if left is None or left.type != "binary_expression" or left.id in self._operands:
                break
            chain.append(left)
        for inner in chain[:0:-1]:
            self._operands[inner.id] = Operand(self._operated(inner))
        return self._operated(node)

    def _operated(self, node: Node) -> MaybeType:
        operator, field = _operator(node), node.child_by_field_name
        if operator in COMPARISONS:
            return UNTYPED_BOOL
        left = self.type_of(field("left"))
        if operator in ("<<", ">>"):
            return operations.shifted(left)
        return common_type([left, Lazy(partial(self.type_of, field("right")))])


def _operator(binary: Node) -> str:
    sign = binary.child_by_field_name("operator")
    return sign.type if sign else ""
